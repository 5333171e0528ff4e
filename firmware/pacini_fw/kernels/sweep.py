"""The inner loop of the CMB bands. `sweep_viper.py` has the same loop, written for viper."""

from ..arrays import Words
from . import bank_layout as layout
from . import wide_sums
from .bank_layout import KEEP_BITS, STEP_BIAS

KERNEL = "portable"

# Adding this constant rounds the product, and also takes STEP_BIAS off the next step in advance.
ROUNDING = (1 << KEEP_BITS - 1) - (STEP_BIAS << KEEP_BITS)


def sweep(first: int, last: int, bank: Words, sums: Words) -> int:
    """Filter one block in the bands that `bank[first:last]` lists, and add their powers to `sums`.

    Stops at a band that needs another shift, and returns its position in the list.

    The Eco-CMB paper smooths the samples x with `S += a(x - S)`. With h = x - S and keep = 1 - a,
    that is `h = keep * (h + dx)`, which needs one multiplication and ignores the sensor's offset.
    The loop sums and traces h + dx, because the multiplication would shrink it and lose bits. A
    feature's GAIN makes up for the missing factor.
    """
    count = bank[layout.COUNT]
    shift = bank[layout.SHIFT]
    while first < last:
        band = bank[first]
        level = bank[band + layout.LEVEL]
        size = level if level > 0 else 0 - level
        if size < bank[layout.LEAST] or size >= bank[layout.MOST]:
            break
        keep = bank[band + layout.KEEP]
        out = bank[band + layout.TRACE] + bank[layout.TRACE_OFFSET]
        h = (level + bank[layout.HALF] >> shift) - STEP_BIAS
        power = 0
        for i in range(count):
            h += bank[i]
            power += h * h
            bank[out + i] = h
            h = h * keep + ROUNDING >> KEEP_BITS
        bank[out + layout.TRACE_POWER] = power
        bank[out + layout.TRACE_SHIFT] = shift
        bank[band + layout.LEVEL] = h + STEP_BIAS << shift
        wide_sums.add(sums, bank[band + layout.SLOT], power >> 1, 2 * shift + 1)
        first += 1
    return first
