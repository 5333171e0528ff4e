"""The inner loop of the band-pass bank."""

from ..arrays import Words
from . import bank_layout as layout
from . import wide_sums
from .bank_layout import RESONATOR_BITS, STEP_BIAS

COARSER = 4  # A band-pass band has this many fewer fraction bits than a CMB band: 8, not 12.
EXPONENT = 2 * COARSER + 1  # This exponent brings half of a block's power to a wide sum's units.
ROUNDING = 1 << RESONATOR_BITS - 1
PULL_ROUNDING = ROUNDING + (STEP_BIAS << RESONATOR_BITS)  # This also takes STEP_BIAS off a step.


def resonate(first: int, last: int, bank: Words, sums: Words) -> int:
    """Filter one block in the band-pass bands that `bank[first:last]` lists, and sum their powers.

    Stops at a band that needs another shift, and returns its position in the list.

    For each step dx, `e += dx - pull * b`, and then the output is `b = keep * b + gain * e`.
    Unlike a direct-form biquad, this two-pole filter stays precise far below the sample rate.
    """
    count = bank[layout.COUNT]
    shift = bank[layout.SHIFT]
    while first < last:
        band = bank[first]
        b = bank[band + layout.LEVEL]
        e = bank[band + layout.ERROR]
        size = b if b > 0 else 0 - b
        if e > size or 0 - e > size:
            size = e if e > 0 else 0 - e
        if size < bank[layout.LEAST] or size >= bank[layout.MOST]:
            break
        keep = bank[band + layout.KEEP]
        gain = bank[band + layout.GAIN]
        pull = bank[band + layout.PULL]
        b = b + bank[layout.HALF] >> shift
        e = e + bank[layout.HALF] >> shift
        power = 0
        # Most bands have no probe, so they get a loop that does not store each sample.
        if bank[band + layout.TRACE] == layout.UNREAD_TRACE:
            for i in range(count):
                e += bank[i] - (b * pull + PULL_ROUNDING >> RESONATOR_BITS)
                b = b * keep + e * gain + ROUNDING >> RESONATOR_BITS
                power += b * b
        else:
            out = bank[band + layout.TRACE] + bank[layout.TRACE_OFFSET]
            for i in range(count):
                e += bank[i] - (b * pull + PULL_ROUNDING >> RESONATOR_BITS)
                b = b * keep + e * gain + ROUNDING >> RESONATOR_BITS
                power += b * b
                bank[out + i] = b
            bank[out + layout.TRACE_POWER] = power
            bank[out + layout.TRACE_SHIFT] = shift + COARSER
        bank[band + layout.LEVEL] = b << shift
        bank[band + layout.ERROR] = e << shift
        wide_sums.add(sums, bank[band + layout.SLOT], power >> 1, 2 * shift + EXPONENT)
        first += 1
    return first
