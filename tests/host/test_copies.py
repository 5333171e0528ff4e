"""No sample is on both sides of a split, however it came to be there twice."""

from dataclasses import replace

import numpy as np
import pytest

from pacini import TrainOptions, cut_windows, from_array, train
from pacini.recordings.clips import clips_of
from pacini.training import folds
from pacini.training.copies import find_copies
from pacini.training.inputs import choose_inputs
from support.build import hum

QUICK = TrainOptions(window_s=1, tree_features="energy", lean=True)
ALL = np.arange(4000)
# Each file as the frames of the one true recording that it holds.
COPIES = {
    "renamed": [ALL, ALL],
    "trimmed": [ALL[137:3001], ALL],
    "overlapping": [ALL[:2513], ALL[1801:]],
    "with its middle cut out": [ALL, np.delete(ALL, slice(1500, 1933))],
    "joined": [ALL[:1777], ALL[1777:], ALL],
    "a sliding window": [ALL[start : start + 600] for start in range(0, 3400, 130)],
    "looped": [np.tile(ALL[:1234], 3)],
}


def takes_of(signals, label="a"):
    return [from_array(s, 200, label, name=f"{label}/{n}.csv") for n, s in enumerate(signals)]


def quick_clips(takes):
    return clips_of(takes, *choose_inputs(takes, QUICK))


@pytest.mark.parametrize("others", [0, 1])
@pytest.mark.parametrize("files", COPIES.values(), ids=COPIES)
def test_no_frame_is_in_two_folds(files, others):
    """In place of its features, each window is given the numbers of its true frames."""
    files = files + [4000 + ALL] * others
    recorded = hum(9, 40)
    # Every other file was saved again with two decimals.
    takes = takes_of([recorded[frames].round((9, 2)[n % 2]) for n, frames in enumerate(files)])
    inputs, hops = choose_inputs(takes, QUICK)
    clips = clips_of(takes, inputs, hops)
    frames = {clip.path: own for clip, own in zip(clips, files, strict=True)}

    def true_frames(clip):
        own = frames[clip.path][round(200 * clip.start_s) :][: 50 * clip.hops]
        return np.lib.stride_tricks.sliding_window_view(own, 200)[::50]

    measured = folds.measure(true_frames, hops, clips, find_copies(clips), ("a",), ("",))
    assert measured.single_recording == (set() if others else {"a"})
    assert len(measured.folded.tested_folds()) > 1
    for learned, tested in measured.folded.splits():
        assert not np.intersect1d(learned.values, tested.values).size


def test_noise_beside_its_copy_scores_no_more_than_chance():
    noises = [hum(0, 8, seed=seed) for seed in range(4)]
    takes = [take for n, s in enumerate(noises) for take in takes_of([s, s], f"class{n}")]
    done = train(takes, QUICK)
    assert done.validation.balanced_accuracy < 0.5
    assert "share samples: class0/0.csv with class0/1.csv" in done.advice[0]


def test_a_copy_in_another_class_is_named_and_cannot_be_right_twice():
    low, high = ([hum(hz, 4, seed=hz + n) for n in range(3)] for hz in (9, 40))
    done = train(takes_of(low, "low") + takes_of([*high, low[0]], "high"), QUICK)
    assert "labelled low in low/0.csv but high in high/3.csv" in done.advice[1]
    assert done.validation.balanced_accuracy < 0.9


@pytest.mark.parametrize("noise", [0.2, 0.002])
def test_separate_recordings_of_a_steady_tone_are_no_copies(noise):
    tone = np.sin(2 * np.pi * 40 * ALL / 200)
    signals = [tone + np.random.default_rng(seed).normal(0, noise, 4000) for seed in range(4)]
    assert not find_copies(quick_clips(takes_of(signals)))
    (copy,) = find_copies(quick_clips(takes_of([*signals, signals[2][1000:]])))
    assert copy == (4, 0, 60, 2, 20)


def test_silence_flicker_and_a_generated_tone_are_no_copies():
    tone = np.sin(2 * np.pi * 2 * ALL / 200)
    assert not find_copies(quick_clips(takes_of([0 * tone, 0 * tone, tone])))
    flicker = np.random.default_rng(0).random((4, 20_000)) < 0.005
    assert not find_copies(quick_clips(takes_of(flicker)))


def test_a_copy_of_one_of_two_sensors_is_found():
    sound = from_array(hum(50, 4, rate_hz=800, channels=1), 800, channels=["mic"]).recordings
    takes = takes_of([hum(9, 4, seed=seed) for seed in range(2)])
    takes = [replace(take, recordings=take.recordings + sound) for take in takes]
    assert find_copies(quick_clips(takes)) == [(1, 0, 16, 0, 0)]


def test_cut_windows_gives_copies_one_group():
    first, second = hum(9, 4), hum(9, 4, seed=1)
    groups = cut_windows(takes_of([first, second, first[100:]])).groups
    assert list(groups) == [0] * 5 + [1] * 5 + [0] * 4


def test_copies_of_brief_clips_are_found():
    signals = [hum(3, 1, seed=seed, rate_hz=25) for seed in (0, 1, 2, 1)]
    takes = [from_array(s, 25, "a", name=str(n)) for n, s in enumerate(signals)]
    assert [(copy.clip, copy.original) for copy in find_copies(quick_clips(takes))] == [(3, 1)]
