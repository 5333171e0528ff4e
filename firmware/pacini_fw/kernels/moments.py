"""Mean and variance of the raw samples, pooled group by group (Chan, Golub and LeVeque).

The usual sum of squares less the square of the sum would lose a faint signal under a large offset.
A channel's moments are four words: a wide sum of squared deviations, then MEAN and WEIGHT.
"""

from ..arrays import Words
from . import blocks, wide_sums
from .bank_layout import BLOCK

MEAN = 2  # The mean has MEAN_BITS fraction bits.
WEIGHT = 3  # The mean covers this many samples (in a hop's sums) or hops (in a window's).
SIZE = 4
MEAN_BITS = 8


def pool(sums: Words, slot: int, mean: int, weight: int, frames: int) -> None:
    """Merge the `mean` of a group of `frames` samples into the moments at `slot`.

    The caller adds the squared deviations within the group. This adds those between the two means.
    """
    total = sums[slot + WEIGHT] + weight
    gap = mean - sums[slot + MEAN]
    move = (gap * weight + (total >> 1)) // total
    sums[slot + MEAN] += move
    sums[slot + WEIGHT] = total
    # The term frames * gap * (gap - move) could overflow, so it is multiplied as logarithms.
    if gap != move:
        log = wide_sums.log2(frames)
        log += wide_sums.log2(gap if gap > 0 else 0 - gap)
        log += wide_sums.log2(gap - move if gap > move else move - gap)
        mantissa = wide_sums.exp2((log & wide_sums.OCTAVE - 1) + 24 * wide_sums.OCTAVE)
        wide_sums.add(
            sums, slot, mantissa, (log >> wide_sums.LOG_BITS) - 24 + wide_sums.POINT - 2 * MEAN_BITS
        )


def run(stage: Words, row: int, frames: int, sums: Words, slot: int) -> None:
    """Add a batch of one channel's samples, from its `row` of the stage, to its moments."""
    first = row + 1
    while frames:
        count = frames if frames < BLOCK else BLOCK
        total = 0
        for at in range(first, first + count):
            total += stage[at]
        mean = (total << MEAN_BITS) // count
        span = blocks.span(stage, first, first + count) << MEAN_BITS
        shift = 0
        while span >> shift >= 1 << 12:
            shift += 1
        squares = 0
        for at in range(first, first + count):
            deviation = (stage[at] << MEAN_BITS) - mean + (1 << shift >> 1) >> shift
            squares += deviation * deviation
        wide_sums.add(sums, slot, squares, 2 * shift + wide_sums.POINT - 2 * MEAN_BITS)
        pool(sums, slot, mean, count, count)
        first += count
        frames -= count
