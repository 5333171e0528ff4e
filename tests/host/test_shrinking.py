"""`--board` makes a model fit, says what that cost, and refuses only where nothing fits."""

from dataclasses import replace
from functools import cache

import pytest

from pacini.classifiers import held_by
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.footprint import MisfitError
from pacini.errors import PaciniError
from pacini.hosted import runner
from pacini.jobs.for_board import train_for
from pacini.jobs.train import shrink, train
from pacini.recordings.recording import Span
from pacini.report.page import write_report
from pacini.training.options import TrainOptions
from support import build, happenings
from support.machines import pump

QUICK = TrainOptions(tree_features="energy")
PICO = find_board("pico")


@cache
def takes():
    speeds = (15, 16, 17, 18, 19)
    return [build.take(pump(30, hz), str(hz), units=("m/s2",) * 3) for hz in speeds]


@cache
def first(classifier=None):
    return train(takes(), replace(QUICK, classifier=classifier))


def shrunk(done, fits, is_slow=False):
    return shrink(done, lambda model: None if fits(model) else MisfitError("No.", is_slow))


def bands(model):
    return len(model.frontend.lanes_for(model.shared_features()))


def test_the_inactive_classifiers_go_first_and_cost_nothing():
    done = shrunk(first(), lambda model: not model.trees)
    assert list(held_by(done.model)) == ["knn"] and done.right == first().right
    assert done.model.trained_on == first().model.trained_on != ()


def test_bands_that_no_classifier_reads_go_with_the_tree_and_change_no_result():
    before = train(takes(), replace(QUICK, band_pass=6))
    after = shrunk(before, lambda model: not model.trees).model
    assert len(after.frontend.streams[0].resonators) == 8
    assert len(before.model.frontend.streams[0].resonators) == 6 + 8
    old, new = (
        [(r.best, r.anomaly) for r in runner.classify(runner.start(one), before.clips[0])]
        for one in (before.model, after)
    )
    assert old == new


def test_a_forest_that_was_asked_for_loses_trees_and_stays_active():
    model = shrunk(first("forest"), lambda model: len(model.forest) < 10).model
    assert (model.classifier, len(model.forest), model.trees) == ("forest", 7, ())
    assert bands(model) == bands(first().model)


def test_a_slow_model_loses_bands_and_keeps_its_classifiers():
    model = shrunk(first(), lambda model: bands(model) < bands(first().model), is_slow=True).model
    assert len(held_by(model)) == 3 and bands(model) < bands(first().model)


@pytest.mark.parametrize("classifier", [None, "forest", "tree"])
def test_the_steps_end_in_a_model_that_runs(classifier):
    done = shrunk(first(classifier), lambda model: False)
    assert done.model.classifier == (classifier or done.model.classifier) and bands(done.model) <= 2
    assert len(list(runner.classify(runner.start(done.model), done.clips[0]))) > 10


def test_events_lose_their_forest():
    samples, spans = happenings.stream(happenings.gesture, ["right", "left"] * 8)
    take = build.take(samples, rate_hz=100, units=("m/s2",) * 3, spans=[Span(*s) for s in spans])
    done = shrunk(train([take], TrainOptions(events=True)), lambda model: not model.forest)
    assert list(held_by(done.model)) == ["knn"] and done.right > 0.9


@pytest.mark.slow
def test_it_fits_a_board_with_less_heap_and_says_what_that_cost(tmp_path):
    needed = train_for(PICO, takes(), QUICK)[1].most_ram_bytes
    small = PICO.model_copy(update={"heap_kb": (needed - 6000) // 870})
    with pytest.raises(MisfitError, match="train --board"):
        deploy(first().model, small, DeployOptions())
    done, footprint = train_for(small, takes(), QUICK)
    assert deploy(done.model, small, DeployOptions()).footprint.most_ram_bytes < needed - 6000
    assert "leaves out the random forest and the cost-aware tree" in done.shrinking
    assert f"is {done.right:.1%}, and was {first().right:.1%}" in done.shrinking
    write_report(done, footprint, tmp_path / "m.html")
    assert done.shrinking in done.advice and "To fit the" in (tmp_path / "m.html").read_text()


def test_it_fits_a_slow_board():
    slow = PICO.model_copy(update={"clock_mhz": 2})
    with pytest.raises(MisfitError, match="cannot keep up"):
        deploy(first().model, slow, DeployOptions())
    done, _ = train_for(slow, takes(), QUICK)
    assert "bands in place of" in done.shrinking and deploy(done.model, slow, DeployOptions())


def test_it_refuses_where_nothing_fits():
    with pytest.raises(PaciniError, match=r"smallest form.*does not fit.*fewer classes"):
        train_for(PICO.model_copy(update={"heap_kb": 50}), takes(), QUICK)
