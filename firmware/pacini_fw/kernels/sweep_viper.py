"""The loop of `sweep.py`, written by hand for viper. The constants repeat `bank_layout.py`.

Viper keeps only the first two arguments in registers, so this code reuses `h` and `power` for
whichever values are busiest. Viper also compiles an expression just as it is written, and spills to
the stack when an operator has two operands in memory, or the same register twice. The order of the
operands and the uses of `:=` avoid that. Testing an integer costs half as much as a comparison.

The host unrolls the sample loop for a whole block, and works out each `step` once for all bands.
The module also compiles on a board, so it avoids what MicroPython 1.23 to 1.28 miscompile: unary
minus on a variable, and an argument used as an index.
"""

import micropython
from micropython import const

KERNEL = "viper"

_COUNT = const(16)
_SHIFT = const(17)
_LEAST = const(18)
_MOST = const(19)
_TRACE_OFFSET = const(20)
_HALF = const(21)
_TRACE_POWER = const(16)
_TRACE_SHIFT = const(17)
_KEEP = const(0)
_LEVEL = const(1)
_TRACE = const(2)
_SLOT = const(3)
_STEP_BIAS = const(6000)
_FULL_BITS = const(29)
_SIGN_BITS = const(-1 << 30)


@micropython.viper
def sweep(h: int, power: int, bank: ptr32, sums: ptr32) -> int:
    """Do what `sweep.sweep` does. Its `first` and `last` arrive in `h` and `power`."""
    entry = (h << 2) + int(bank)  # `entry` is the address of the current band's place in the list.
    end = (power << 2) + int(bank)
    count = bank[_COUNT]
    shift = bank[_SHIFT]
    largest = bank[_MOST] - 1
    leeway = uint(largest - bank[_LEAST])
    traces = (bank[_TRACE_OFFSET] << 2) + int(bank)
    first_step = (bank[0] - _STEP_BIAS << shift) + bank[_HALF]
    rounding = 0x8000 - (_STEP_BIAS << 16)
    h = entry
    while end - h:
        band = ptr32((ptr32(h)[0] << 2) + int(bank))
        h = band[_LEVEL]
        power = h
        if h >> 31:
            h |= _SIGN_BITS  # A 64-bit port loads a word without its sign.
            power = 0 - h
        if uint(largest - power) > leeway:  # One unsigned comparison checks both LEAST and MOST.
            break
        keep = band[_KEEP]
        out = ptr32((band[_TRACE] << 2) + traces)

        # Each step is added before the shift by 16, together with the rounding. The sum is the new
        # h with 16 fraction bits, which fits because |h| is under 2^13.
        power = (h := first_step + h >> shift) * h
        out[0] = h
        for i in range(1, count):
            step = (bank[i] << 16) + rounding
            power = (h := keep * h + step >> 16) * h + power
            out[i] = h
        band[_LEVEL] = keep * h + 0x8000 >> 16 << (h := shift)
        out[_TRACE_POWER] = power
        out[_TRACE_SHIFT] = h

        # The rest is `wide_sums.add` written out, because a call would cost as much as the block.
        # `h` becomes the shift that brings the power to the sum's exponent, and is at least 1.
        slot = ptr32((band[_SLOT] << 2) + int(sums))
        if (h := slot[1] - h - h) - 1 >> 4:  # The shift is outside the usual 1 to 16.
            if h < 1:
                slot[0] = slot[0] >> (1 - h) if h > -29 else 0
                slot[1] = slot[1] - h + 1
                h = 1
            elif h > 30:
                h = 30
        if (power := (power >> h) + slot[0]) >> _FULL_BITS:
            power >>= 1
            slot[1] = slot[1] + 1
        slot[0] = power
        h = entry + 4
        entry = h
    return entry - int(bank) >> 2
