"""Chooses the fixed-point scale of a block of samples, and brings the block to that scale."""

from ..arrays import Words
from .bank_layout import COUNT, HALF, LEAST, MOST, SHIFT, STEP_BIAS


def span(bank: Words, at: int, end: int) -> int:
    """The distance from the lowest to the highest of `bank[at:end]`."""
    low = high = bank[at]
    while at < end:
        sample = bank[at]
        if sample < low:
            low = sample
        if sample > high:
            high = sample
        at += 1
    return high - low


def choose_shift(reach: int, reach_limit: int, level: int, level_limit: int, bank: Words) -> None:
    """Set SHIFT to the smallest shift that brings both `reach` and `level` under their limits.

    `reach` is the span of the block's samples, and `level` is the size of a band's state. LEAST and
    MOST are set to the range of levels that would get the same shift.
    """
    shift = 0
    while reach >> 3 >= reach_limit << shift:
        shift += 4
    while reach >= reach_limit << shift:
        shift += 1
    bank[LEAST] = 0
    while level >= level_limit << shift:
        bank[LEAST] = level_limit << shift
        shift += 1
    bank[MOST] = level_limit << shift
    bank[SHIFT] = shift
    bank[HALF] = 1 << shift >> 1


def scale(bank: Words, before: int, fraction: int) -> None:
    """Fill the block with the steps between the samples from `bank[before]` on.

    Each sample is given `fraction` fraction bits, and is then shifted right by SHIFT.
    """
    # Each sample is rounded as a distance from the first, because rounded steps would drift.
    origin = (bank[before] << fraction) - bank[HALF]
    shift = bank[SHIFT]
    previous = -STEP_BIAS
    for i in range(bank[COUNT]):
        distance = (bank[before + i + 1] << fraction) - origin >> shift
        bank[i] = distance - previous
        previous = distance - STEP_BIAS
