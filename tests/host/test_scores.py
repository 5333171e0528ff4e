"""A score counts what a program would get, and says what it leaves out."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import pacini as library
from pacini.classifiers import chosen
from pacini.classifiers.base import Merit
from pacini.jobs.train import train
from pacini.scores import Confusion
from pacini.training.options import TrainOptions
from support.build import hum, write_table

QUICK = ("--tree-features", "energy", "--classifier", "knn")


def scored(right=0, doubted=0, wrong=0):
    confusion = Confusion()
    confusion.add("a" * (right + wrong), "a" * right + "b" * wrong)
    confusion.add("a" * doubted, "a" * doubted, known=False)
    return confusion


def test_an_unknown_window_is_not_right_whatever_its_best_guess():
    found = scored(right=5, doubted=3, wrong=2)
    assert (found.label_accuracy, found.balanced_unknown, found.balanced_accuracy) == (
        0.5,
        0.3,
        0.8,
    )
    assert found.labels_of("a") == {"a": 5, None: 3, "b": 2}


def best_of(confusions):
    merits = {name: Merit(c.label_accuracy, c.balanced_accuracy) for name, c in confusions.items()}
    return chosen(merits, SimpleNamespace(options=library.TrainOptions(), has_taught=False))


@pytest.mark.parametrize(
    ("forest", "tree", "best"),
    [
        (scored(85, 0, 15), scored(0, 0, 100), "forest"),
        (scored(80, 15, 5), scored(85, 0, 15), "knn"),
        (scored(80, 15, 5), scored(95, 0, 5), "knn"),
        (scored(80, 15, 5), scored(98, 0, 2), "tree"),
    ],
)
def test_the_active_classifier_is_chosen_by_its_labels(forest, tree, best):
    found = {"knn": scored(80, 15, 5), "forest": forest, "tree": tree}
    assert best_of(found) == best


def test_the_tree_stands_in_where_the_others_doubt_most_windows():
    found = {"knn": scored(30, 70), "forest": scored(30, 70), "tree": scored(100)}
    assert best_of(found) == "tree"


@pytest.mark.slow
def test_choosing_among_many_trees_earns_no_score_on_noise():
    scores = []
    for seed in range(100, 110):
        noise = np.random.default_rng(seed).normal(0, 0.1, (2, 2000, 3))
        takes = [
            library.from_array(samples, 100, label, name=label, channels=tuple("xyz"), unit="g")
            for label, samples in zip("ab", noise, strict=True)
        ]
        done = train(takes, TrainOptions(lean=True))
        scores.append(done.validation["tree"].confusion.balanced_accuracy)
    assert np.mean(scores) < 0.6


def test_train_and_its_report_lead_with_the_labels_that_were_right(pacini, tmp_path):
    """One take of `high` is far louder than the others: nearest to them, but unknown."""
    for n, (label, hz, level) in enumerate([("low", 9, 1)] * 3 + [("high", 40, 1)] * 2):
        write_table(tmp_path / "data" / label / f"{n}.csv", hum(hz, 20, level, seed=n))
    write_table(tmp_path / "data/high/loud.csv", hum(40, 20, 3, seed=9))
    command = ("train", tmp_path / "data", "-o", tmp_path / "m", *QUICK)
    found = pacini(*command, "--json", "--no-report").json["validation"]["knn"]
    assert found["balanced_accuracy"] == 1
    assert found["classes"]["high"]["unknown"] == pytest.approx(1 / 3, abs=0.05)
    assert found["label_accuracy"] < 0.85

    done, headline = pacini(*command), f"{found['label_accuracy']:.1%}"
    assert re.search(r"[\d.]+%", done.out)[0] == headline
    assert re.search(r"high +111 +6\d% +3\d%", done.out)
    assert "high: right less than 80% of the time, and often called unknown" in done.err
    page = (tmp_path / "m.html").read_text()
    assert f"Right <em>{headline}</em>" in page and "high called unknown: " in page


def test_evaluate_scores_the_labels_that_predict_gives(pacini, model_file, fan, tmp_path):
    samples = np.loadtxt(fan / "test/rattling/take1.csv", delimiter=",", skiprows=1)[:, 1:]
    samples[1200:] += 5 * (samples[1200:] - samples.mean(axis=0))
    write_table(tmp_path / "Rattling" / "a.csv", samples)
    results = pacini("predict", model_file, tmp_path / "Rattling/a.csv", "--json").lines
    right, unknown = (np.mean([r["label"] == x for r in results]) for x in ("rattling", None))
    assert right > 0.2 and unknown > 0.2

    found = pacini("evaluate", model_file, tmp_path, "--json").json
    assert found["classes"] == {"rattling": {"windows": 21, "right": right, "unknown": unknown}}
    assert (found["label_accuracy"], found["unknown"]) == (right, unknown)
    assert found["balanced_accuracy"] == np.mean([r["best"] == "rattling" for r in results])
    assert pacini("evaluate", model_file, tmp_path).out.startswith(
        f"The label was right for {right:.1%}"
    )


@pytest.fixture
def brief_stretches(tmp_path):
    """Of eight stretches, three are shorter than 2 s and one falls between two windows' starts."""
    edges = np.cumsum([0, 6, 6, 1, 1.2, 2, 1, 6, 6])
    parts = [hum((9, 40)[n % 2], seconds, seed=n) for n, seconds in enumerate(np.diff(edges))]
    write_table(tmp_path / "data/a.csv", np.vstack(parts))
    lines = (f"{edges[n]}\t{edges[n + 1]}\t{('low', 'high')[n % 2]}\n" for n in range(8))
    (tmp_path / "data/a.txt").write_text("".join(lines))
    return tmp_path / "data"


def test_stretches_that_hold_no_window_are_counted(pacini, brief_stretches, tmp_path):
    trained = pacini("train", brief_stretches, "-o", tmp_path / "m", *QUICK)
    for done in (trained, pacini("evaluate", tmp_path / "m", brief_stretches)):
        assert "leaves out 4 of 8 labelled stretches" in done.out
        assert "--window 0.8" in done.err
    page = (tmp_path / "m.html").read_text()
    assert "leaves out 4 of 8" in page and "needs mending" not in page

    options = ("--window", 0.8, "--json", "--no-report", *QUICK)
    found = pacini("train", brief_stretches, "-o", tmp_path / "m", *options).json
    assert (found["stretches"], found["short_stretches"]) == (8, 0)


def test_cut_windows_warns_of_stretches_that_hold_no_window(brief_stretches):
    with pytest.warns(UserWarning, match="4 of 8 labelled stretches"):
        library.cut_windows(library.load_recordings(brief_stretches))


def test_a_model_on_a_budget_is_validated_at_its_own_stride(fan):
    takes, scores = library.load_recordings(fan / "test"), []
    for budget in (None, 30_000):
        options = library.TrainOptions(features="eco", budget=budget, tree_features="energy")
        trained = library.train(takes, replace(options, classifier="knn"))
        scores.append(trained.validation.counts)
    assert trained.model.stride > 10 and scores[0] != scores[1]
