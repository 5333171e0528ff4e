"""The viper twin of `sweep.py`, which explains the arithmetic and the layouts.

It compiles on a board as well as with mpy-cross, so it avoids what MicroPython 1.23 to 1.28
miscompile: unary minus, and an argument used as an index.
"""

import micropython
from micropython import const

_KEEP = const(0)
_LEVEL = const(1)
_TRACE = const(2)
_COUNT = const(16)
_SHIFT = const(17)
_LEAST = const(18)
_MOST = const(19)
_TRACE_OFFSET = const(20)
_STEP_BIAS = const(6000)
_ROUNDING = const(0x8000 - (_STEP_BIAS << 16))
_TRACE_POWER = const(16)
_TRACE_SHIFT = const(17)
_FULL = const(1 << 29)


@micropython.viper
def sweep(
    h: int, power: int, listed: ptr32, bands: ptr32, block: ptr32, trace: ptr32, sums: ptr32
) -> int:
    # Only the first two arguments live in registers: they bring the range of bands in,
    # and then serve the sample loop.
    first = h
    last = power
    count = block[_COUNT]
    shift = block[_SHIFT]
    sign = 1
    sign <<= 31  # a 64-bit port loads words unsigned
    while first < last:
        band = listed[first]
        h = (bands[band + _LEVEL] ^ sign) - sign
        power = h if h > 0 else 0 - h
        if power < block[_LEAST] or power >= block[_MOST]:
            break
        keep = bands[band + _KEEP]
        out = ptr32(int(trace) + (bands[band + _TRACE] + block[_TRACE_OFFSET] << 2))
        h = (h + (1 << shift >> 1) >> shift) - _STEP_BIAS
        power = 0
        i = 0
        while i < count:
            h += block[i]
            power += h * h
            out[i] = h
            h = h * keep + _ROUNDING >> 16
            i += 1
        out[_TRACE_POWER] = power
        out[_TRACE_SHIFT] = shift
        bands[band + _LEVEL] = h + _STEP_BIAS << shift

        # wide.add, in line: a call would cost as much as the block.
        slot = ptr32(int(sums) + (band << 1))
        h = slot[0]
        power >>= 1
        gap = 2 * shift + 1 - slot[1]
        if gap > 0:
            h = h >> gap if gap < 30 else 0
            slot[1] += gap
        else:
            power = power >> (0 - gap) if gap > -30 else 0
        h += power
        if h >= _FULL:
            h >>= 1
            slot[1] += 1
        slot[0] = h
        first += 1
    return first
