"""The random forest, whose trees the host has compiled to if-then code."""

import gc
import sys

from .. import memory
from ..arrays import Words, words
from ..kernels import votes
from ..memory import seldom
from .trained import Classifier, Examples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Vote = Callable[[Words, Words, Words], None]

_FOREST_MODULES = "pacini_fw.model_forest"


class Forest:
    """Runs the generated function `vote`, which holds one tree or many, and counts its votes.

    The trees split on the features, and on the discriminants that start a whitened point.
    """

    def __init__(self, vote: "Vote", classes: int) -> None:
        self._vote, self._classes = vote, classes
        self._votes = words(classes + 1)
        self.percent = 0

    def classify(self, features: Words, point: Words) -> int:
        """The class with most votes. `percent` is then its share of them."""
        self._vote(features, self._votes, point)
        best = votes.winner(self._votes, self._classes)
        self.percent = self._votes[self._classes]
        return best


class ForestVote(Classifier):
    """A forest votes on anything, so the nearest example tells whether a window is known."""

    loaded = False

    def __init__(self, tables: "dict[str, Any]", examples: Examples) -> None:
        super().__init__(tables, examples)
        self._parts = tables["vote"], tables["classes"]

    @seldom
    def load(self) -> None:
        self._forest = load_forest(*self._parts)
        self.loaded = True

    @seldom
    def classify(self, features: Words) -> int:
        self._point = self.examples.knn.whitening.apply(features)
        best = self._forest.classify(features, self._point)
        self.percent = self._forest.percent
        return best

    @seldom
    def excess(self, features: Words) -> int:
        examples = self.examples
        if not examples.is_coarse(features):
            examples.knn.search(self._point)
        return examples.excess(features)


CLASSIFIER = ForestVote


def load_forest(vote: "Vote | str", classes: int) -> Forest:
    """The forest of a `vote` function, or of the module of that name. May raise MemoryError.

    A board gives the name, so that the module stays in flash until it is wanted.
    """
    if not isinstance(vote, str):
        return Forest(vote, classes)
    gc.collect()
    try:
        return Forest(__import__(vote, None, None, ["forest"]).forest, classes)
    except MemoryError:
        _unload()
        raise


def _unload() -> None:
    """A forest may come in several modules, and those that did load would keep their memory."""
    gc.collect()
    for name in [name for name in sys.modules if name.startswith(_FOREST_MODULES)]:
        memory.let_go(name)
    gc.collect()
