"""Generated recordings that need a network, and brief trainings on them."""

from unittest.mock import patch

import numpy as np

from pacini.jobs.train import train
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions
from pacini.training import tuning
from pacini.training.options import TrainOptions

from .happenings import GRAVITY, MOTION_HZ, SOUND_HZ, sound, stream, write

briefly = patch.multiple(tuning, SOUND_STEPS=(250, 250), MOTION_STEPS=(120, 80))


def chatter(seconds, random):
    """Notes of any pitch that swell and fade with no pause between, which stand for talk."""
    lengths = random.integers(SOUND_HZ // 10, SOUND_HZ // 3, 10 * round(seconds + 1))
    notes = (np.sin(random.uniform(0.2, 2) * np.arange(n)) * np.hanning(n) ** 2 for n in lengths)
    return 5000 * np.concatenate([*notes])[: round(seconds * SOUND_HZ), None]


def amid_chatter(names, seed=0, gap_s=1.5):
    """Those sounds with chatter right up to their edges, and the time at which each ends."""
    random, parts, ends = np.random.default_rng(seed), [], []
    for name in names:
        parts += [chatter(gap_s, random), sound(name, random)]
        ends.append(sum(map(len, parts)) / SOUND_HZ)
    samples = np.vstack([*parts, chatter(gap_s, random)])
    return samples + random.normal(0, 60, samples.shape), ends


def write_words(folder):
    """Two sounds that were recorded apart, and a minute of chatter."""
    write(folder / "words.wav", *stream(sound, ["up", "down"] * 40, gap_s=0.8))
    write(folder / "other" / "talk.wav", chatter(60, np.random.default_rng(0)))
    return folder


def pulses(name, seconds, seed):
    """A shaking that keeps `swelling` or `fading`. Both have one spectrum, at any strength."""
    random, t = np.random.default_rng(seed), np.arange(seconds * MOTION_HZ) / MOTION_HZ
    ramp = (t * random.uniform(1.2, 1.8)) % 1
    level = random.uniform(1, 3) * 10 ** -(ramp if name == "fading" else 1 - ramp)
    return GRAVITY + level[:, None] * random.normal(size=(len(t), 3))


def write_pulses(folder):
    for number in range(12):
        name = ("swelling", "fading")[number % 2]
        write(folder / name / f"{number}.csv", pulses(name, 24, number))
    return folder


def trained(folder, **options):
    with briefly:
        return train(read_folder(folder, ReadOptions()), TrainOptions(**options))
