"""A small FFT in 16 bits, and the strongest line in it.

`work` has the real parts of `points` values, and then their imaginary parts. `cosines` has one turn
in as many steps, where 2^BITS is one.
"""

from ..arrays import Shorts

BITS = 14
MOST = (1 << BITS) - 8  # Values may be this large, which leaves room for rounding errors.
BIN_BITS = 8  # A line's place has this many fraction bits.


def load(ring: Shorts, at: int, oldest: int, points: int, work: Shorts) -> None:
    """Copy the ring that starts at `ring[at]` to the second half of `work`, oldest value first."""
    for i in range(points):
        work[points + i] = ring[at + (oldest + i & points - 1)]


def taper(work: Shorts, points: int, cosines: Shorts, mean: int, shift: int) -> None:
    """Centre the loaded values, scale them by 2^`shift` and apply Hann's window.

    They go to the real parts, in the bit-reversed order that `transform` needs.
    """
    to = 0
    for i in range(points):
        value = work[points + i] - mean
        value = value << shift if shift > 0 else value >> 0 - shift
        value = MOST if value > MOST else value if value + MOST > 0 else 0 - MOST
        work[to] = value * ((1 << BITS) - cosines[i]) >> BITS + 1
        work[points + i] = 0
        bit = points >> 1
        while to & bit:
            to -= bit
            bit >>= 1
        to += bit


def transform(work: Shorts, points: int, cosines: Shorts) -> None:
    """Replace the values with their spectrum. Each pass halves them, so none can overflow."""
    half = 1
    step = points >> 1
    while step:
        for k in range(half):
            cosine = cosines[k * step]
            sine = cosines[k * step + 3 * (points >> 2) & points - 1]
            a = k
            while a < points:
                b = a + half
                real = work[b] * cosine + work[points + b] * sine >> BITS
                imaginary = work[points + b] * cosine - work[b] * sine >> BITS
                work[b] = work[a] - real >> 1
                work[a] = work[a] + real >> 1
                work[points + b] = work[points + a] - imaginary >> 1
                work[points + a] = work[points + a] + imaginary >> 1
                a = b + half
        half <<= 1
        step >>= 1


def power(work: Shorts, points: int, at: int) -> int:
    """The power in one bin."""
    return work[at] * work[at] + work[points + at] * work[points + at]


def line_power(work: Shorts, points: int, at: int) -> int:
    """The power in a bin and its two neighbours, over which the window spreads a line."""
    total = power(work, points, at - 1)
    total += power(work, points, at)
    return total + power(work, points, at + 1)


def strongest(work: Shorts, points: int, first: int, end: int) -> int:
    """The bin from `first` up to `end` that has the strongest line."""
    best = first
    most = 0
    for at in range(first, end):
        found = line_power(work, points, at)
        if found > most:
            best = at
            most = found
    return best


def place_of(work: Shorts, points: int, at: int) -> int:
    """Where the line around that bin lies, by the centre of its power."""
    lean = power(work, points, at + 1)
    lean -= power(work, points, at - 1)
    total = line_power(work, points, at)
    while total >> 2 * BIN_BITS:
        lean >>= 1
        total >>= 1
    return (at << BIN_BITS) + (lean << BIN_BITS) // (total + 1)
