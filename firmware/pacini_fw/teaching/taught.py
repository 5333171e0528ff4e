"""Taught examples as a classifier that may overrule the trained one."""

from array import array

from ..arrays import Shorts, Words, shorts, words
from ..kernels import nearest
from ..neighbours import Neighbours, margin
from .basis import Basis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# With no model, the squared radius is this many times the usual between examples of one class.
_REACH = 3
_PAGE = 24  # examples in one array: a heap that has been in use may have no room for them all


class Taught:
    """`reference` holds the trained classes, if any, in the space of the basis."""

    def __init__(self, basis: Basis, reference: Neighbours) -> None:
        self.basis = basis
        self.reference = reference
        self.count = self.percent = self.distance = 0
        self.radius = reference.radius
        self._pages: list[Neighbours] = []

    def learn(self, lessons: "Iterable[tuple[int, bytes]]", count: int) -> None:
        """Replace all examples with the `count` of `lessons`: (class, stored values)."""
        self.count, self._pages = 0, []  # frees the old ones first
        whitening, size = self.reference.whitening, self.reference.whitening.dimensions
        latest: dict[int, tuple[Shorts, int]] = {}  # where each class's last point lies
        gaps = []
        for number, (label, point) in enumerate(self._points(lessons)):
            place = number % _PAGE
            if not place:
                room = min(_PAGE, count - number)
                points, classes = shorts(room * size), shorts(room)
                self._pages.append(Neighbours(whitening, points, classes, 1, 0))
            nearest.keep(point, size, points, place * size)
            classes[place] = label
            if label in latest:
                page, at = latest[label]
                gaps.append(nearest.distance_to(page, at, point, size, nearest.FAR))
            latest[label] = points, place * size
        self.radius = self.reference.radius
        if gaps and not self.reference.count:
            self.radius = max(_REACH * sorted(gaps)[len(gaps) // 2], self.radius >> 4)
        self.count = count

    def nearest(self, features: Words) -> int:
        """The class of the nearest taught example, or -1 if a trained one is nearer."""
        reference = self.reference
        point = reference.whitening.apply(features)
        best, self.distance = -1, nearest.FAR
        for page in self._pages:
            label = page.search(point)
            if page.distance < self.distance:
                best, self.distance = label, page.distance
        rival = trained = nearest.FAR
        if reference.count:
            reference.search(point)
            trained, rival = reference.distance, reference.rival_of(best)
        for page in self._pages:
            rival = min(rival, page.rival_of(best))
        self.percent = margin(self.distance, rival)
        return best if self.distance < trained else -1

    def _points(self, lessons: "Iterable[tuple[int, bytes]]") -> "Iterator[tuple[int, Words]]":
        features = words(max(self.basis.inputs) + 1)
        for label, stored in lessons:
            values = array("h", stored)
            for at in range(0, len(values), len(self.basis.inputs)):
                self.basis.decode(values, at, features)
                yield label, self.reference.whitening.apply(features)
