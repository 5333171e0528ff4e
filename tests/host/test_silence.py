"""Silence within the recordings of a sound is not learned as that sound."""

from functools import cache

import numpy as np
import pytest

import pacini as library

RATE_HZ = 8000
QUICK = library.TrainOptions(window_s=0.5, tree_features="energy", lean=True)


def noise(seconds, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * RATE_HZ))


def call(hz, seconds, seed=0):
    t = np.arange(round(seconds * RATE_HZ)) / RATE_HZ
    return 3000 * np.sin(2 * np.pi * hz * t) + noise(seconds, 300, seed)


def sound(samples, label):
    return library.from_array(samples, RATE_HZ, label, channels=("sound",), unit="i2s")


def clips(label, hz, floor):
    """Each has 2 s of a call, and then 3 s of the room."""
    parts = ((call(hz, 2, seed), noise(3, floor, seed)) for seed in range(hz, hz + 4))
    return [sound(np.concatenate(both), label) for both in parts]


@cache
def animals(floor):
    return library.train(clips("dog", 500, floor) + clips("bird", 2000, floor), QUICK)


def labels(model, samples):
    return {one.label for one in library.predict(model, sound(samples, None))}


@pytest.mark.parametrize("floor", [0, 3])
def test_a_dead_microphone_and_an_empty_room_are_unknown(floor):
    model = animals(floor).model
    assert labels(model, noise(3, 0)) == labels(model, noise(3, 3, seed=9)) == {None}
    assert labels(model, call(500, 3, seed=9)) == {"dog"}


def test_it_says_how_much_was_left_out():
    done = animals(0)
    assert done.facts()["silent"] == {"dog": 21 / 37, "bird": 21 / 37}
    assert any("57% of dog" in advice for advice in done.advice)


def test_evaluate_leaves_out_the_same_and_says_so():
    scores = library.evaluate(animals(0).model, clips("dog", 501, 0))
    assert scores.confusion.windows == 4 * 16 and scores.confusion.label_accuracy > 0.9
    assert any("57% of dog" in advice for advice in scores.advice)


def test_a_clip_that_is_silent_throughout_is_left_out_of_a_loud_class():
    takes = [*clips("dog", 500, 0), *clips("bird", 2000, 0), sound(noise(5, 1), "dog")]
    assert library.train(takes, QUICK).facts()["silent"]["dog"] == (4 * 21 + 37) / (5 * 37)


@pytest.mark.parametrize("level", [0, 3])
def test_a_class_that_is_quiet_throughout_stays_one_despite_a_click_at_each_end(level):
    off = noise(6, level)
    off[[100, -100]] = 20000
    done = library.train([*clips("dog", 500, level), sound(off, "off")], QUICK)
    assert set(done.facts()["silent"]) == {"dog"}
    assert labels(done.model, noise(3, level, seed=9)) == {"off"}


def test_a_class_for_the_background_keeps_its_silence():
    done = library.train(clips("dog", 500, 3) + clips("background", 2000, 3), QUICK)
    assert set(done.facts()["silent"]) == {"dog"}


def test_the_pauses_of_a_motion_stay_in_its_class():
    bursts = np.tile(np.repeat([1, 0.001], 800), 3)[:, None]
    shaking = np.random.default_rng(0).normal(0, 1, (2, 4800, 3))
    takes = [
        library.from_array(x, 200, y)
        for x, y in zip(shaking * [bursts, bursts**0], "ab", strict=True)
    ]
    assert library.train(takes, QUICK).facts()["silent"] == {}
