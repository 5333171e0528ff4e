"""The stored form of an example: a fixed set of features, so that other models can use it too."""

from ..arrays import Shorts, Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A lesson's `basis` starts with one of these, to say what its stored rows hold.
WINDOWS = 1  # A row is one window's default features.
STATES = 2  # A row is a healthy state's centre in those features, and then its spreads.
EVENTS = 3  # A row is one event's features.

_TOLERANCE = 0.03  # Examples still serve where the rate or the window differs by this share.


class Codec:
    """Turns a window's features into a stored example, and back.

    `basis` is [kind of row, window in ms, [rate in mHz, channels], ...].

    `inputs` are the stored features' indices in this model. A value is stored as its feature, less
    one of `offsets` and divided by one of `steps`. That fits 16 bits, and undoes the model's scale.
    """

    def __init__(self, basis: "list[Any]", inputs: Shorts, offsets: Words, steps: Shorts) -> None:
        self.basis = basis
        self.inputs = inputs
        self._offsets, self._steps = offsets, steps

    def encode(self, features: Words, values: Shorts, at: int) -> None:
        """Write a window's `features` as one example, from `values[at]` on."""
        for i in range(len(self.inputs)):
            value = (features[self.inputs[i]] - self._offsets[i]) // self._steps[i]
            values[at + i] = max(-32768, min(value, 32767))

    def decode(self, values: Shorts, at: int, features: Words) -> None:
        """Put the example that starts at `values[at]` in its places among `features`."""
        for i in range(len(self.inputs)):
            features[self.inputs[i]] = self._steps[i] * values[at + i] + self._offsets[i]


def alike(first: "list[Any]", second: "list[Any]") -> bool:
    """Whether examples stored under one basis can serve under the other."""
    return (
        len(first) == len(second)
        and first[0] == second[0]
        and _close(first[1], second[1])
        and all(_close(a[0], b[0]) and a[1] == b[1] for a, b in zip(first[2:], second[2:]))
    )


def _close(a: int, b: int) -> bool:
    return abs(a - b) <= _TOLERANCE * max(a, b)
