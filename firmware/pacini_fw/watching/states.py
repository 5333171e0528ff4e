"""Healthy states that a board learned: each is a centre, with a spread in every feature."""

from array import array

from ..arrays import Shorts, Words, shorts, words
from ..classify.codec import Codec
from ..kernels import feature_layout, nearest, spreads, wide_sums

# A window is in a state while it is within this many spreads, as an RMS over the features. A change
# of level alone would be lost among those, so the levels have a limit of their own too.
_LIMIT = 2
_LEVEL_LIMIT = 7
_MOST_SPREAD = 32767


class HealthyState:
    """One way of running. Both arrays are laid out as a window's features."""

    def __init__(self, label: str, centre: Words, spread: Words) -> None:
        self.label, self.centre, self.spread = label, centre, spread


class States:
    """The search among `known` states, by the features that `codec` stores.

    `levels` has the places of those that add up to each channel's level.
    """

    def __init__(self, codec: Codec, features: int, levels: Shorts) -> None:
        self._codec, self._features, self._levels = codec, features, levels
        self._inputs = codec.inputs
        self._radius = len(codec.inputs) * (_LIMIT << spreads.STEP_BITS) ** 2
        a_channel = self._radius * spreads.LEVEL_PARTS // len(levels)
        self._level_steps = wide_sums.exp2(wide_sums.log2(a_channel) >> 1) // _LEVEL_LIMIT
        self.known: list[HealthyState] = []
        self.label = ""

    def excess(self, features: Words) -> int:
        """How far a window lies past the nearest state's limit. `label` then names that state."""
        least = nearest.FAR + 1
        for state in self.known:
            distance = self._distance(features, state)
            if distance < least:
                least, self.label = distance, state.label
        return nearest.excess(least, self._radius)

    def encode(self, states: "list[HealthyState]") -> Shorts:
        """The states as they are stored: each one's centre as an example, and then its spreads."""
        size = len(self._inputs)
        values = shorts(2 * size * len(states))
        for number, state in enumerate(states):
            self._codec.encode(state.centre, values, 2 * number * size)
            for i, at in enumerate(self._inputs):
                values[(2 * number + 1) * size + i] = min(state.spread[at], _MOST_SPREAD)
        return values

    def add(self, label: str, stored: "bytes | Shorts") -> None:
        """Add the states that `encode` gave."""
        values, size = array("h", stored), len(self._inputs)
        for first in range(0, len(values), 2 * size):
            centre = array("i", [feature_layout.MISSING] * self._features)
            self._codec.decode(values, first, centre)
            spread = words(self._features)
            for i, at in enumerate(self._inputs):
                spread[at] = max(1, values[first + size + i])  # The kernel divides by it.
            self.known.append(HealthyState(label, centre, spread))

    def _distance(self, features: Words, state: HealthyState) -> int:
        inputs, centre, spread = self._inputs, state.centre, state.spread
        of_shape = spreads.distance(features, inputs, len(inputs), centre, spread)
        of_levels = spreads.level_distance(
            features, self._levels, len(self._levels), centre, spread, self._level_steps
        )
        return min(of_shape, nearest.FAR - of_levels) + of_levels
