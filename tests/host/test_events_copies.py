"""An event and its copy are never on two sides of a split."""

import numpy as np
import pytest

import pacini as library
from pacini.jobs.train import train
from support.happenings import MOTION_HZ, SOUND_HZ, gesture, sound, stream

EVENTS = library.TrainOptions(events=True, lean=True)


def take(samples, label, name, rate_hz=MOTION_HZ, group=""):
    return library.from_array(samples, rate_hz, label, name=f"{label}/{name}.csv", group=group)


def clip(seed, make=gesture, name="chop"):
    return stream(make, [name], seed, gap_s=0.3)[0]


def pieces(done, label, name):
    """The piece of each event in that file, in order. A piece goes into one fold whole."""
    path = take(clip(0), label, name).path
    instances = (one for one in done.cuts.instances if not one.is_varied)
    return [one.piece for one in instances if done.clips[one.clip].path == path]


def test_one_gesture_as_two_classes_scores_as_chance_beside_trimmed_copies():
    takes = [
        take(clip(seed)[trim:], "ab"[seed % 2], f"{seed}-{trim}")
        for seed in range(30)
        for trim in (0, 4)
    ]
    done = library.train(takes, EVENTS)
    assert done.events.right < 0.75
    assert "share samples" in done.advice[0] and "and 26 more" in done.advice[0]


@pytest.mark.parametrize(
    ("make", "name", "rate_hz"), [(gesture, "chop", MOTION_HZ), (sound, "up", SOUND_HZ)]
)
def test_clips_share_a_piece_with_their_copies_and_with_nothing_else(make, name, rate_hz):
    clips = [clip(seed, make, name) for seed in range(6)]
    copies = [one[n + 1 : len(one) - 3 * n] for n, one in enumerate(clips)]
    takes = [take(one, "a", n, rate_hz) for n, one in enumerate(clips + copies)]
    done = train(takes, EVENTS)
    found = [piece for n in range(12) for piece in pieces(done, "a", n)]
    assert found[:6] == found[6:] and len(set(found)) == 6
    for one in done.cuts.instances:
        assert one.piece == found[one.clip]


def test_what_was_cut_from_a_long_take_follows_it_into_its_fifths():
    samples, spans = stream(gesture, ["chop"] * 10)
    starts = [round(MOTION_HZ * (start - 0.7)) for start, *_ in spans]
    takes = [take(samples, "a", "whole"), take(samples[starts[3] :], "a", "end")]
    takes += [take(samples[at : at + 220], "a", n) for n, at in enumerate(starts)]
    done = train(takes, EVENTS)
    whole = pieces(done, "a", "whole")
    assert len(set(whole)) == 5 and pieces(done, "a", "end") == whole[3:]
    assert [piece for n in range(10) for piece in pieces(done, "a", n)] == whole


def test_a_copy_in_another_group_is_held_out_with_its_original():
    takes = [take(clip(seed), "a", seed, group=f"person{seed % 3}") for seed in range(9)]
    done = train([*takes, take(clip(0)[5:], "a", "copy", group="person1")], EVENTS)
    assert pieces(done, "a", "copy") == ["person0"]


def test_a_copy_in_another_class_is_named():
    takes = [take(clip(seed), "ab"[seed % 2], seed) for seed in range(6)]
    advice = library.train([*takes, take(clip(0)[4:], "b", "copy")], EVENTS).advice
    assert "labelled a in a/0.csv but b in b/copy.csv" in " ".join(advice)


def test_the_quiet_that_is_put_around_clips_is_no_copy():
    random = np.random.default_rng(0)
    takes = [take(sound("up", random), "a", n, SOUND_HZ) for n in range(12)]
    assert train(takes, EVENTS).prepared.copies == []


def test_new_sounds_over_one_looped_noise_are_no_copies():
    noise = np.random.default_rng(0).normal(0, 60, (3 * SOUND_HZ, 1))
    streams = [stream(sound, ["up"] * 5, seed, noise=0)[0] for seed in range(2)]
    takes = [take(s + np.resize(noise, s.shape), "a", n, SOUND_HZ) for n, s in enumerate(streams)]
    assert "share samples" not in " ".join(library.train(takes, EVENTS).advice)


def test_a_word_whose_loud_start_was_trimmed_off_is_still_a_copy():
    fade = np.linspace(1, 0.2, 2400)[:, None]
    words = [3000 * fade * np.random.default_rng(n).normal(size=fade.shape) for n in range(8)]
    cut_short = [word[800:] for word in words]
    takes = [take(one, "a", n, SOUND_HZ) for n, one in enumerate(words + cut_short)]
    pairs = {(copy.original, copy.clip) for copy in train(takes, EVENTS).prepared.copies}
    assert pairs == {(n, n + 8) for n in range(8)}


def test_a_renamed_knock_is_a_copy_though_its_sensor_is_too_coarse_to_show_noise():
    knocks = [np.rint(4 * clip(seed, name="knock")) for seed in range(5)]
    done = train([take(one, "a", n) for n, one in enumerate([*knocks, knocks[2]])], EVENTS)
    assert pieces(done, "a", 5) == pieces(done, "a", 2) != pieces(done, "a", 3)
