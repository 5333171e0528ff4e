"""Distances from a state's centre, with each feature scaled by its spread in that state."""

from ..arrays import Shorts, Words
from .nearest import FAR

STEP_BITS = 4  # Gaps are measured in sixteenths of a spread.
_MOST_STEPS = 8191  # A gap is capped, so that adding its square cannot overflow.
# A channel's level is the sum of this many features: its first band's power, and then the ratios.
LEVEL_PARTS = 4


def _with_square(total: int, gap: int, spread: int) -> int:
    """The total plus the square of `gap` in spreads, up to FAR."""
    steps = (gap if gap > 0 else 0 - gap) // spread
    if steps > _MOST_STEPS:
        steps = _MOST_STEPS
    return FAR if total >= FAR - steps * steps else total + steps * steps


def distance(features: Words, inputs: Shorts, count: int, centre: Words, spreads: Words) -> int:
    """The squared distance from `centre` in spreads, over the features at `inputs`, up to FAR.

    `centre` and `spreads` have the same indices as `features`.
    """
    total = 0
    for i in range(count):
        at = inputs[i]
        gap = features[at] - centre[at]
        total = _with_square(total, gap << STEP_BITS, spreads[at])
    return total


def level_distance(
    features: Words, levels: Shorts, count: int, centre: Words, spreads: Words, steps: int
) -> int:
    """The squared distance from `centre` in the channels' levels, at `steps` a spread, up to FAR.

    `levels` has the places of `count` features, which are the parts of one level after another.
    """
    total = 0
    for first in range(0, count, LEVEL_PARTS):
        gap = spread = 0
        for i in range(first, first + LEVEL_PARTS):
            gap += features[levels[i]] - centre[levels[i]]
            spread += spreads[levels[i]]
        # The level's own spread is not stored. It is about that of the power or of all the ratios,
        # whichever is wider.
        own = spreads[levels[first]]
        total = _with_square(total, gap * steps, own if 2 * own > spread else spread - own)
    return total


def loudest(features: Words, levels: Shorts, count: int) -> int:
    """The highest of the channels' levels. `levels` is as for `level_distance`."""
    most = -FAR
    for first in range(0, count, LEVEL_PARTS):
        level = 0
        for i in range(first, first + LEVEL_PARTS):
            level += features[levels[i]]
        if level > most:
            most = level
    return most
