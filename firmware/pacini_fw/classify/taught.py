"""Taught examples as a classifier that may overrule the trained one."""

from array import array

from ..arrays import Shorts, Words, shorts, words
from ..kernels import nearest
from .codec import EVENTS, Codec
from .neighbours import Neighbours, margin, neighbours_from
from .trained import NO_GUESS, taught_tables_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .classifiers import Classifiers

# On a blank board, the squared radius of what is known is this many times the median squared
# distance between examples of one class. Raising it makes fewer windows unknown, even odd ones.
_REACH = 3
# A lone example of an event lies further from the next repetition than a trained centre would, so
# its squared distance is scaled by this many sixteenths.
_EVENT_SIXTEENTHS = 9
# One array holds at most this many values, since a heap in use may have no larger stretch free.
_PAGE_VALUES = 768


class Page:
    """As many whitened examples as fit one small array, with their classes and their search."""

    def __init__(self, reference: Neighbours, points: Shorts, classes: Shorts) -> None:
        self.points, self.classes = points, classes
        self.neighbours = Neighbours(reference.whitening, points, classes, 0, 0)


class Taught:
    """The taught examples in memory, and the search for the nearest of them.

    `reference` searches the trained examples, if any, using only the features that are stored.
    """

    def __init__(self, classifiers: "Classifiers") -> None:
        self._verdict, tables = classifiers, classifiers.taught_tables
        knn = classifiers.examples.load()
        found = taught_tables_in(tables) if isinstance(tables, str) else tables
        self.reference = neighbours_from(own) if (own := found["reference"]) else knn
        self.codec = codec = Codec(inputs=self.reference.whitening.inputs, **found["codec"])
        self.percent = self.distance = self._rival = 0
        self._is_of_events = codec.basis[0] == EVENTS
        self.use([])

    def extended(self, pages: "list[Page]", label: int, stored: bytes) -> "list[Page]":
        """New pages that hold `pages` and one more lesson's examples. Only `use` adopts them."""
        whitening, size = self.reference.whitening, self.reference.whitening.dimensions
        values, features = array("h", stored), words(max(self.codec.inputs) + 1)
        pages, most = pages[:], max(1, _PAGE_VALUES // size)
        done, count = 0, len(values) // len(self.codec.inputs)
        while done < count:
            points, classes = shorts(0), shorts(0)
            if pages and len(pages[-1].classes) < most:
                last = pages.pop()
                points, classes = last.points, last.classes
            more = min(count - done, most - len(classes))
            points, first = points + shorts(more * size), len(classes)
            for place in range(first, first + more):
                self.codec.decode(values, done * len(self.codec.inputs), features)
                nearest.write_example(whitening.apply(features), size, points, place * size)
                done += 1
            pages.append(Page(self.reference, points, classes + array("h", [label] * more)))
        return pages

    def use(self, pages: "list[Page]") -> None:
        """Classify by these examples from now on."""
        self.pages, self.count = pages, sum(len(page.classes) for page in pages)
        self._verdict.overrule = self._overrule if self.count else None
        self.radius = self.reference.radius
        if not self.reference.count and (gaps := self._gaps()):
            gaps.sort()
            reach = 1 if self._is_of_events else _REACH  # `_weighed` adjusts an event's distance.
            self.radius = max(reach * gaps[len(gaps) // 2], self.radius >> 4)

    def _overrule(self, features: Words) -> None:
        """Change the trained classifier's verdict where a taught example fits the window better."""
        verdict, label, reference = self._verdict, self._nearest(features), self.reference
        limit = max(self.radius, reference.room_before(self._rival))
        excess = nearest.excess(self.distance, limit) + verdict.bias
        if label != NO_GUESS:
            # A trained class extends past its radius only into room that no other class takes.
            is_outlying = reference.reach and reference.distance > reference.radius
            if excess <= 0 or is_outlying or not verdict.is_known():
                verdict.best, verdict.percent = label, self.percent
            verdict.excess = min(verdict.excess, excess)
        elif excess <= 0 < verdict.excess and reference.classify(features) == verdict.best:
            # A trained example is nearest, but a taught one is near enough to make it known.
            verdict.excess = excess

    def _nearest(self, features: Words) -> int:
        """The class of the nearest taught example, or NO_GUESS if a trained one is nearer."""
        reference = self.reference
        point = reference.whitening.apply(features)
        best, self.distance = NO_GUESS, nearest.FAR
        for page in self.pages:
            label = page.neighbours.search(point)
            if page.neighbours.distance < self.distance:
                best, self.distance = label, page.neighbours.distance
        self.distance = self._weighed(self.distance)
        rival = trained = nearest.FAR
        if reference.count:
            reference.search(point)
            trained, rival = reference.distance, reference.rival_of(best)
        for page in self.pages:
            rival = min(rival, self._weighed(page.neighbours.rival_of(best)))
        self.percent, self._rival = margin(self.distance, rival), rival
        return best if self.distance < trained else NO_GUESS

    def _weighed(self, distance: int) -> int:
        return (distance >> 4) * _EVENT_SIXTEENTHS if self._is_of_events else distance

    def _gaps(self) -> "list[int]":
        """The squared distance from each example to the one before it in its class."""
        size = self.reference.whitening.dimensions
        latest: dict[int, tuple[Shorts, int]] = {}
        point, gaps = words(size), []
        for page in self.pages:
            for place, label in enumerate(page.classes):
                if label in latest:
                    for i in range(size):
                        point[i] = page.points[place * size + i]
                    points, at = latest[label]
                    gaps.append(nearest.distance_to(points, at, point, size, nearest.FAR))
                latest[label] = page.points, place * size
        return gaps
