"""The inner loop of the CMB bank. `sweep_viper.py` is this module's twin."""

from ..arrays import Words
from . import wide
from .work import (
    COUNT,
    HALF,
    KEEP,
    KEEP_BITS,
    LEAST,
    LEVEL,
    MOST,
    SHIFT,
    SLOT,
    STEP_BIAS,
    TRACE,
    TRACE_OFFSET,
    TRACE_POWER,
    TRACE_SHIFT,
)

KERNEL = "portable"

# Rounds, and takes the bias of the next step off in advance.
_ROUNDING = (1 << KEEP_BITS - 1) - (STEP_BIAS << KEEP_BITS)


def sweep(first: int, last: int, work: Words, sums: Words) -> int:
    """With h = x - S, the paper's `S += a(x - S)` is `h = keep * (h + dx)`, where keep = 1 - a.

    That is one multiply, and no offset to carry. The loop sums and traces h + dx, before the
    multiply makes it small and rounds it; features make up for the factor. Runs the bands
    listed in `work[first:last]` until one needs another shift, and returns its position.
    """
    count = work[COUNT]
    shift = work[SHIFT]
    while first < last:
        band = work[first]
        level = work[band + LEVEL]
        size = level if level > 0 else 0 - level
        if size < work[LEAST] or size >= work[MOST]:
            break
        keep = work[band + KEEP]
        out = work[band + TRACE] + work[TRACE_OFFSET]
        h = (level + work[HALF] >> shift) - STEP_BIAS
        power = 0
        for i in range(count):
            h += work[i]
            power += h * h
            work[out + i] = h
            h = h * keep + _ROUNDING >> KEEP_BITS
        work[out + TRACE_POWER] = power
        work[out + TRACE_SHIFT] = shift
        work[band + LEVEL] = h + STEP_BIAS << shift
        wide.add(sums, work[band + SLOT], power >> 1, 2 * shift + 1)
        first += 1
    return first
