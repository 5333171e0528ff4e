from dataclasses import replace

import numpy as np
import pytest

from pacini.errors import PaciniError
from pacini.hosted import runner
from pacini.jobs import states
from pacini.jobs.train import train
from pacini.recordings.clips import clip_of
from pacini.recordings.recording import Span, Take
from pacini.training import folds
from pacini.training.inputs import choose_inputs
from pacini.training.options import TrainOptions
from support.build import hum, take


def hums(**options):
    return [take(hum(9), "low", **options), take(hum(40), "high", **options)]


def clip_for(model, made):
    return clip_of(made, runner.inputs_of(model.frontend), model.frontend.hops)


def scale_bits(samples):
    return [c.scale_bits for c in choose_inputs([take(samples)], TrainOptions())[0][0].channels]


@pytest.fixture(scope="module")
def hum_model():
    return train(hums(units=("m/s2",) * 3), TrainOptions()).model


@pytest.mark.parametrize("features", ["default", "eco", "f", "r"])
@pytest.mark.parametrize("classifier", ["forest", "knn", "tree"])
def test_every_feature_set_learns(features, classifier):
    model = train(hums(), TrainOptions(features=features, classifier=classifier)).model
    unseen = [take(hum(9, seed=1), "low"), take(hum(40, seed=1), "high")]
    found = states.JOB.evaluate(model, [clip_for(model, made) for made in unseen])
    assert (found.classifier, found.confusion.balanced_accuracy) == (classifier, 1)


def test_validation_is_not_fooled_by_overlapping_windows():
    """The classes are the same noise: only windows shared across a split could tell them."""
    takes = [take(hum(0, 30, seed=seed), f"class {seed}") for seed in range(4)]
    done = train(takes, TrainOptions(window_s=2, hop_s=0.1))
    assert all(found.confusion.balanced_accuracy < 0.5 for found in done.validation.values())
    assert len(done.single_recording) == 4


def test_stretches_share_no_sample():
    inputs, hops = choose_inputs(hums(), TrainOptions())
    clip = clip_of(take(hum(9, 30), "a"), inputs, hops)
    parts = folds.stretches(clip, hops, {"a"})
    assert len(parts) == folds.FOLDS
    assert [hop for part in parts for hop in part] == list(range(clip.hops))


def test_the_better_classifier_is_active():
    takes = [take(hum(9 + n % 2 * 0.2, seed=n), "ab"[n % 2]) for n in range(6)]
    done = train(takes, TrainOptions())
    scores = {name: found.confusion.label_accuracy for name, found in done.validation.items()}
    assert done.model.classifier != "tree"  # which only doubts less here
    assert scores[done.model.classifier] == max(scores["forest"], scores["knn"])


def test_a_class_of_one_window_is_learned_but_not_validated():
    done = train([*hums(), take(hum(70, 2), "brief")], TrainOptions())
    assert done.unvalidated == ["brief"]
    clip = clip_for(done.model, take(hum(70, 2, seed=1)))
    assert (
        next(runner.classify(runner.start(done.model, runner.RunOptions("knn")), clip)).best
        == "brief"
    )


def test_a_label_track_labels_only_the_windows_it_covers():
    spans = (Span(0, 10, "low"), Span(12, 20, "high"))
    done = train([take(np.vstack([hum(9), hum(40)]), spans=spans)], TrainOptions())
    assert len(done.windows) == 17 + 13
    assert done.validation["knn"].confusion.recalls() == {"high": 1, "low": 1}


def test_orientation_needs_the_offset_option():
    takes = [take(hum(9, seed=n) + 9.8 * np.eye(3)[n % 2], "ab"[n % 2]) for n in range(8)]
    assert (
        train(takes, TrainOptions(offset=True)).validation["knn"].confusion.balanced_accuracy == 1
    )
    assert train(takes, TrainOptions()).validation["knn"].confusion.balanced_accuracy < 0.8


