"""Whitening, and the search for the nearest stored examples."""

from ..arrays import Shorts, Words

# These limits keep every sum below 2^30. The host chooses its numbers to respect them.
MOST_INPUT = 16383
MOST_ROW_WEIGHT = 1 << 15  # the sum of a matrix row's magnitudes
MOST_COORDINATE = 2047
MOST_DIMENSIONS = 63
FAR = (1 << 30) - 1


def centre(features: Words, count: int, centres: Words, shifts: Words, out: Words) -> None:
    for i in range(count):
        value = features[i] - centres[i] >> shifts[i]
        if value > MOST_INPUT:
            value = MOST_INPUT
        elif value < -MOST_INPUT:
            value = -MOST_INPUT
        out[i] = value


def project(inputs: Words, count: int, matrix: Shorts, rows: int, shift: int, out: Words) -> None:
    for row in range(rows):
        at = row * count
        total = 0
        for i in range(count):
            total += matrix[at + i] * inputs[i]
        total >>= shift
        if total > MOST_COORDINATE:
            total = MOST_COORDINATE
        elif total < -MOST_COORDINATE:
            total = -MOST_COORDINATE
        out[row] = total


def search(
    point: Words,
    dimensions: int,
    examples: Shorts,
    classes: Shorts,
    count: int,
    voters: int,
    ranking: Words,
    closest: Words,
) -> None:
    """Find the `voters` nearest of `count` examples, and each class's nearest.

    `ranking` gets (squared distance, class) pairs, nearest first. `closest` must come in
    filled with FAR, and gets a squared distance for each class.
    """
    last = 2 * (voters - 1)
    for at in range(0, last + 1, 2):
        ranking[at] = FAR
    for example in range(count):
        label = classes[example]
        bound = ranking[last] if ranking[last] > closest[label] else closest[label]
        at = example * dimensions
        distance = 0
        for i in range(dimensions):
            gap = point[i] - examples[at + i]
            distance += gap * gap
            # The telling dimensions come first, so most examples are ruled out early.
            if distance >= bound:
                break
        if distance < closest[label]:
            closest[label] = distance
        if distance < ranking[last]:
            at = last
            while at > 0 and distance < ranking[at - 2]:
                ranking[at] = ranking[at - 2]
                ranking[at + 1] = ranking[at - 1]
                at -= 2
            ranking[at] = distance
            ranking[at + 1] = label
