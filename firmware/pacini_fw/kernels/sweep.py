"""The inner loop of the CMB bank: band after band over one scaled block.

With h = x - S, the paper's `S += a(x - S)` is `h = (1 - a)(h + dx)`: one multiply, and no
offset to carry. The loop sums and traces h + dx, before the multiply makes it small and rounds
it; features make up for the factor. `sweep_viper.py` is this module's twin.
"""

from ..arrays import Words
from . import wide

# A band's record. Its slot in the sums is half the record's position.
KEEP = 0  # 1 - a, with 16 fraction bits
LEVEL = 1  # h between blocks, with 12 fraction bits
TRACE = 2  # where this band's h is written for the shape kernel
BAND_SIZE = 4

# A block: one step dx a sample, then these.
COUNT = 16
SHIFT = 17  # steps and h are 12-bit-fraction values shifted right by this
LEAST = 18  # the shift suits bands with LEAST <= |level| < MOST
MOST = 19
TRACE_OFFSET = 20
BLOCK_SIZE = 21

# Steps are stored with this added, and h with it taken off, so
# that viper reads them alike on 32 and 64 bits.
STEP_BIAS = 6000
_ROUNDING = 0x8000 - (STEP_BIAS << 16)

# A trace of one block: one h a sample, then these.
TRACE_POWER = 16
TRACE_SHIFT = 17
TRACE_SIZE = 18


def sweep(
    first: int, last: int, listed: Words, bands: Words, block: Words, trace: Words, sums: Words
) -> int:
    """Run the bands `listed[first:last]` until one needs another shift; return its position."""
    count = block[COUNT]
    shift = block[SHIFT]
    while first < last:
        band = listed[first]
        level = bands[band + LEVEL]
        size = level if level > 0 else 0 - level
        if size < block[LEAST] or size >= block[MOST]:
            break
        keep = bands[band + KEEP]
        out = bands[band + TRACE] + block[TRACE_OFFSET]
        h = (level + (1 << shift >> 1) >> shift) - STEP_BIAS
        power = 0
        for i in range(count):
            h += block[i]
            power += h * h
            trace[out + i] = h
            h = h * keep + _ROUNDING >> 16
        trace[out + TRACE_POWER] = power
        trace[out + TRACE_SHIFT] = shift
        bands[band + LEVEL] = h + STEP_BIAS << shift
        wide.add(sums, band >> 1, power >> 1, 2 * shift + 1)
        first += 1
    return first
