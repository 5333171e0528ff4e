"""The classifiers that the host trains. Each says what it needs, and how strange a window is.

That is its `excess`: how far it lies past the limit of what is known, in 1/1024 octave of power or
of squared distance. At zero or less, the window is known.
"""

from ..arrays import Shorts, Words
from ..kernels import measure, nearest
from .neighbours import Neighbours

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NO_GUESS = -1


class Needs:
    """The features that something reads, and the mask of the lanes behind them."""

    def __init__(self, tables: "dict[str, Any]") -> None:
        self._features, self._count = tables["features"], len(tables["features"])
        self.mask: bytes = tables["mask"]

    def met_by(self, features: Words) -> bool:
        """Whether none of them is missing from this window."""
        return measure.all_present(features, self._features, self._count) != 0


class Ranges:
    """The levels that the classes had in training, on bands that their classifier has on."""

    def __init__(self, levels: Shorts, boxes: Shorts, gain: int) -> None:
        self._levels, self._boxes, self._gain = levels, boxes, gain

    def excess(self, features: Words) -> int:
        """How far a window lies outside them; zero or less inside."""
        gap = nearest.outside(
            features, self._levels, len(self._levels), self._boxes, len(self._boxes), self._gain
        )
        return gap << nearest.LEVEL_SHIFT


def ranges_from(tables: "dict[str, Any] | None") -> "Ranges | None":
    """Build the ranges from their entry in a model's tables; None if it has none."""
    return Ranges(**tables) if tables else None


class Classifier:
    """What every classifier offers. By itself it is that of a blank model, and never guesses."""

    follows_context = False  # whether `enter` changes what it needs
    loaded = True  # if not, `load` must come before `classify`

    def __init__(self, needs: Needs, ranges: "Ranges | None") -> None:
        self.needs, self.ranges = needs, ranges
        self.percent = 0  # the confidence of the last `classify`

    def load(self) -> None:
        """Bring its code from flash. Raises MemoryError where the heap has no room."""

    def enter(self, context: int) -> None:
        """Classify from now on as in the context of that number."""

    def classify(self, features: Words) -> int:
        """The number of the likeliest class, or NO_GUESS."""
        return NO_GUESS

    def excess(self, features: Words) -> int:
        """After `classify`, how unlike the training the window is, apart from its ranges."""
        return nearest.MOST_EXCESS


class NearestExample(Classifier):
    """Gives a window the class of the nearest trained example.

    `pooled` are the features behind any histogram that the examples consist of.
    """

    def __init__(
        self, knn: Neighbours, pooled: Shorts, needs: Needs, ranges: "Ranges | None"
    ) -> None:
        super().__init__(needs, ranges)
        self.knn, self._pooled = knn, pooled

    def classify(self, features: Words) -> int:
        best = self.knn.classify(features)
        self.percent = self.knn.percent
        return best

    def excess(self, features: Words) -> int:
        if self.is_coarse(features):
            return -nearest.MOST_EXCESS
        return nearest.excess(self.knn.distance, self.knn.radius)

    def is_coarse(self, features: Words) -> bool:
        """Whether the window's histogram lacks some bands, which puts it far from every example."""
        pooled = self._pooled
        return bool(pooled) and not measure.all_present(features, pooled, len(pooled))
