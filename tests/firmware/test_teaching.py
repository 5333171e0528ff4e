"""Teaching, unknown windows and smoothing, on the firmware's own object."""

import numpy as np
import pytest

from pacini.cli import demo_data
from pacini.deploy.blank import blank_for
from pacini.hosted import runner
from pacini_fw.engine import Pacini
from pacini_fw.features.regulation import Regulator
from pacini_fw.teaching.files import FileMedium

GRINDING = demo_data.State(60, 3, 0)


def shaking(state, seconds=6, seed=0):
    state = demo_data.STATES.get(state, state)
    return demo_data.vibration(state, seconds, np.random.default_rng(seed)).ravel()


def labels(pacini, values):
    pacini.reset()
    pacini.feed(values)
    return {result.label for result in iter(pacini.poll, None)}


def teach(pacini, label, values, examples=4):
    pacini.reset()
    pacini.teach(label, examples)
    labels(pacini, values)


@pytest.fixture
def boot(tmp_path):
    return lambda model: Pacini(runner.tables_of(model), FileMedium(str(tmp_path / "examples")))


@pytest.mark.parametrize("classifier", ["knn", "forest", "tree"])
@pytest.mark.parametrize("trained", ["model", "eco_model"])
def test_one_example_wins_where_it_is_nearest(boot, trained, classifier, request):
    pacini = boot(request.getfixturevalue(trained))
    pacini.set_classifier(classifier)
    before, samples = labels(pacini, shaking("slow")), shaking(GRINDING)
    teach(pacini, "grinding", samples, examples=1)
    assert labels(pacini, samples[:1200]) == {"grinding"}
    assert labels(pacini, shaking("slow")) == before
    assert pacini.status()["streams"][0]["bands"][0].count("1") >= 4


@pytest.mark.parametrize("classifier", ["knn", "forest"])
def test_a_stranger_is_unknown_but_has_a_best_guess(boot, model, classifier):
    pacini = boot(model)
    pacini.set_classifier(classifier)
    assert labels(pacini, shaking(GRINDING)) == {None}
    assert pacini.last.best in model.labels
    assert "slow" in labels(pacini, shaking("slow"))


def test_a_blank_learns_everything_and_calibrates_its_own_radius(boot):
    pacini = boot(blank_for(["lis3dh"], None))
    assert labels(pacini, 100 * shaking("slow")) == {None}
    for name in ("slow", "rattling"):
        teach(pacini, name, 100 * shaking(name, 20)[:6000], examples=5)
    assert labels(pacini, 100 * shaking("slow", 20)[6000:]) == {"slow"}
    assert "rattling" in labels(pacini, 100 * shaking("rattling", 20)[6000:])
    assert labels(pacini, 100 * shaking(GRINDING)) == {None}


def test_examples_outlive_the_model_and_its_unit(boot, model):
    teach(boot(model), "grinding", shaking(GRINDING, 8))
    in_milli_g = shaking(GRINDING, 8) / 9.80665e-3
    assert labels(boot(blank_for(["lis3dh"], None)), in_milli_g[:1200]) == {"grinding"}
    other_rate = boot(blank_for(["lis3dh"], 400)).status()
    assert (other_rate["taught"], other_rate["set_aside"]) == ({}, 1)


def test_undo_rename_and_forget(boot, model):
    pacini = boot(model)
    for label in ("a", "b", "a"):
        teach(pacini, label, shaking(GRINDING, 8))
    pacini.teach("mistake")
    pacini.undo()  # only that
    assert labels(pacini, shaking(GRINDING, 8)) <= {"a", "b"}
    pacini.undo()
    pacini.rename("a", "off")
    assert boot(model).status()["taught"] == {"off": 4, "b": 4}
    pacini.forget("off")
    assert labels(pacini, shaking(GRINDING)) == {"b"}
    pacini.forget(None)
    assert (labels(pacini, shaking(GRINDING)), pacini.labels) == ({None}, model.labels)


def test_a_full_store_says_so_and_keeps_all(boot, model):
    pacini = boot(model)
    for _ in range(10):
        pacini.teacher.add("many", 30, bytes(66 * 30))
    with pytest.raises(ValueError, match="full at 300 examples"):
        pacini.teach("more")
    assert boot(model).status()["taught"] == {"many": 300}


def test_smoothing_reports_only_changes_that_last(pacini, model_file, fan):
    results = pacini("predict", model_file, fan / "tour.csv", "--smooth", 4, "--json").lines
    assert [result["label"] for result in results if result["label"]] == list(demo_data.STATES)


def test_regulation_drops_bands_while_results_are_stable(eco_model):
    pacini = runner.start(eco_model, runner.RunOptions("knn", regulate=True))
    pacini.feed(shaking("slow", 12))
    bands = [result.bands_on for result in iter(pacini.poll, None)]
    assert (bands[0], bands[-1]) == (100, 13)


def test_regulation_wakes_bands_for_doubt_that_outlasts_a_window():
    regulator = Regulator(least_stride=1, most_stride=8, window_hops=4)

    def strides(best, percent, windows):
        return [regulator.stride_after(best, percent) for _ in range(windows)]

    assert strides(0, 90, 17)[-1] == 8
    assert set(strides(1, 50, 4) + strides(1, 90, 4)) == {8}
    assert strides(1, 50, 20) == [8] * 4 + [4] * 5 + [2] * 5 + [1] * 6


def test_regulation_keeps_within_the_models_budget(eco_model):
    pacini = runner.start(eco_model.model_copy(update={"stride": 3, "classifier": "knn"}))
    afforded = pacini.status()["streams"][0]["bands"]
    pacini.set_regulation(True)
    pacini.feed(shaking("slow", 12))
    bands = [result.bands_on for result in iter(pacini.poll, None)]
    assert (max(bands), bands[-1]) == (34, 17)
    pacini.set_regulation(False)
    assert pacini.status()["streams"][0]["bands"] == afforded


def test_time_neither_drifts_over_many_gaps_nor_wraps_after_years(boot, model):
    pacini, frames = boot(model), shaking("slow", 3)[: 3 * 430]
    for _ in range(100):
        pacini.feed(frames)
        pacini.pipeline.resume(70)
    pacini.feed(frames)
    assert pacini.last.t == pytest.approx(100 * (2.15 + 0.07) + 2, abs=0.25)
    before, century_ms = pacini.last.t_ms, 3_155_760_000_000
    pacini.pipeline.resume(century_ms)
    pacini.feed(frames)
    assert pacini.last.t_ms - before == pytest.approx(century_ms + 2150, abs=500)
