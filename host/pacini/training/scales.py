"""Choosing the power of two that turns each channel's values into 16-bit counts."""

import math
from collections.abc import Sequence

import numpy as np

from ..model.frontend import Channel
from ..recordings.recording import Recording
from .windows import spread

# Later recordings may be this many times stronger than those of training before they clip.
HEADROOM = 8
# A sample is a glitch if it is this many times larger than its neighbours and the 99th percentile.
_GLITCH = 100
# Once a channel's deviation is this many counts, rounding no longer matters.
_ENOUGH_COUNTS = 16


def scaled(channels: tuple[Channel, ...], recordings: Sequence[Recording]) -> tuple[Channel, ...]:
    """The channels with their scales. Whole numbers that fit 16 bits stay as they are."""
    parts = [recording.samples for recording in recordings]
    whole = all(np.array_equal(part, np.rint(part)) for part in parts)
    peaks, deviations = np.max([_extent(part) for part in parts], axis=0)
    if whole and peaks.max() <= 32768:
        return channels
    # The channels share a scale, since tilting the sensor can move gravity to any axis. A channel
    # gets a finer one only if it would otherwise be too faint, as when it is in another unit.
    shared, found = _bits(32767 / HEADROOM, peaks.max()), []
    for channel, peak, deviation in zip(channels, peaks, deviations, strict=True):
        wanted = min(_bits(2 * _ENOUGH_COUNTS, deviation), _bits(32767 / HEADROOM, peak))
        bits = max(shared, wanted) if deviation > 1e-6 * peak else shared
        found.append(channel.model_copy(update={"scale_bits": bits}))
    return tuple(found)


def _extent(samples: np.ndarray) -> np.ndarray:
    """Each channel's peak and deviation. Glitches are left out, so that they clip instead.

    A real knock is no glitch, since it rings on in the samples that follow.
    """
    found = []
    for column in samples.T:
        sizes = np.abs(column)
        suspects = np.flatnonzero(sizes > _GLITCH * np.quantile(spread(sizes, 10_000), 0.99))
        padded = np.pad(sizes, 1)
        neighbours = np.maximum(padded[suspects], padded[suspects + 2])
        lone = suspects[sizes[suspects] > _GLITCH * neighbours]
        kept = np.delete(column, lone) if 0 < len(lone) <= len(column) // 100 else column
        found.append((np.abs(kept).max(), kept.std()))
    return np.transpose(found)


def _bits(counts: float, value: float) -> int:
    """The largest n for which `value` * 2**n is at most `counts`."""
    return min(max(math.floor(math.log2(counts / float(value))), -100), 100) if value else 0
