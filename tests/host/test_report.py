import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from pacini import TrainOptions, from_array, train
from pacini.cli.demo_data import write_csv
from pacini.jobs.for_board import train_for
from pacini.model import FULL_VOTE, MOST_CLASSES, Leaf
from pacini.model.bands import band_hz
from pacini.report.page import render
from pacini.report.plot import badges
from pacini.training.bandpass import centres_hz
from support.build import frontend, hum

MARKUP = '<script>alert("&")</script>'
QUICK = TrainOptions(window_s=1, tree_features="energy", lean=True)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.text += text


def tones(*labels, seconds=4, **more):
    return [
        from_array(hum(8 + 20 * n, seconds, seed=n), 200, label, **more)
        for n, label in enumerate(labels)
    ]


@pytest.fixture(scope="module")
def muddled():
    """One recording is filed under the wrong class."""
    takes = [
        from_array(hum(hz, 4, seed=n), 200, label, name=f"/home/me/{MARKUP}{n}.csv")
        for n, (hz, label) in enumerate([(8, MARKUP)] * 4 + [(40, "b")] * 4 + [(40, MARKUP)])
    ]
    return train_for(None, takes, QUICK)


def test_train_writes_the_same_report_twice_and_keeps_other_files(pacini, tmp_path):
    data = tmp_path / "data"
    for hz in (8, 40):
        write_csv(data / f"{hz} Hz" / "take.csv", hum(hz, 4))
    command = ("train", data, "-o", tmp_path / "m.pacini", "--tree-features", "energy", "--json")
    report = tmp_path / "m.html"
    assert pacini(*command).json["report"] == str(report)
    first = report.read_text()
    assert "one recording each" in first
    report.write_text(first[:300])
    assert pacini(*command).json["report"] and report.read_text() == first

    report.write_text("<p>My notes")
    kept = pacini(*command)
    assert kept.json["report"] is None and "was kept" in kept.err
    assert report.read_text() == "<p>My notes"
    report.unlink()
    assert pacini(*command, "--no-report").json["report"] is None
    assert not report.exists()


def test_names_stay_text_and_nothing_is_fetched(muddled):
    html = render(*muddled)
    assert MARKUP in Page(html).text and "<script" not in html
    assert not re.search(r"src=|href=|url\(|@import|/home/me|\bnan\b", html)


def test_the_misfiled_recording_is_listed_first(muddled):
    worst = Page(render(*muddled)).text.partition("most wrong")[2]
    assert re.search(r"\d\.csv", worst)[0] == "8.csv"


def test_a_tree_may_be_a_single_leaf(muddled):
    done, footprint = muddled
    stump = done.model.trees[0].model_copy(update={"tree": Leaf(votes={1: FULL_VOTE})})
    done = replace(done, model=done.model.model_copy(update={"trees": (stump,)}))
    assert "always gives one answer" in render(done, footprint)


@pytest.mark.parametrize("classifier", ["knn", "tree"])
def test_the_tree_is_folded_away_unless_it_is_active(muddled, classifier):
    done, footprint = muddled
    done = replace(done, model=done.model.model_copy(update={"classifier": classifier}))
    shown, _, folded = render(done, footprint).partition('<details class="wide unused">')
    for heading in ("<h2>How the tree decides", "<h2>What more bands would gain"):
        assert (heading in shown) == (classifier == "tree") != (heading in folded)
    assert ('class="band"' in shown) == (classifier == "tree") != ('class="marks"' in shown)


@pytest.mark.parametrize(
    ("labels", "marks"),
    [
        (["fast", "off"], ["1", "2"]),
        (["0", "1", "10"], ["0", "1", "10"]),
        (["1200", "2", "class 1"], ["A", "B", "C"]),
        (["1", "a", "idle"], ["B", "C", "D"]),
    ],
)
def test_a_badge_is_never_the_name_of_another_class(labels, marks):
    assert badges(labels) == marks


def test_the_most_classes_each_get_a_badge():
    assert len(set(badges([str(1000 + n) for n in range(MOST_CLASSES)]))) == MOST_CLASSES


def test_no_chart_numbers_classes_that_are_named_by_numbers():
    html = render(*train_for(None, tones("100", "2", "1"), QUICK))
    marks = re.findall(r'class="badge c\d">(.*?)<|<text y="3.5">(.*?)<', html)
    assert {badge for badge, _ in marks} == {pin for _, pin in marks} == {"", "A", "B", "C"}


def test_without_validation_there_is_no_score():
    text = Page(render(*train_for(None, tones("a", "b", seconds=1), QUICK))).text
    assert "not validated" in text and "What more bands would gain" not in text


def test_each_context_has_a_tree_and_each_sensor_a_spectrum():
    takes = tones("a", "b", context="indoors") + tones("b", "a", context="outdoors")
    sound = from_array(hum(50, 4, rate_hz=800, channels=1), 800, channels=["mic"]).recordings
    takes = [replace(take, recordings=take.recordings + sound) for take in takes]
    html = render(*train_for(None, takes, replace(QUICK, features="eco", bands=8)))
    assert html.count("<h2>The spectrum") == html.count('class="scroll tree') == 2
    assert "outdoors" in html


def test_bands_are_named_by_their_frequency():
    stream = frontend(band_pass=16, lean=True).streams[0]
    found = [band_hz(stream, band) for band in range(len(stream.keeps) + 1, stream.width)]
    assert found == pytest.approx(centres_hz(200), rel=0.02)


def test_only_clipped_recordings_are_called_clipped():
    signals = {"flat": hum(9).clip(-1, 1), "clean": hum(30), "steps": np.rint(hum(50))}
    takes = [from_array(s, 200, name, name=f"d/{name}.csv") for name, s in signals.items()]
    said = [text for text in train(takes, QUICK).advice if "clipped" in text]
    assert [text.partition(":")[0] for text in said] == ["d/flat.csv"]
