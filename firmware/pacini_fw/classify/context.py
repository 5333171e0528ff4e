"""Recognising the context, or kind of background noise, by turning all bands on now and then."""

from ..arrays import Words, words
from ..kernels import measure
from .neighbours import neighbours_from
from .trained import Needs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ContextDetector:
    """Tells the context from each band's least power during a wake: a few windows with all on.

    That least power is the background noise, whatever is heard in front of it.
    """

    def __init__(self, tables: "dict[str, Any]") -> None:
        self.needs = Needs(tables["needs"])
        # These are the indices of the band powers among the features.
        self._bands = tables["needs"]["features"]
        self._windows: int = tables["windows"]
        self._rest: int = tables["rest"]  # This many windows pass between two wakes.
        self._contexts = neighbours_from(tables["contexts"])
        self._least = words(len(self._bands))
        self.reset()

    def reset(self) -> None:
        """Start a new wake."""
        self._seen = self._resting = 0

    @property
    def awake(self) -> bool:
        """Whether it is listening now, and so needs all its bands on."""
        return not self._resting

    def see(self, features: Words) -> int:
        """Take a window's features. Returns the context's number if that ends a wake, or -1."""
        bands, least = self._bands, self._least
        if self._resting:
            self._resting -= 1
        elif measure.all_present(features, bands, len(bands)):
            for i in range(len(bands)):
                if not self._seen or features[bands[i]] < least[i]:
                    least[i] = features[bands[i]]
            self._seen += 1
            if self._seen == self._windows:
                self._seen, self._resting = 0, self._rest
                return self._contexts.classify(spectral_shape(least))
        return -1


def spectral_shape(levels: Words) -> Words:
    """Subtract the levels' mean in place, which removes the microphone's gain. Returns them."""
    mean = sum(levels) // len(levels)
    for i in range(len(levels)):
        levels[i] -= mean
    return levels
