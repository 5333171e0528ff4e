"""Whitening, and the search for the nearest stored examples."""

from ..arrays import Shorts, Words

# These limits keep every sum below 2^30. The host chooses its numbers to respect them.
MOST_INPUT = 16383
MOST_ROW_WEIGHT = 1 << 15  # the sum of a matrix row's magnitudes
MOST_COORDINATE = 2047
FAR = 1 << 29  # the search gives up on an example at this distance

# The sizes of a search.
DIMENSIONS = 0
EXAMPLES = 1
CLASSES = 2
VOTERS = 3

# What it finds: the nearest distance; each class's; and then (distance, class) of each voter.
NEAREST = 0
CLOSEST = 1


def centre(
    features: Words,
    inputs: Shorts,
    count: int,
    centres: Words,
    shifts: Words,
    most: int,
    out: Words,
) -> None:
    for i in range(count):
        value = features[inputs[i]] - centres[i] >> shifts[i]
        out[i] = most if value > most else value if value + most > 0 else 0 - most


def dot(matrix: Shorts, at: int, inputs: Words, count: int) -> int:
    total = 0
    for i in range(count):
        total += matrix[at + i] * inputs[i]
    return total


def project(inputs: Words, count: int, matrix: Shorts, rows: int, shift: int, out: Words) -> None:
    for row in range(rows):
        total = dot(matrix, row * count, inputs, count) >> shift
        if total > MOST_COORDINATE:
            total = MOST_COORDINATE
        elif total < -MOST_COORDINATE:
            total = -MOST_COORDINATE
        out[row] = total


def keep(point: Words, dimensions: int, examples: Shorts, to: int) -> None:
    for i in range(dimensions):
        examples[to + i] = point[i]


def distance_to(examples: Shorts, at: int, point: Words, dimensions: int, bound: int) -> int:
    """Squared; or anything from `bound` up. Telling dimensions come first, so most end early."""
    total = 0
    i = 0
    while i < dimensions and total < bound:
        gap = examples[at + i] - point[i]
        total += gap * gap
        i += 1
    return total


def search(point: Words, examples: Shorts, classes: Shorts, sizes: Words, found: Words) -> int:
    """The class with most of the nearest examples; the nearer one where they tie."""
    ranking = CLOSEST + sizes[CLASSES]
    last = ranking + 2 * (sizes[VOTERS] - 1)
    for at in range(CLOSEST, last + 2):
        found[at] = FAR
    dimensions = sizes[DIMENSIONS]
    for example in range(sizes[EXAMPLES]):
        label = classes[example]
        bound = found[last] if found[last] > found[label + CLOSEST] else found[label + CLOSEST]
        gap = examples[example * dimensions] - point[0]
        if gap * gap >= bound:  # spares most examples the call
            continue
        distance = distance_to(examples, example * dimensions, point, dimensions, bound)
        if distance < found[label + CLOSEST]:
            found[label + CLOSEST] = distance
        if distance < found[last]:
            at = last
            while at > ranking and distance < found[at - 2]:
                found[at] = found[at - 2]
                found[at + 1] = found[at - 1]
                at -= 2
            found[at] = distance
            found[at + 1] = label
    found[NEAREST] = found[ranking]
    return elect(found, ranking, last, classes[0])


def elect(found: Words, ranking: int, last: int, best: int) -> int:
    most = 0
    for at in range(ranking, last + 1, 2):
        votes = 0
        for other in range(at, last + 1, 2):
            if found[other] < FAR and found[other + 1] == found[at + 1]:
                votes += 1
        if votes > most:
            best = found[at + 1]
            most = votes
    return best


def rival(found: Words, class_count: int, label: int) -> int:
    """After a search, the distance of the nearest example of any other class."""
    least = FAR
    for other in range(class_count):
        if other != label and found[other + CLOSEST] < least:
            least = found[other + CLOSEST]
    return least
