"""A take with no label track is scored on all its repetitions, whether or not the gate opened."""

import numpy as np
import pytest

import pacini as library
from support.happenings import GRAVITY, MOTION_HZ, SOUND_HZ, gesture, sound, stream, write


def scaled(make, forces):
    """Makes events as `make` does, each with the next of those forces."""
    remaining = iter(forces)
    return lambda name, random, rate_hz: next(remaining) * make(name, random, rate_hz)


def gestures(name, forces, seed=1, gap_s=1.5):
    make = scaled(gesture, forces)
    samples, spans = stream(make, [name] * len(forces), seed, 0.01, gap_s, MOTION_HZ)
    return samples + GRAVITY, spans


def as_a_take_and_with_a_track(pacini, model, folder, name, samples, spans):
    write(folder / "take" / spans[0][2] / name, samples)
    write(folder / "track" / name, samples, spans)
    return [pacini("evaluate", model, folder / side, "--json").json for side in ("take", "track")]


@pytest.mark.parametrize(
    "forces", [np.linspace(0.05, 0.075, 20), [0.02] * 20], ids=["some too gentle", "all too gentle"]
)
def test_gentle_gestures_score_as_they_do_with_a_label_track(pacini, wand_file, tmp_path, forces):
    take, track = as_a_take_and_with_a_track(
        pacini, wand_file, tmp_path, "a.csv", *gestures("chop", forces)
    )
    assert track["missed"] - track["unknown"] >= 5
    assert take["events"] == 20 and take["classes"] == track["classes"]


def test_so_do_sounds_that_hardly_stand_out_from_the_noise(pacini, sounds_file, tmp_path):
    take, track = as_a_take_and_with_a_track(
        pacini, sounds_file, tmp_path, "a.wav", *stream(sound, ["up"] * 20, 1, noise=1100)
    )
    assert track["missed"] - track["unknown"] >= 5
    assert take["events"] == 20 and take["classes"] == track["classes"]


def test_so_do_sounds_that_come_too_fast_for_the_gate(pacini, sounds_file, tmp_path):
    samples, _ = stream(sound, ["up"] * 12, 1, gap_s=0.22)
    quiet = np.random.default_rng(0).normal(0, 60, (2 * SOUND_HZ, 1))
    write(tmp_path / "up" / "a.wav", np.vstack([quiet, samples, quiet]))
    found = pacini("evaluate", sounds_file, tmp_path, "--json").json
    assert found["events"] == 12 and found["missed"] >= 10


def test_slight_handling_and_a_drifting_noise_are_no_repetitions(pacini, wand_file, tmp_path):
    samples, _ = gestures("chop", [1, 0.03] * 8)
    hiss = np.random.default_rng(0).normal(size=samples.shape)
    write(tmp_path / "chop" / "a.csv", samples + hiss * np.geomspace(0.01, 0.3, len(hiss))[:, None])
    found = pacini("evaluate", wand_file, tmp_path, "--json").json
    assert found["events"] == found["right"] == 8


def test_evaluate_lists_the_repetitions_that_it_counted(pacini, wand_file, tmp_path):
    samples, spans = gestures("chop", [0.02] * 5)
    path = write(tmp_path / "chop" / "a.csv", samples)
    times = pacini("evaluate", wand_file, tmp_path, "--json").json["repetitions"][str(path)]
    assert np.array(times) == pytest.approx(np.array([span[:2] for span in spans]), abs=0.2)
    assert f"{path}: 5 repetitions" in pacini("evaluate", wand_file, tmp_path).out


def test_train_counts_them_too():
    take = library.from_array(stream(sound, ["up"] * 20, 1, noise=1100)[0], SOUND_HZ, "up")
    done = library.train([take], library.TrainOptions(events=True, lean=True))
    assert done.events.events == 20 and done.events.count("missed") >= 5
    assert "the gate did not open for every event" in " ".join(done.advice)
