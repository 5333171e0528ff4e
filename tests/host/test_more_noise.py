"""The tree also learns from sounds in more of their own noise, and so hears fainter ones."""

from dataclasses import replace

import numpy as np

from pacini import TrainOptions, evaluate, from_array, train
from pacini.recordings.recording import Span
from pacini.training import tuning

RATE_HZ = 8000
OPTIONS = TrainOptions(window_s=0.1, hop_s=0.1, classifier="tree", tree_features="shifted")


def takes(loudness, seeds):
    """Hiss, with a hum in every other second."""
    t, found = np.arange(8 * RATE_HZ) / RATE_HZ, []
    spans = tuple(Span(at, at + 1, ("noise", "hum")[at % 2]) for at in range(8))
    for seed in seeds:
        hum = loudness * np.sin(2 * np.pi * 400 * t) * (t % 2 >= 1)
        samples = hum + np.random.default_rng(seed).normal(0, 100, len(t))
        found.append(replace(from_array(samples.round(), RATE_HZ, "hum"), spans=spans))
    return found


def test_the_tree_hears_a_sound_fainter_than_any_that_was_recorded(monkeypatch):
    def right():
        model = train(takes(300, range(3)), OPTIONS).model
        return evaluate(model, takes(100, [9])).confusion.balanced_accuracy

    with_noise = right()
    monkeypatch.setattr(tuning, "MORE_NOISE", 0)
    assert with_noise > right() + 0.1
