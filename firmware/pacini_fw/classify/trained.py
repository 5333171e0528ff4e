"""The base of the classifiers that the host trains, and what they all share.

A classifier guesses a window's class, and says how strange the window is. That second figure is the
*excess*: how far the window lies past the limit of what is known, in 1/1024 octave of power or of
squared distance. At zero or less, the window is known.
"""

from ..arrays import Shorts, Words
from ..kernels import measure, nearest
from ..memory import let_go

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .neighbours import Neighbours

NO_GUESS = -1


class Needs:
    """The features that a classifier reads, and a `mask` of the bands that must be on for them."""

    def __init__(self, tables: "dict[str, Any]") -> None:
        self._features, self._count = tables["features"], len(tables["features"])
        self.mask: bytes = tables["mask"]

    def met_by(self, features: Words) -> bool:
        """Whether this window has all of the features."""
        return measure.all_present(features, self._features, self._count) != 0


class Ranges:
    """The levels that the classes had in training, on bands that their classifier has on."""

    def __init__(self, levels: Shorts, boxes: Shorts, gain: int) -> None:
        self._levels, self._boxes, self._gain = levels, boxes, gain

    def excess(self, features: Words) -> int:
        """How far a window lies outside the ranges. It is zero or less for one inside them."""
        return self._gap(features) << nearest.LEVEL_SHIFT

    def _gap(self, features: Words) -> int:
        return nearest.outside(
            features, self._levels, len(self._levels), self._boxes, len(self._boxes), self._gain
        )


def ranges_from(tables: "dict[str, Any] | None") -> "Ranges | None":
    """Build the ranges from their entry in a model's tables; None if it has none."""
    return Ranges(**tables) if tables else None


def taught_tables_in(module: str) -> "dict[str, Any]":
    """Import the tables that a board leaves in flash until teaching needs them."""
    tables: dict[str, Any] = __import__(module, None, None, ["TAUGHT"]).TAUGHT
    let_go(module)  # This frees the constants that the tables were built from.
    return tables


class Examples:
    """The trained examples of each class, which every model has. They tell what is unknown."""

    def __init__(self, model: "dict[str, Any]") -> None:
        # A network that finds events needs no examples. They then stay in flash, in the module that
        # is named in place of their tables.
        self._tables = model["neighbours"]
        if not isinstance(self._tables, str):
            self.load()
        self.needs, self.ranges = Needs(model["needs"]), ranges_from(model["ranges"])
        # If the examples are histograms, these are the features that were counted into the bins.
        self._pooled: Shorts = model["pooled"]

    def load(self) -> "Neighbours":
        """Give `knn`, which is first brought from flash if need be. May raise MemoryError."""
        if tables := self._tables:
            from .neighbours import neighbours_from

            if isinstance(tables, str):
                tables = taught_tables_in(tables)["neighbours"]
            self.knn, self._tables = neighbours_from(tables), None
        return self.knn

    def is_coarse(self, features: Words) -> bool:
        """Whether the window's histogram lacks some bands, which puts it far from every example."""
        if not (pooled := self._pooled):
            return False
        return not measure.all_present(features, pooled, len(pooled))

    def excess(self, features: Words) -> int:
        """A window's excess, once `knn` has searched. A coarse window always counts as known."""
        if self.is_coarse(features):
            return -nearest.MOST_EXCESS
        return self.knn.excess()


class Classifier:
    """The base class of classifiers. A blank model uses it as it is, and it never guesses.

    A subclass takes the `tables` that the host's classifier of the same name made for it. It must
    write `classify`, and may leave the rest as it is.
    """

    # This is True where `enter` changes which features the classifier needs.
    follows_context = False
    # While this is False, `load` must come before `classify`.
    loaded = True
    # A network listens to this many bands of its own, beside those of the features that it `needs`.
    own_bands = 0

    def __init__(self, tables: "dict[str, Any]", examples: Examples) -> None:
        self.examples, self.needs, self.ranges = examples, examples.needs, examples.ranges
        self.percent = 0

    def load(self) -> None:
        """Bring the classifier's code from flash. Raises MemoryError if the heap has no room."""

    def enter(self, context: int) -> None:
        """Classify from now on as in the context of that number."""

    def classify(self, features: Words) -> int:
        """The number of the likeliest class, or NO_GUESS. It leaves the confidence in `percent`."""
        return NO_GUESS

    def excess(self, features: Words) -> int:
        """The excess of the window that was just classified. The caller also checks `ranges`."""
        knn = self.examples.knn
        if not knn.count:
            return nearest.MOST_EXCESS
        knn.classify(features)
        return self.examples.excess(features)
