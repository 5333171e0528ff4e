"""Taught examples as a classifier that may overrule the trained one."""

from array import array

from ..arrays import Words, shorts, words
from ..kernels import nearest
from ..neighbours import Neighbours, margin
from .basis import Basis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# With no model, the squared radius is this many times the usual between examples of one class.
_REACH = 3


class Taught:
    """`reference` holds the trained classes, if any, in the space of the basis."""

    def __init__(self, basis: Basis, reference: Neighbours) -> None:
        self.basis = basis
        self.reference = reference
        self.count = self.percent = self.distance = 0
        self.radius = reference.radius

    def learn(self, lessons: "Iterable[tuple[int, bytes]]", count: int) -> None:
        """Replace all examples with the `count` of `lessons`: (class, stored values)."""
        self.count = 0
        self._examples = None  # frees the old ones first
        whitening, size = self.reference.whitening, len(self.basis.inputs)
        features, dimensions = words(max(self.basis.inputs) + 1), whitening.dimensions
        points, classes = shorts(count * dimensions), shorts(count)
        latest: dict[int, int] = {}  # where each class's last point starts
        example, gaps = 0, []
        for label, stored in lessons:
            values = array("h", stored)
            for at in range(0, len(values), size):
                self.basis.decode(values, at, features)
                point, to = whitening.apply(features), example * dimensions
                nearest.keep(point, dimensions, points, to)
                classes[example] = label
                if label in latest:
                    gaps.append(
                        nearest.distance_to(points, latest[label], point, dimensions, nearest.FAR)
                    )
                latest[label] = to
                example += 1
        self.radius = self.reference.radius
        if gaps and not self.reference.count:
            self.radius = max(_REACH * sorted(gaps)[len(gaps) // 2], self.radius >> 4)
        self._examples = Neighbours(whitening, points, classes, 1, self.radius)
        self.count = count

    def nearest(self, features: Words) -> int:
        """The class of the nearest taught example, or -1 if a trained one is nearer."""
        examples, reference = self._examples, self.reference
        assert examples
        point = reference.whitening.apply(features)
        best = examples.search(point)
        self.distance, rival = examples.distance, examples.rival_of(best)
        trained = nearest.FAR
        if reference.count:
            reference.search(point)
            trained, rival = reference.distance, min(rival, reference.rival_of(best))
        self.percent = margin(self.distance, rival)
        return best if self.distance < trained else -1
