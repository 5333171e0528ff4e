"""Floating-point sums held in two integers, and fixed-point base-2 logarithms.

A wide sum takes two words from a `slot` of an array: a 29-bit mantissa and an exponent. Its value
is mantissa * 2^(exponent - POINT), and is never negative. Logarithms count 1/1024 of an octave.
"""

from ..arrays import Words

SIZE = 2
FULL = 1 << 29
POINT = 24
LOG_BITS = 10
OCTAVE = 1 << LOG_BITS


def add(sums: Words, slot: int, mantissa: int, exponent: int) -> None:
    """Add `mantissa * 2^exponent`, where the mantissa is below FULL."""
    total = sums[slot]
    gap = exponent - sums[slot + 1]
    if gap > 0:
        total = total >> gap if gap < 30 else 0
    else:
        mantissa = mantissa >> (0 - gap) if gap > -30 else 0
        exponent -= gap
    total += mantissa
    if total >= FULL:
        total >>= 1
        exponent += 1
    sums[slot] = total
    sums[slot + 1] = exponent


def fade(sums: Words, slot: int, parts: int) -> None:
    """Reduce a wide sum by 1 / `parts` of itself."""
    total = sums[slot]
    total -= total // parts
    # The exponent falls with the sum, or quiet terms would lose their precision after a loud spell.
    while sums[slot + 1] > 0 and total < FULL // 2:
        total <<= 1
        sums[slot + 1] -= 1
    sums[slot] = total


def log2(value: int) -> int:
    """The logarithm of a positive value, to within 1/1024 octave. Zero counts as one."""
    octaves = 14
    value += 1 if value == 0 else 0
    while value >= 1 << 19:
        value >>= 4
        octaves += 4
    while value >= 1 << 15:
        value >>= 1
        octaves += 1
    while value < 1 << 14:
        value <<= 1
        octaves -= 1
    # log2(1 + f) = f + f(1 - f)(0.4381 - 0.2367 f + 0.0803 f^2), with 14 fraction bits.
    f = value - (1 << 14)
    bow = 7178 - (f * (3878 - (f * 1316 >> 14)) >> 14)
    f += (f * ((1 << 14) - f) >> 14) * bow >> 14
    return (octaves << LOG_BITS) + (f + 8 >> 4)


def exp2(log: int) -> int:
    """The inverse of `log2`, for logarithms below 29 octaves."""
    # 2^f = 1 + f - f(1 - f)(0.3043 + 0.0783 f), with 14 fraction bits.
    f = (log & OCTAVE - 1) << 4
    value = (1 << 14) + f - ((f * ((1 << 14) - f) >> 14) * (4986 + (f * 1283 >> 14)) >> 14)
    up = (log >> LOG_BITS) - 14
    return value << up if up >= 0 else value >> (0 - up) if up > -30 else 0


def log_mean(sums: Words, slot: int, log_count: int, floor: int) -> int:
    """The logarithm of a wide sum divided by its count of terms, but no less than `floor`."""
    log = log2(sums[slot])
    log += (sums[slot + 1] - POINT) * OCTAVE - log_count
    return log if log > floor else floor
