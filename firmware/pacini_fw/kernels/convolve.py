"""A network of convolutions along time, in integers. `network_layout` describes its arrays."""

from ..arrays import Shorts, Words
from . import network_layout as layout
from .network_layout import (
    END,
    GROUP,
    LAYER_SIZE,
    MOST_VALUE,
    NEXT,
    QUEUE,
    SHIFT,
    SUMS,
    WEIGHT_BITS,
    WEIGHT_MASK,
    WIDTH,
)


def advance(rows: Shorts, count: int, size: int, net: Words, weights: Words) -> None:
    """Take the `count` rows that make one output, each of `size` values, and renew the verdict."""
    # The very first row gives an output at once, so the rows before the last are skipped.
    first = count - 1 if net[layout.IS_FRESH] else 0
    for row in range(first, count):
        layer = net[layout.LAYERS]
        read_row(rows, row * size, net, net[layer + NEXT])
        while is_full(layer, net) and layer < net[layout.POOL] + 2 * LAYER_SIZE:
            if layer == net[layout.POOL]:
                pool(layer, net)
            else:
                convolve(layer, net, weights)
            drop(layer, net)
            layer += LAYER_SIZE
        net[layout.IS_FRESH] = 0
    judge(net[layout.POOL] + LAYER_SIZE, net)


def read_row(rows: Shorts, at: int, net: Words, to: int) -> None:
    """Write the inputs for the row at `rows[at]`, from `net[to]` on."""
    end = net[layout.LAYERS]
    for record in range(layout.INPUTS, end, layout.INPUT_SIZE):
        value = rows[at + net[record + layout.COLUMN]]
        if net[record + layout.IS_STEP]:
            before = value if net[layout.IS_FRESH] else net[record + layout.BEFORE]
            net[record + layout.BEFORE] = value
            value -= before
        value = value - net[record + layout.LEAST] << layout.INPUT_BITS >> net[record + SHIFT]
        net[to] = MOST_VALUE if value > MOST_VALUE else value if value > 0 else 0
        to += 1


def is_full(layer: int, net: Words) -> int:
    """Count the row that a layer was just given. Returns 1 if its queue is now full, or else 0."""
    at = net[layer + NEXT] + net[layer + WIDTH]
    while net[layout.IS_FRESH] and at < net[layer + END]:
        net[at] = net[at - net[layer + WIDTH]]
        at += 1
    net[layer + NEXT] = at
    return 1 if at == net[layer + END] else 0


def drop(layer: int, net: Words) -> None:
    """Drop the oldest rows of a full queue."""
    stride = net[layer + layout.STRIDE]
    end = net[layer + END] - stride
    for at in range(net[layer + QUEUE], end):
        net[at] = net[at + stride]
    net[layer + NEXT] = end


def list_values(at: int, end: int, net: Words) -> int:
    """List where `net[at:end]` is not zero, from LISTED on, and return the sum of those values.

    A rectifier makes over half of all values zero, and those need no multiplying.
    """
    to = net[layout.LISTED]
    total = 0
    while at < end:
        if net[at]:
            total += net[at]
            net[to] = at
            to += 1
        at += 1
    net[layout.LISTED_END] = to
    return total


def products(listed: int, end: int, start: int, net: Words, weights: Words) -> None:
    """Put a GROUP's sums of products in SUMS. `net[at]` has its weights at `start + at`."""
    first = second = third = fourth = 0
    while listed < end:
        word = net[listed]  # It holds the value's place first, since viper has only two registers.
        value = net[word]
        word = weights[start + word]
        first += (word & WEIGHT_MASK) * value
        second += (word >> WEIGHT_BITS & WEIGHT_MASK) * value
        third += (word >> 2 * WEIGHT_BITS & WEIGHT_MASK) * value
        fourth += (word >> 3 * WEIGHT_BITS) * value
        listed += 1
    net[SUMS] = first
    net[SUMS + 1] = second
    net[SUMS + 2] = third
    net[SUMS + 3] = fourth


def convolve(layer: int, net: Words, weights: Words) -> None:
    """Hand the next layer the row that a layer makes of its full queue."""
    queue = net[layer + QUEUE]
    raised = list_values(queue, net[layer + END], net) * layout.WEIGHT_BIAS
    to = net[layer + LAYER_SIZE + NEXT]
    end = to + net[layer + LAYER_SIZE + WIDTH]
    at = net[layer + layout.WEIGHTS]
    shift = net[layer + SHIFT]
    lowest = net[layer + layout.LOWEST]
    while to < end:
        products(net[layout.LISTED], net[layout.LISTED_END], at + GROUP - queue, net, weights)
        for output in range(SUMS, SUMS + GROUP):
            value = net[output] - raised + weights[at] >> shift
            net[to] = MOST_VALUE if value > MOST_VALUE else value if value > lowest else lowest
            to += 1
            at += 1
        at += net[layer + END] - queue


def pool(layer: int, net: Words) -> None:
    """Hand the next layer the highest value in each column of a full queue, and then the means."""
    width = net[layer + WIDTH]
    end = net[layer + END]
    count = (end - net[layer + QUEUE]) // width
    to = net[layer + LAYER_SIZE + NEXT]
    for column in range(width):
        at = net[layer + QUEUE] + column
        highest = total = 0
        while at < end:
            value = net[at]
            total += value
            if value > highest:
                highest = value
            at += width
        net[to + column] = highest
        net[to + width + column] = total // count


def judge(layer: int, net: Words) -> None:
    """Renew the verdict from the scores, which that last layer has just handed on."""
    scores = net[layer + LAYER_SIZE + QUEUE]
    net[layer + LAYER_SIZE + NEXT] = scores
    other = net[layout.OTHER]
    best = 1 if other == 0 else 0
    for label in range(net[layout.CLASSES]):
        if label != other and net[scores + label] > net[scores + best]:
            best = label
    margin = 2 * MOST_VALUE
    for label in range(net[layout.CLASSES]):
        lead = net[scores + best] - net[scores + label]
        if other >= 0 and label != other:
            lead *= layout.RIVAL_LEAD
        if label != best and lead < margin:
            margin = lead
    net[layout.BEST] = best
    net[layout.MARGIN] = margin
    # The scores lie just after the pooled values.
    for at in range(net[layer + QUEUE], scores + net[layout.CLASSES]):
        net[layout.DIGEST] = net[layout.DIGEST] * 31 + net[at] & 0xFFFFFF
