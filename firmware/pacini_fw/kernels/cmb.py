"""The CMB bank in block floating point.

Within a block, |h| is at most its value before the block plus the span of the samples. Each
band takes the smallest shift that keeps both in limits. So it is as precise in a quiet block
as in the loud one before, and its result does not depend on which other bands are on.
"""

from ..arrays import Words
from . import stage as staging
from .stage import BLOCK, ROW
from .sweep import (
    COUNT,
    KEEP,
    LEAST,
    LEVEL,
    MOST,
    SHIFT,
    STEP_BIAS,
    TRACE_OFFSET,
    TRACE_SIZE,
)

TYPE_CHECKING = False
try:
    if not TYPE_CHECKING:  # to a type checker, an array is no viper pointer
        from .sweep_viper import sweep
    KERNEL = "viper"
except (ImportError, NameError, SyntaxError):  # a runtime without viper
    from .sweep import sweep

    KERNEL = "portable"

FRACTION = 12
KEEP_ALL = 1 << 16  # band 0 filters nothing: h is the sample itself
# Sixteen squares of their sum, with its rounding errors, stay below 2^30.
SPAN_LIMIT = 5600
LEVEL_LIMIT = 2560


def scale(stage: Words, before: int, span: int, level: int, block: Words) -> None:
    """Fill `block` with the steps after `stage[before]`, at the shift for a band at `level`."""
    shift = 0
    while span >= SPAN_LIMIT << shift:
        shift += 1
    block[LEAST] = 0
    while level >= LEVEL_LIMIT << shift or 0 - level >= LEVEL_LIMIT << shift:
        block[LEAST] = LEVEL_LIMIT << shift
        shift += 1
    block[MOST] = LEVEL_LIMIT << shift
    block[SHIFT] = shift
    # Rounding distances from one sample, rather than each step, keeps errors from adding up.
    origin = (stage[before] << FRACTION) - (1 << shift >> 1)
    previous = 0
    for i in range(block[COUNT]):
        distance = (stage[before + 1 + i] << FRACTION) - origin >> shift
        block[i] = distance - previous + STEP_BIAS
        previous = distance


def run(
    stage: Words,
    channels: int,
    frames: int,
    listed: Words,
    bands: Words,
    block: Words,
    trace: Words,
    sums: Words,
) -> None:
    """Add the staged frames' power to the sums of the bands that are on.

    Channel c's bands are `listed[listed[c]:listed[c + 1]]`, band 0 first if it is on.
    """
    for channel in range(channels):
        last = listed[channel + 1]
        block[TRACE_OFFSET] = 0
        done = 0
        while done < frames and listed[channel] < last:
            before = channel * ROW + done
            count = frames - done if frames - done < BLOCK else BLOCK
            block[COUNT] = count
            span = staging.span(stage, before, count + 1) << FRACTION
            first = listed[channel]
            if bands[listed[first] + KEEP] == KEEP_ALL:
                bands[listed[first] + LEVEL] = stage[before] << FRACTION
            while first < last:
                scale(stage, before, span, bands[listed[first] + LEVEL], block)
                first = sweep(first, last, listed, bands, block, trace, sums)
            block[TRACE_OFFSET] += TRACE_SIZE
            done += count
        stage[channel * ROW] = stage[channel * ROW + frames]
