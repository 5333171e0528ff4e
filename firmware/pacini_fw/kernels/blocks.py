"""Giving a block of samples a scale."""

from ..arrays import Words
from .work import COUNT, HALF, LEAST, MOST, SHIFT, STEP_BIAS


def span(work: Words, at: int, end: int) -> int:
    """The distance from the lowest to the highest of `work[at:end]`."""
    low = high = work[at]
    while at < end:
        sample = work[at]
        if sample < low:
            low = sample
        if sample > high:
            high = sample
        at += 1
    return high - low


def choose_shift(reach: int, reach_limit: int, level: int, level_limit: int, work: Words) -> None:
    """The smallest that brings both a span and a level under their limits."""
    shift = 0
    while reach >> 3 >= reach_limit << shift:
        shift += 4
    while reach >= reach_limit << shift:
        shift += 1
    work[LEAST] = 0
    while level >= level_limit << shift:
        work[LEAST] = level_limit << shift
        shift += 1
    work[MOST] = level_limit << shift
    work[SHIFT] = shift
    work[HALF] = 1 << shift >> 1


def scale(work: Words, before: int, fraction: int) -> None:
    """Fill the block with the steps after `work[before]`."""
    # Rounding distances from one sample, rather than each step, keeps errors from adding up.
    origin = (work[before] << fraction) - work[HALF]
    shift = work[SHIFT]
    previous = -STEP_BIAS
    for i in range(work[COUNT]):
        distance = (work[before + i + 1] << fraction) - origin >> shift
        work[i] = distance - previous
        previous = distance - STEP_BIAS
