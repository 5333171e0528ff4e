"""From a window's sums to features: logarithms in 1/1024 octave, unless a kind says otherwise."""

from ..arrays import Words
from . import kinds, moments, wide
from .shape import SILENCE

# A feature's record. BAND, OTHER and OWN are slots; those it has no use for repeat BAND.
KIND = 0
BAND = 1
OTHER = 2
OWN = 3
GAIN = 4  # added last: the factors 1 - a that the sums lack
FEATURE_SIZE = 5

MISSING = -(1 << 29)  # the value of a feature whose bands are off or still settling
UNITY = 1 << 10  # a correlation of one, and the total of a histogram
OFFSET_BITS = 4


def correlation(window: Words, slot: int, log_frames: int, powers: int) -> int:
    """Pearson's r in 1/UNITY, given the sum of the two bands' log powers."""
    scale = 10 * wide.OCTAVE - (powers >> 1)
    alike = wide.log_mean(window, slot, log_frames, MISSING)
    opposed = wide.log_mean(window, slot + wide.SIZE, log_frames, MISSING)
    r = wide.exp2(alike + scale)
    r -= wide.exp2(opposed + scale)
    return r


def measure(rows: Words, count: int, window: Words, waits: Words, frames: int, out: Words) -> int:
    """Write `count` features to `out`, and return how many of them are MISSING."""
    log_frames = wide.log2(frames)
    missing = 0
    for index in range(count):
        row = index * FEATURE_SIZE
        kind = rows[row + KIND]
        band = rows[row + BAND]
        other = rows[row + OTHER]
        own = rows[row + OWN]
        if waits[band] | waits[other] | waits[own]:
            out[index] = MISSING
            missing += 1
            continue
        value = wide.log_mean(window, band, log_frames, SILENCE)
        if kind == kinds.RATIO or kind == kinds.ECO:
            value -= wide.log_mean(window, other, log_frames, SILENCE)
            if kind == kinds.ECO:
                value -= wide.log_mean(window, own, log_frames, SILENCE) >> 1
        elif kind == kinds.OFFSET:
            value = window[own + moments.MEAN] >> moments.MEAN_BITS - OFFSET_BITS
        elif kind == kinds.ENVELOPE:
            value = window[own] // (frames >> window[own + 1]) + SILENCE - value
        elif kind == kinds.CORRELATION:
            value += wide.log_mean(window, other, log_frames, SILENCE)
            value = correlation(window, own, log_frames, value)
        elif kind != kinds.POWER:
            value = 2 * wide.log_mean(window, own, log_frames, SILENCE >> 1) - value
        out[index] = value + rows[row + GAIN]
    return missing


def histogram(values: Words, count: int, edges: Words, bins: int, channels: int, out: Words) -> int:
    """The share in 1/UNITY of each channel's `count` values in each bin, MISSING ones aside.

    Each channel has `bins - 1` rising edges. Returns how many channels had no value at all.
    """
    empty = 0
    for channel in range(channels):
        first = channel * bins
        for at in range(first, first + bins):
            out[at] = 0
        used = 0
        for index in range(channel * count, (channel + 1) * count):
            value = values[index]
            if value != MISSING:
                at = first
                while at < first + bins - 1 and value >= edges[at - channel]:
                    at += 1
                out[at] += UNITY
                used += 1
        for at in range(first, first + bins):
            out[at] = out[at] // used if used else MISSING
        empty += 0 if used else 1
    return empty
