"""A right guess keeps its label where the classes lie far apart, or recordings differ."""

from functools import cache

import numpy as np
import pytest

from pacini import from_array
from pacini.hosted import runner
from pacini.jobs.train import train
from pacini.model import Model
from pacini.training import tuning
from pacini.training.options import TrainOptions
from support import build
from support.machines import pump

QUICK = TrainOptions(tree_features="energy", classifier="knn")


def recorded(**classes):
    return [build.take(samples, name) for name, takes in classes.items() for samples in takes]


@cache
def two_speeds():
    return train(recorded(slow=[pump(40, 15)], fast=[pump(40, 37, gain=2)]), QUICK)


def results(pacini, samples):
    pacini.reset()
    found = []
    for part in np.array_split(samples, 8):
        pacini.feed(part.ravel())
        found += iter(pacini.poll, None)
    return found


def labels(model, samples):
    return {result.label for result in results(runner.start(model), samples)}


def without_reach(model):
    knn = model.neighbours.model_copy(update={"reach": 0})
    return Model.model_validate(dict(model) | {"neighbours": knn})


@pytest.mark.parametrize("classifier", ["knn", "forest"])
def test_another_load_keeps_its_label_if_the_other_class_is_far_away(classifier):
    model = two_speeds().model.model_copy(update={"classifier": classifier})
    loaded = pump(16, 14.3, gain=1.3, seed=1)
    assert labels(model, loaded) == {"slow"}
    assert labels(without_reach(model), loaded) == {None}


@pytest.mark.parametrize(
    "stranger",
    [pump(16, 24, gain=1.4), pump(16, 15, whine=2), pump(16, 15, gain=12), np.zeros((3200, 3))],
    ids=["between the two", "a new tone", "wild", "dead"],
)
def test_a_state_unlike_both_stays_unknown(stranger):
    assert labels(two_speeds().model, stranger) == {None}


def test_an_anomaly_above_one_is_exactly_an_unknown_window():
    drifting = pump(60, np.linspace(15, 37, 12000), np.linspace(1, 2, 12000))
    found = results(runner.start(two_speeds().model), drifting)
    assert {result.label for result in found} == {"slow", None, "fast"}
    assert all((result.anomaly > 1) == (result.label is None) for result in found)


def test_a_class_taught_within_the_reach_of_a_trained_one_takes_its_windows():
    pacini = runner.start(two_speeds().model)
    loaded = pump(24, 14.3, gain=1.3, seed=1)
    pacini.teach("loaded")
    results(pacini, loaded)
    assert {r.label for r in results(pacini, pump(16, 14.2, gain=1.45, seed=2))} == {"loaded"}
    assert {r.label for r in results(pacini, pump(16, 15, seed=2))} == {"slow"}


def test_the_limit_widens_only_where_held_out_recordings_lie_far():
    def limit(*gains):
        takes = [
            from_array(pump(20, hz, gain, seed=gain), 200, label)
            for label, hz in (("a", 15), ("b", 37))
            for gain in gains
        ]
        return train(takes, QUICK).design.limit

    assert limit(1) == tuning.LEAST_LIMIT
    assert tuning.LEAST_LIMIT < limit(1, 2) <= tuning.MOST_LIMIT


def test_finer_bands_are_chosen_only_where_they_pay():
    def bands(one, other):
        return train(recorded(a=[one], b=[other]), QUICK).facts()["band_pass_bands"]

    noise = np.random.default_rng(0).normal(0, 1, (2, 12000, 1))
    # These two tones lie on either side of one wide band's centre, and in different fine bands.
    tones = [np.sin(2 * np.pi * hz * np.arange(12000) / 200)[:, None] for hz in (16, 20)]
    assert bands(tones[0] + noise[0], tones[1] + noise[1]) == 16
    assert bands(noise[0], 8 * noise[1]) == 0
