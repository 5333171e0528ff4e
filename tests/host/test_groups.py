"""Holding out whole groups."""

import json

import numpy as np
import pytest

import pacini
from pacini.cli import main
from pacini.errors import PaciniError

QUICK = pacini.TrainOptions(window_s=1, hop_s=0.5, band_pass=4, classifier="knn")
# Each speaker's `on` is another's `off`, so only one that was learned from can be told.
HERTZ = {"ann": (5, 15), "bo": (15, 40), "<cy>": (40, 5)}


def rows(hertz, seed, *cells):
    noise = np.random.default_rng(seed).normal(0, 20, 400)
    tone = 100 * np.sin(2 * np.pi * hertz * np.arange(400) / 100) + noise
    return "".join(",".join([f"{value:.0f}", *cells]) + "\n" for value in tone)


def each_take():
    takes = (
        (who, label, n, hertz)
        for who, pair in HERTZ.items()
        for label, hertz in zip(("on", "off"), pair, strict=True)
        for n in range(3)
    )
    return enumerate(takes)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def data(tmp_path):
    for seed, (who, label, n, hertz) in each_take():
        write(tmp_path / "data" / label / who / f"{n}.csv", "x\n" + rows(hertz, seed))
    return tmp_path / "data"


def trained(folder, **options):
    return pacini.train(pacini.load_recordings(folder, rate_hz=100, **options), QUICK)


def test_subfolders_are_held_out_and_that_is_said(data, tmp_path, capsys):
    write(data / "on" / "memo.m4a", "")
    with pytest.raises(SystemExit, match="0"):
        main(["train", str(data), "-o", str(tmp_path / "m.pacini"), "--rate", "100", "--json"])
    printed = capsys.readouterr()
    found, page = json.loads(printed.out), (tmp_path / "m.html").read_text()
    assert found["groups"].keys() == HERTZ.keys()
    assert found["validation"]["knn"]["balanced_accuracy"] < 0.3
    assert found["passed_over"][0]["path"].endswith("memo.m4a") and "memo.m4a" in printed.err
    assert "<td><bdi>&lt;cy&gt;</bdi></td>" in page
    assert "on/memo.m4a" in page and str(tmp_path) not in page


def test_groups_can_be_done_without(data):
    found = trained(data, group_by="file")
    assert not found.groups and found.validation.balanced_accuracy > 0.3


def test_a_column_names_groups(tmp_path):
    lines = (rows(hertz, seed, label, who) for seed, (who, label, _, hertz) in each_take())
    write(tmp_path / "log.csv", "x,label,who\n" + "".join(lines))
    found = trained(tmp_path, group_by="who")
    assert found.groups.keys() == HERTZ.keys() and found.validation.balanced_accuracy < 0.3
    takes = pacini.load_recordings(tmp_path, rate_hz=100, group_by="who")
    assert len(set(pacini.cut_windows(takes, QUICK).groups)) == 3


def test_too_few_groups_are_explained_or_refused(tmp_path):
    for seed, (who, label, n, hertz) in each_take():
        write(tmp_path / label / "monday" / f"{who}{n}.csv", "x\n" + rows(hertz, seed))
    found = trained(tmp_path)
    assert found.validation and not found.groups and "in one group each" in found.advice[0]
    with pytest.raises(PaciniError, match="no class that is in two groups"):
        trained(tmp_path, group_by="folder")


def test_the_library_warns_of_what_it_passes_over(data):
    write(data / "on" / "memo.m4a", "")
    write(data / "on" / "cut.csv", "x\n" + rows(5, 99)[:100])
    with pytest.warns(UserWarning, match="memo.m4a"):
        takes = pacini.load_recordings(data, rate_hz=100)
    with pytest.warns(UserWarning, match="cut.csv"):
        pacini.cut_windows(takes, QUICK)


def groups_in(folder, **options):
    return {take.group for take in pacini.load_recordings(folder, rate_hz=100, **options)}


def test_a_group_in_two_spellings_is_one(data, tmp_path):
    (data / "on" / "ann").rename(data / "on" / "Ann")
    assert len(groups_in(data)) == 3
    lines = (rows(5, seed, "on", who) for seed, who in enumerate(["ann", "bo", "Ann", "ann"]))
    write(tmp_path / "log" / "a.csv", "x,label,who\n" + "".join(lines))
    assert groups_in(tmp_path / "log", group_by="who") == {"ann", "bo"}


@pytest.mark.parametrize("place", ["{label}/{who}", "{who}", "{who}/{label}"])
def test_a_class_folder_is_no_group_where_a_column_labels(tmp_path, place):
    for seed, (who, label, n, hertz) in each_take():
        text = "x,label\n" + rows(1, seed, "rest") + rows(hertz, seed, label)
        write(tmp_path / place.format(label=label.title(), who=who) / f"{label}{n}.csv", text)
    assert groups_in(tmp_path) == HERTZ.keys()
