"""The distance from a state's centre, with each feature scaled by its spread in that state."""

from ..arrays import Shorts, Words
from .nearest import FAR

STEP_BITS = 4  # Gaps are measured in sixteenths of a spread.
_MOST_STEPS = 8191  # A gap is capped, so that adding its square cannot overflow.


def distance(features: Words, inputs: Shorts, count: int, centre: Words, spreads: Words) -> int:
    """The squared distance from `centre` in spreads, over the features at `inputs`, up to FAR.

    `centre` and `spreads` have the same indices as `features`.
    """
    total = 0
    for i in range(count):
        at = inputs[i]
        gap = features[at] - centre[at]
        if gap < 0:
            gap = 0 - gap
        gap = (gap << STEP_BITS) // spreads[at]
        if gap > _MOST_STEPS:
            gap = _MOST_STEPS
        total += gap * gap
        if total >= FAR:
            return FAR
    return total
