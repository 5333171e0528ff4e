"""Every kind of feature: what it needs, what it sums, and how its value is read.

A feature names a band, and some name another to compare it with. Every band that is on sums its
own power. Values are logarithms in 1/1024 octave, unless a kind says otherwise.

To add a kind, give it the next number below and a branch in `value_of`. If it needs sums of its
own, also give it a branch in `add_blocks`. The host knows each kind by its name in lower case, and
takes every public constant that is defined here for a kind, unless it starts with NEEDS_.
"""

from ..arrays import Shorts, Words
from . import bank_layout, moments, wide_sums
from .bank_layout import BLOCK, TRACE_POWER, TRACE_SHIFT, TRACE_SIZE
from .feature_layout import (
    AVERAGE,
    BAND,
    FLOOR,
    FLOOR_BITS,
    GAIN,
    KIND,
    MISSING,
    OFFSET_BITS,
    OTHER,
    OTHER_GAIN,
    OWN,
    SILENCE,
    UNITY,
)
from .filters import FRACTION

# These flags, in the bits above a kind's number, say what it needs besides its bands' powers.
NEEDS_SUM = 1 << 5  # The kind has a sum of its own, which `add_blocks` fills.
NEEDS_SECOND_SUM = 1 << 6
NEEDS_MOMENTS = 1 << 7  # The kind reads the mean or variance of its channel's raw samples.

POWER = 0  # The band's mean power is F in the Eco-CMB paper.
RATIO = 1  # The band's power is divided by the other band's. Over band 1, this is the paper's R.
ECO = 2 | NEEDS_MOMENTS  # RATIO is divided by the standard deviation of the samples.
OFFSET = 3 | NEEDS_MOMENTS  # The value is the mean sample, in 1/16 count.
SHIFTED = 4  # This is RATIO with the other band's power rounded down to a power of two.
ABOVE_FLOOR = 5  # The power is divided by a noise floor, which falls quickly and rises slowly.
SMOOTHED = 6  # This running average moves half of the way to ABOVE_FLOOR each hop.
SLOW_AVERAGE = 7  # This running average moves a quarter of the way to ABOVE_FLOOR each hop.
MEAN_ABS = 8 | NEEDS_SUM  # The band's mean absolute value is divided by its RMS, and squared.
PEAK = 9 | NEEDS_SUM  # The mean of the blocks' maxima is divided by the RMS, and squared.
TROUGH = 10 | NEEDS_SUM  # The mean of the blocks' minima is divided by the RMS, and squared.
ENVELOPE = 11 | NEEDS_SUM  # This is the blocks' mean log power, minus the window's log power.
CORRELATION = 12 | NEEDS_SUM | NEEDS_SECOND_SUM  # The value is Pearson's r, in 1/UNITY.
POSITIVE = 13 | NEEDS_SUM  # The value is the share of the band's output above zero, in 1/UNITY.


def value_of(
    rows: Shorts, row: int, floors: Words, window: Words, frames: int, log_frames: int
) -> int:
    """The feature whose record is at `rows[row]`, from the sums of a window of `frames`."""
    kind = rows[row + KIND]
    band = rows[row + BAND]
    other = rows[row + OTHER]
    own = rows[row + OWN]
    power = wide_sums.log_mean(window, band, log_frames, SILENCE)
    second = power if other == band else wide_sums.log_mean(window, other, log_frames, SILENCE)
    # A kind's own sum is not corrected for the band's gain, so it is compared with uncorrected
    # powers.
    if kind == MEAN_ABS or kind == PEAK or kind == TROUGH:
        return 2 * wide_sums.log_mean(window, own, log_frames, SILENCE >> 1) - power
    if kind == ENVELOPE:
        return mean_of(window, own, frames) + SILENCE - power
    if kind == POSITIVE:
        return mean_of(window, own, frames)
    if kind == CORRELATION:
        return correlation(window, own, log_frames, power + second)
    power += rows[row + GAIN]
    second += rows[row + OTHER_GAIN]
    if kind == RATIO:
        return power - second
    if kind == ECO:
        return power - second - (wide_sums.log_mean(window, own, log_frames, SILENCE) >> 1)
    if kind == OFFSET:
        return window[own + moments.MEAN] >> moments.MEAN_BITS - OFFSET_BITS
    if kind == SHIFTED:
        return power - (second >> wide_sums.LOG_BITS << wide_sums.LOG_BITS)
    if kind == ABOVE_FLOOR or kind == SMOOTHED or kind == SLOW_AVERAGE:
        return above_floor(floors, rows[row + FLOOR], kind, power)
    return power


