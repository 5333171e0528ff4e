"""From a window's sums to features: logarithms in 1/1024 octave, unless a kind says otherwise."""

from ..arrays import Shorts, Words
from . import kinds, moments, wide
from .shape import SILENCE

# A feature's record. BAND, OTHER and OWN are slots; those it has no use for repeat BAND.
KIND = 0
BAND = 1
OTHER = 2
OWN = 3
GAIN = 4  # makes BAND's sum a true power
OTHER_GAIN = 5
FLOOR = 6  # MISSING, or the state of a noise floor, with FLOOR_BITS more bits
AVERAGE = 7
FEATURE_SIZE = 8

FLOOR_BITS = 4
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


def above_floor(rows: Words, row: int, power: int) -> int:
    """Each hop the floor moves a fifth of the way down to the power, or a hundredth up."""
    power <<= FLOOR_BITS
    if rows[row + FLOOR] == MISSING:
        rows[row + FLOOR] = power
        rows[row + AVERAGE] = 0
    rise = power - rows[row + FLOOR]
    rows[row + FLOOR] += rise // (100 if rise > 0 else 5)
    rows[row + AVERAGE] += rise - rows[row + AVERAGE] >> 1
    return (rows[row + AVERAGE] if rows[row + KIND] == kinds.SMOOTHED else rise) >> FLOOR_BITS


def measure(rows: Words, count: int, window: Words, waits: Words, frames: int, out: Words) -> None:
    log_frames = wide.log2(frames)
    for index in range(count):
        row = index * FEATURE_SIZE
        kind = rows[row + KIND]
        band = rows[row + BAND]
        other = rows[row + OTHER]
        own = rows[row + OWN]
        if waits[band] | waits[other] | waits[own]:
            out[index] = rows[row + FLOOR] = MISSING
            continue
        value = wide.log_mean(window, band, log_frames, SILENCE)
        second = value if other == band else wide.log_mean(window, other, log_frames, SILENCE)
        if kind < kinds.MEAN_ABS:
            value += rows[row + GAIN]
            second += rows[row + OTHER_GAIN]
        if kind == kinds.RATIO:
            value -= second
        elif kind == kinds.ECO:
            value -= second + (wide.log_mean(window, own, log_frames, SILENCE) >> 1)
        elif kind == kinds.OFFSET:
            value = window[own + moments.MEAN] >> moments.MEAN_BITS - OFFSET_BITS
        elif kind == kinds.SHIFTED:
            value -= second >> wide.LOG_BITS << wide.LOG_BITS
        elif kind == kinds.ABOVE_FLOOR or kind == kinds.SMOOTHED:
            value = above_floor(rows, row, value)
        elif kind == kinds.ENVELOPE:
            value = window[own] // (frames >> window[own + 1]) + SILENCE - value
        elif kind == kinds.CORRELATION:
            value = correlation(window, own, log_frames, value + second)
        elif kind != kinds.POWER:
            value = 2 * wide.log_mean(window, own, log_frames, SILENCE >> 1) - value
        out[index] = value


def histogram(features: Words, count: int, edges: Words, bins: int, channels: int, to: int) -> None:
    """From the first `count` features a channel, the share in 1/UNITY that falls in each bin.

    Each channel has `bins - 1` rising edges. MISSING values are left out.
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
    for i in range(count):
        if features[needs[i]] == MISSING:
            return 0
    return 1


def copy(source: Words, count: int, target: Words, to: int) -> None:
    for i in range(count):
        target[to + i] = source[i]
