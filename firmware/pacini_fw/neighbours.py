"""Nearest neighbours among stored examples."""

from array import array

from .arrays import Shorts, Words, words
from .kernels import nearest
from .whitening import Whitening


def margin(own: int, rival: int) -> int:
    """In percent: 50 for a window as close to another class, and 100 for one far closer."""
    while (own | rival) >> 22:
        own >>= 1
        rival >>= 1
    return (200 * rival // (own + rival) + 1) // 2 if own + rival else 50


class Neighbours:
    """Distances are squared. Beyond `radius` of every example, a window is unknown."""

    def __init__(
        self,
        whitening: Whitening,
        examples: Shorts,
        classes: Shorts,
        voters: int,
        radius: int,
    ) -> None:
        self.whitening = whitening
        self.count = len(classes)
        self.radius = radius
        self._examples = examples
        self._classes = classes
        self._sizes = array("i", (whitening.dimensions, self.count, voters))
        self._found = words(nearest.RANKING + 2 * voters)
        self.percent = self.distance = 0

    def classify(self, features: Words) -> int:
        """The class with most of the nearest examples; the nearer one where they tie."""
        best = self.search(self.whitening.apply(features))
        self.percent = margin(self._found[nearest.WINNER], self.rival_of(best))
        return best

    def search(self, point: Words) -> int:
        """The same for a whitened point. `distance` is then that of the nearest example."""
        best = nearest.search(point, self._examples, self._classes, self._sizes, self._found)
        self.distance = self._found[nearest.NEAREST]
        return best

    def rival_of(self, label: int) -> int:
        """After a search, the distance of the nearest example of any other class."""
        own = label == self._found[nearest.NEAREST_CLASS]
        return self._found[nearest.SECOND if own else nearest.NEAREST]
