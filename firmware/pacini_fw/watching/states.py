"""Healthy states that a board learned: each is a centre, with a spread in every feature."""

from array import array

from ..arrays import Shorts, Words, shorts, words
from ..classify.codec import Codec
from ..kernels import feature_layout, nearest, spreads

_LIMIT = 2  # A window is in a state if it is within this many spreads, as an RMS over the features.
_MOST_SPREAD = 32767


class HealthyState:
    """One way of running. Both arrays are laid out as a window's features."""

    def __init__(self, label: str, centre: Words, spread: Words) -> None:
        self.label, self.centre, self.spread = label, centre, spread


class States:
    """The search among `known` states, by the features that `codec` stores."""

    def __init__(self, codec: Codec, features: int) -> None:
        self._codec, self._features = codec, features
        self._inputs = codec.inputs
        self._radius = len(codec.inputs) * (_LIMIT << spreads.STEP_BITS) ** 2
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
        inputs = self._inputs
        return spreads.distance(features, inputs, len(inputs), state.centre, state.spread)
