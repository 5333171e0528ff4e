"""Nearest neighbours among stored examples."""

from ..arrays import Shorts, Words, words
from ..kernels import nearest
from .whitening import Whitening

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Where classes lie far apart, a window is known while its squared distance is within this many
# sixteenths of the next class's. That is 0.43 of the distance itself.
_RIVAL_SIXTEENTHS = 3


def margin(own: int, rival: int) -> int:
    """The confidence in percent, from the distances to the own class and to the nearest other.

    It is 50 where they are equal, and 100 where the own class is far closer.
    """
    while (own | rival) >> 22:  # Larger distances would overflow a small integer below.
        own >>= 1
        rival >>= 1
    return (200 * rival // (own + rival) + 1) // 2 if own + rival else 50


class Neighbours:
    """Finds the nearest of some whitened `examples`, each of which has one of `classes`.

    Distances are squared. A window is known within `radius` of an example. If every other class is
    much further away, it is known as far out as `reach`.
    """

    def __init__(
        self, whitening: Whitening, examples: Shorts, classes: Shorts, radius: int, reach: int
    ) -> None:
        self.whitening = whitening
        self.count = len(classes)
        self.radius, self.reach = radius, reach
        self._examples, self._classes = examples, classes
        self._found = words(2)
        self.percent = self.distance = self._best = 0

    def classify(self, features: Words) -> int:
        """The class of the nearest example. `percent` is then its margin over all others."""
        best = self.search(self.whitening.apply(features))
        self.percent = margin(self.distance, self._found[nearest.RIVAL])
        return best

    def search(self, point: Words) -> int:
        """The class of the example nearest to a whitened point. `distance` is then how far."""
        self._best = nearest.search(
            point, self.whitening.dimensions, self._examples, self._classes, self.count, self._found
        )
        self.distance = self._found[nearest.NEAREST]
        return self._best

    def excess(self) -> int:
        """After a search, how far the window lies past the limit of what is known."""
        limit = max(self.radius, self.room_before(self._found[nearest.RIVAL]))
        return nearest.excess(self.distance, limit)

    def room_before(self, rival: int) -> int:
        """How far a class extends, where the next class is at the distance `rival`."""
        return min(self.reach, (rival >> 4) * _RIVAL_SIXTEENTHS)

    def rival_of(self, label: int) -> int:
        """After a search, the distance of the nearest example of any other class."""
        return self._found[nearest.RIVAL if label == self._best else nearest.NEAREST]


def neighbours_from(tables: "dict[str, Any]") -> Neighbours:
    """Build the search from its entry in a model's tables, as the host generates them."""
    tables = dict(tables)
    return Neighbours(Whitening(**tables.pop("whitening")), **tables)