def test_counts_stay_as_they_are_and_floats_get_headroom():
    assert scale_bits(np.rint(9000 * hum(9))) == [0, 0, 0]
    for samples in (hum(9) + np.array([0, 0, 9.8]), 1e-5 * hum(9), np.rint(1e6 * hum(9))):
        (bits,) = set(scale_bits(samples))
        assert 32767 / 16 < np.abs(samples).max() * 2.0**bits <= 32767 / 8


def test_a_faint_channel_beside_a_loud_one_keeps_its_detail():
    assert scale_bits(hum(9) * [500, 500, 0.01]) == [2, 2, 12]


def test_other_rates_units_and_column_orders_give_the_same_labels(hum_model):
    pacini = runner.start(hum_model)
    for made, resampled in [
        (take(hum(40, rate_hz=204), rate_hz=204), False),
        (take(hum(40, rate_hz=500) + 5, rate_hz=500), True),
        (take(hum(40) / 9.80665, units=("g",) * 3), False),
        (take(hum(40)[:, ::-1], channels="ZYX"), False),
    ]:
        clip = clip_for(hum_model, made)
        assert {result.best for result in runner.classify(pacini, clip)} == {"high"}
        assert (clip.resampled, clip.clipped) == (resampled, 0)


@pytest.mark.parametrize(
    ("made", "words"),
    [
        (take(hum(9), rate_hz=50), "too far from the model's 200 Hz"),
        (take(hum(9), channels="abc"), "where x, y, z are needed"),
        (take(hum(9), units=("rad/s",) * 3), "where m/s2 is needed"),
        (take(hum(9, 1.5)), "shorter than the window of 2 s"),
    ],
)
def test_a_recording_that_does_not_suit_is_refused(hum_model, made, words):
    with pytest.raises(PaciniError, match=words):
        clip_for(hum_model, made)


def test_clipping_is_counted(hum_model):
    samples = hum(9)
    samples[:7, 1] = 1000
    assert clip_for(hum_model, take(samples)).clipped == 7


def test_two_sensors_at_their_own_rates_make_one_model():
    def both(label, shake_hz, sound_hz, seed=0):
        sound = take(hum(sound_hz, seed=seed, rate_hz=8000, channels=1), label, 8000, ["mic"])
        return Take(sound.recordings + take(hum(shake_hz, seed=seed)).recordings, sound.spans)

    kinds = [("a", 9, 300), ("b", 9, 2000), ("c", 40, 300)]
    model = train([both(*kind) for kind in kinds], TrainOptions()).model
    assert [stream.hop_frames for stream in model.frontend.streams] == [100, 4000]
    clips = [clip_for(model, both(*kind, seed=1)) for kind in kinds]
    assert states.JOB.evaluate(model, clips).confusion.balanced_accuracy == 1


def test_a_lone_glitch_clips_and_does_not_set_the_scale():
    samples = hum(9)
    samples[700, 0] = 4294967295
    assert scale_bits(samples) == scale_bits(hum(9))


def test_a_hop_rounded_to_whole_samples_leaves_the_window_as_asked():
    inputs, hops = choose_inputs([take(hum(9), rate_hz=100)], TrainOptions(window_s=1, hop_s=0.045))
    assert hops * inputs[0].hop_frames == 100


def test_sounds_that_only_lean_differently_are_told_apart():
    def buzz(sign, seed):
        pulses = sign * (np.arange(24_000) % (60 + seed % 3) == 0)
        noise = np.random.default_rng(seed).normal(0, 0.02, len(pulses))
        return take(np.rint(3000 * (pulses + noise)), str(sign), 8000, ["sound"])

    # Two classes that are hard to tell apart keep the band-pass bands in the model.
    takes = [buzz(sign, seed) for sign in (1, -1) for seed in range(3)]
    takes += [replace(buzz(1, seed), spans=(Span(0, 3, "alike"),)) for seed in range(3, 6)]
    done = train(takes, TrainOptions())
    assert "signs" in done.design.added_groups
    assert done.validation["knn"].confusion.recalls()["-1"] == 1


def test_motion_does_without_signs_that_gain_nothing(model):
    assert "positive" not in {feature.kind for feature in model.frontend.streams[0].features}
