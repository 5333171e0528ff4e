"""Whitening, and the search for the nearest stored examples and the nearest box of levels."""

from ..arrays import Shorts, Words
from . import wide_sums

# These limits keep every sum below 2^30. The host chooses its numbers to respect them.
MOST_INPUT = 16383
MOST_ROW_WEIGHT = 1 << 15  # The magnitudes in a row of the matrix add up to at most this.
MOST_COORDINATE = 2047
FAR = 1 << 29  # The search ignores an example at this squared distance or more.
LEVEL_SHIFT = 4  # Levels are shifted right by this much, so that a box's bounds fit 16 bits.
MOST_EXCESS = 20 * wide_sums.OCTAVE  # A window that resembles nothing gets this `excess`.

# `search` writes two squared distances to `found`, at these indices.
NEAREST = 0
RIVAL = 1  # The rival is the nearest example of any class but the winner's.


def centre(
    features: Words,
    inputs: Shorts,
    count: int,
    centres: Words,
    shifts: Words,
    most: int,
    out: Words,
) -> None:
    """Fill `out` with the features at `inputs`, less `centres`, shifted and clipped to `most`."""
    for i in range(count):
        value = features[inputs[i]] - centres[i] >> shifts[i]
        out[i] = most if value > most else value if value + most > 0 else 0 - most


def dot(matrix: Shorts, at: int, inputs: Words, count: int) -> int:
    """The sum of the products of `count` inputs with the row that starts at `matrix[at]`."""
    total = 0
    for i in range(count):
        total += matrix[at + i] * inputs[i]
    return total


def project(inputs: Words, count: int, matrix: Shorts, rows: int, shift: int, out: Words) -> None:
    """Fill `out` with the first `rows` of `matrix @ inputs >> shift`, clipped to fit."""
    for row in range(rows):
        total = dot(matrix, row * count, inputs, count) >> shift
        if total > MOST_COORDINATE:
            total = MOST_COORDINATE
        elif total < -MOST_COORDINATE:
            total = -MOST_COORDINATE
        out[row] = total


def write_example(point: Words, dimensions: int, examples: Shorts, to: int) -> None:
    """Write a whitened point as the example that starts at `examples[to]`."""
    for i in range(dimensions):
        examples[to + i] = point[i]


def distance_to(examples: Shorts, at: int, point: Words, dimensions: int, bound: int) -> int:
    """The squared distance from `point` to the example at `examples[at]`, if under `bound`.

    The sum stops as soon as it reaches `bound`. Whitening puts the dimensions that best separate
    the classes first, so that happens early for most examples.
    """
    total = 0
    i = 0
    while i < dimensions and total < bound:
        gap = examples[at + i] - point[i]
        total += gap * gap
        i += 1
    return total


def search(
    point: Words, dimensions: int, examples: Shorts, classes: Shorts, count: int, found: Words
) -> int:
    """The class of the nearest of `count` examples. Sets NEAREST and RIVAL in `found`."""
    best = classes[0]
    least = rival = FAR
    at = 0
    for example in range(count):
        gap = examples[at] - point[0]
        if gap * gap < rival:  # The first dimension rules out most examples without a call.
            distance = distance_to(examples, at, point, dimensions, rival)
            if distance < least:
                rival = rival if classes[example] == best else least
                least = distance
                best = classes[example]
            elif distance < rival and classes[example] != best:
                rival = distance
        at += dimensions
    found[NEAREST] = least
    found[RIVAL] = rival
    return best


def excess(distance: int, radius: int) -> int:
    """The logarithm of `distance / radius`, rounded so that it is positive exactly above 1."""
    log = wide_sums.log2(distance)
    log -= wide_sums.log2(radius)
    if distance > radius:
        return log if log > 0 else 1
    return log if log < 0 else 0


def outside(
    features: Words, levels: Shorts, count: int, boxes: Shorts, size: int, gain: int
) -> int:
    """How far the features at `levels` lie outside the nearest box, or zero or less inside one.

    A box is a low and a high bound for each level, and `boxes` has `size` bounds in all. To allow
    for a louder or quieter signal, all levels may first move up or down together by up to `gain`.
    """
    least = FAR
    at = 0
    while at < size:
        over = under = -FAR
        for i in range(count):
            level = features[levels[i]] >> LEVEL_SHIFT
            if boxes[at] - level > under:
                under = boxes[at] - level
            if level - boxes[at + 1] > over:
                over = level - boxes[at + 1]
            at += 2
        # The best move leaves the levels equally far over and under the box, if `gain` allows it.
        gap = over + under + 1 >> 1
        if over - gain > gap:
            gap = over - gain
        if under - gain > gap:
            gap = under - gain
        if gap < least:
            least = gap
    return least
