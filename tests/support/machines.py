"""Made-up machines, healthy and not."""

import numpy as np
from scipy import signal

from . import build

RATE_HZ = 200


def pump(seconds, hz=23, gain=1.0, wobble=1.0, whine=0.0, seed=0):
    """A steady machine, in m/s2. `hz` and `gain` may be arrays, with a value for each sample."""
    random, frames = np.random.default_rng([seed, round(seconds)]), round(seconds * RATE_HZ)
    angle = 2 * np.pi * np.cumsum(hz * (1 + random.normal(0, 0.002, frames))) / RATE_HZ
    turning = np.column_stack([np.cos(angle), 0.7 * np.sin(angle), 0.3 * np.sin(angle + 1)])
    running = 0.4 * wobble * turning + np.outer(np.sin(3 * angle), (0.05, 0.05, 0.15))
    tone = np.outer(np.sin(2 * np.pi * 48 * np.arange(frames) / RATE_HZ), (0, whine, 0))
    noise = random.normal(0, 0.04, (frames, 3))
    return running * np.reshape(gain, (-1, 1)) + tone + noise + (0, 0, 9.81)


def knocked(samples, *times_s):
    samples = samples.copy()
    for at in times_s:
        samples[round(at * RATE_HZ) :][:8] += 8 * (-0.7) ** np.arange(8)[:, None]
    return samples


def write(path, *parts):
    build.write_table(path, np.vstack(parts), "x (m/s2),y (m/s2),z (m/s2)", digits=3)
    return path


def bearing(rate_hz, seconds, seed=0, damaged=False):
    """A shaft at 25 Hz, in g. Its bearing rings at 1.3 kHz: evenly, or as much but in bursts."""
    random, t = np.random.default_rng(seed), np.arange(round(rate_hz * seconds))[:, None] / rate_hz
    hits = random.normal(0, 1, (len(t), 3)) * (np.exp(-(t % (1 / 87)) * 900) if damaged else 1)
    ringing = signal.lfilter(*signal.iirpeak(1300, 3, rate_hz), hits, axis=0)
    shaft = np.sin(2 * np.pi * 25 * t + (0, 1, 2)) * (0.3, 0.15, 0.1)
    return shaft + 0.05 * ringing / ringing.std() + random.normal((0, 0, 1), 0.005, (len(t), 3))
