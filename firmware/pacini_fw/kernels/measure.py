"""Turns a window's sums into its features."""

from ..arrays import Shorts, Words
from . import kinds, wide_sums
from .feature_layout import BAND, FEATURE_SIZE, FLOOR, MISSING, OTHER, OWN, UNITY


def measure(
    rows: Shorts, count: int, floors: Words, window: Words, waits: Words, frames: int, out: Words
) -> None:
    """Put the `count` features that `rows` describe in `out`.

    A feature is MISSING if any of its slots is off or not yet settled, which `waits` shows by a
    value other than zero.
    """
    log_frames = wide_sums.log2(frames)
    for index in range(count):
        row = index * FEATURE_SIZE
        if waits[rows[row + BAND]] | waits[rows[row + OTHER]] | waits[rows[row + OWN]]:
            out[index] = floors[rows[row + FLOOR]] = MISSING
        else:
            out[index] = kinds.value_of(rows, row, floors, window, frames, log_frames)


def histogram(features: Words, count: int, edges: Words, bins: int, channels: int, to: int) -> None:
    """Write a histogram of each channel's `count` features, from `features[to]` on.

    A bin holds its share of the values that are not MISSING, in 1/UNITY. `edges` has `bins - 1`
    rising edges for each channel.
    """
    for channel in range(channels):
        first = to + channel * bins
        for at in range(first, first + bins):
            features[at] = 0
        used = 0
        for index in range(channel * count, (channel + 1) * count):
            value = features[index]
            if value != MISSING:
                low = 0
                high = bins - 1
                while low < high:
                    middle = low + high >> 1
                    if value >= edges[channel * (bins - 1) + middle]:
                        low = middle + 1
                    else:
                        high = middle
                features[first + low] += UNITY
                used += 1
        for at in range(first, first + bins):
            features[at] = features[at] // used if used else MISSING


def all_present(features: Words, needs: Shorts, count: int) -> int:
    """1 if none of the `count` features that `needs` lists is MISSING, and otherwise 0."""
    for i in range(count):
        if features[needs[i]] == MISSING:
            return 0
    return 1


def copy(source: Words, count: int, target: Words, to: int) -> None:
    """Put the first `count` words of `source` in `target`, from `to` on."""
    for i in range(count):
        target[to + i] = source[i]
