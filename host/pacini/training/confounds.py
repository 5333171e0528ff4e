"""Differences between classes that come from how they were recorded, not from what they are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..model import units
from ..recordings.channels import match
from ..recordings.clips import RATE_TOLERANCE, Input
from ..recordings.recording import Recording, Take
from ..recordings.sound import FULL_SCALE

_PAIRS = (("g", "m/s2"), ("m/s2", "mg"), ("g", "mg"), ("rad/s", "deg/s"))
_FACTORS = {f"{a} and {b}": units.factor(a, b) or 1 for a, b in _PAIRS}
_SOUND_FACTORS: dict[str, float] = {"full scales and 16-bit counts": FULL_SCALE}
_TOLERANCE = 0.1
_MOST_FRAMES = 20_000


class _Manner(NamedTuple):
    """Statistics of one sensor's recording, or their medians over a class's recordings.

    `gravity` is the length of the mean vector of each x, y, z triple, or NaN if motion swamps it.
    `motion` has each channel's standard deviation, and then that of its sample-to-sample steps.
    """

    rate_hz: np.ndarray
    gravity: np.ndarray
    motion: np.ndarray


def confounds(takes: Sequence[Take], inputs: Sequence[Input]) -> list[str]:
    """Warnings about classes that were recorded at different rates, or in different units."""
    matched = [match(take, [wanted.channels for wanted in inputs]) for take in takes]
    found = []
    for sensor, wanted in enumerate(inputs):
        manners = defaultdict(list)
        for take, recordings in zip(takes, matched, strict=True):
            if len(recordings[sensor].samples) > 1:
                manner = _manner(recordings[sensor])
                for label in sorted({span.label for span in take.spans}):
                    manners[label].append(manner)
        usual = {
            label: _Manner(*(np.median(values, axis=0) for values in zip(*own, strict=True)))
            for label, own in manners.items()
        }
        factors = _SOUND_FACTORS if wanted.channels[0].measures == "sound" else _FACTORS
        found += [next(_by_rate(usual), ""), next(_by_unit(usual, factors), "")]
    return [text for text in found if text]


def _manner(recording: Recording) -> _Manner:
    samples = recording.samples[:_MOST_FRAMES].astype(float)
    mean, deviation = samples.mean(axis=0), samples.std(axis=0)
    axes = 1 if len(mean) % 3 else 3
    gravity, swing = (np.linalg.norm(v.reshape(-1, axes), axis=1) for v in (mean, deviation))
    # The length of gravity is known only from three axes, since on fewer it changes with tilt.
    steady = gravity > swing / 2 if axes == 3 else False
    motion = np.concatenate([deviation, np.diff(samples, axis=0).std(axis=0)])
    return _Manner(np.array(recording.rate_hz), np.where(steady, gravity, np.nan), motion)


def _by_rate(usual: dict[str, _Manner]) -> Iterator[str]:
    slow, fast = (pick(usual, key=lambda label: float(usual[label].rate_hz)) for pick in (min, max))
    if usual[fast].rate_hz > usual[slow].rate_hz * (1 + RATE_TOLERANCE):
        yield (
            f"The classes differ in sample rate: {slow} was recorded at {usual[slow].rate_hz:g} "
            f"Hz, and {fast} at {usual[fast].rate_hz:g} Hz. Resampling leaves traces, which the "
            "model may have learned in place of the classes. Record every class at one rate."
        )


def _by_unit(usual: dict[str, _Manner], factors: dict[str, float]) -> Iterator[str]:
    for (small, one), (large, other) in permutations(usual.items(), 2):
        for between, factor in factors.items():
            if _is_scaled(one, other, factor):
                yield (
                    f"The classes differ by a unit's factor: {large} reads about "
                    f"{round(factor, 1):g} times as much as {small}, as between {between}. The "
                    "model may have learned that in place of the classes. State each file's unit "
                    "in its headings, as in `x (g)`, or give --unit for the files that state none."
                )


def _is_scaled(one: _Manner, other: _Manner, factor: float) -> bool:
    """Whether `other` is `factor` times `one`: in gravity if known, or else in all its motion."""
    agree = partial(np.isclose, rtol=_TOLERANCE, atol=0)
    if np.isfinite(one.gravity + other.gravity).any():
        return bool(agree(factor * one.gravity, other.gravity).any())
    return bool(one.motion.any() and agree(factor * one.motion, other.motion).all())