def mean_of(window: Words, slot: int, frames: int) -> int:
    """The mean over `frames` samples of a wide sum whose terms were added with exponent zero."""
    return window[slot] // (frames >> window[slot + 1])


def correlation(window: Words, slot: int, log_frames: int, powers: int) -> int:
    """Pearson's r in 1/UNITY, given the sum of the two bands' log powers."""
    scale = 10 * wide_sums.OCTAVE - (powers >> 1)
    alike = wide_sums.log_mean(window, slot, log_frames, MISSING)
    opposed = wide_sums.log_mean(window, slot + wide_sums.SIZE, log_frames, MISSING)
    r = wide_sums.exp2(alike + scale)
    r -= wide_sums.exp2(opposed + scale)
    return r


def above_floor(floors: Words, at: int, kind: int, power: int) -> int:
    """Update a feature's noise floor, and return the power over it, or that value's average.

    Each hop, the floor moves a fifth of the way down to the power, or a hundredth of the way up.
    A faster rise would follow new noise sooner, but would also take a steady signal for noise.
    """
    power <<= FLOOR_BITS
    if floors[at] == MISSING:
        floors[at] = power
        floors[at + AVERAGE] = 0
    rise = power - floors[at]
    floors[at] += rise // (100 if rise > 0 else 5)
    floors[at + AVERAGE] += rise - floors[at + AVERAGE] >> (2 if kind == SLOW_AVERAGE else 1)
    return (rise if kind == ABOVE_FLOOR else floors[at + AVERAGE]) >> FLOOR_BITS


def add_blocks(trace: Words, probe: int, left: int, sums: Words) -> None:
    """Add a batch of `left` samples of the bands' output to a feature's own sums.

    `trace` is the bank's array, in which the probe's record starts at `probe`. Batches differ in
    size between runtimes, so the sums must not depend on `left`. A kind that needs a value from the
    block before keeps it in `trace[probe + MEMORY]`.
    """
    kind = trace[probe + bank_layout.KIND]
    slot = trace[probe + bank_layout.SLOT]
    at = trace[probe + bank_layout.TRACE]
    other = trace[probe + bank_layout.OTHER_TRACE]
    while left:
        count = left if left < BLOCK else BLOCK
        if kind == CORRELATION:
            correlate(trace, at, other, count, sums, slot)
        elif kind == POSITIVE:
            total = positives(trace, at, at + count)
            wide_sums.add(sums, slot, total, 0)
        elif kind == ENVELOPE:
            total = loudness(trace, at, count)
            wide_sums.add(sums, slot, total, 0)
        else:
            total = amplitude(trace, at, at + count, kind)
            wide_sums.add(sums, slot, total << wide_sums.POINT - FRACTION, trace[at + TRACE_SHIFT])
        at += TRACE_SIZE
        other += TRACE_SIZE
        left -= count


def amplitude(trace: Words, at: int, end: int, kind: int) -> int:
    """The sum of a block's magnitudes, or else the size of its peak or trough times its length."""
    total = 0
    if kind == MEAN_ABS:
        for i in range(at, end):
            h = trace[i]
            if h < 0:
                h = 0 - h
            total += h
        return total
    if kind == PEAK:
        for i in range(at, end):
            if trace[i] > total:
                total = trace[i]
        return total * (end - at)
    for i in range(at, end):
        if trace[i] < total:
            total = trace[i]
    return total * (at - end)


def positives(trace: Words, at: int, end: int) -> int:
    """Count a block's values above zero, in 1/UNITY. A zero counts half, so silence scores half."""
    halves = end - at
    for i in range(at, end):
        if trace[i] > 0:
            halves += 1
        elif trace[i] < 0:
            halves -= 1
    return halves * (UNITY // 2)


def loudness(trace: Words, at: int, count: int) -> int:
    """A block's log power above SILENCE, times its length."""
    log = wide_sums.log2(trace[at + TRACE_POWER])
    log -= wide_sums.log2(count)
    log += (2 * trace[at + TRACE_SHIFT] - wide_sums.POINT) * wide_sums.OCTAVE - SILENCE
    return log * count if log > 0 else 0


def correlate(trace: Words, at: int, other: int, count: int, sums: Words, slot: int) -> None:
    """Add up the products of two bands' output in one block.

    A wide sum cannot be negative, so a negative total goes to a second sum after the first.
    """
    product = 0
    for i in range(count):
        product += trace[at + i] * trace[other + i]
    if product < 0:
        product = 0 - product
        slot += wide_sums.SIZE
    wide_sums.add(
        sums, slot, product >> 1, trace[at + TRACE_SHIFT] + trace[other + TRACE_SHIFT] + 1
    )
