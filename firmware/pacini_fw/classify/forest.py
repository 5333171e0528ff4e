"""The classifiers that are made of generated trees. An alarm or a blank model has none."""

import gc
import sys

from .. import memory
from ..arrays import Words, words
from ..kernels import nearest, votes
from ..memory import seldom
from .trained import Classifier, NearestExample, Needs, ranges_from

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
    """The random forest. It cannot doubt, so the nearest example tells if a window is known.

    Its `load` comes with the seldom method that chooses it.
    """

    loaded = False

    def __init__(self, model: "dict[str, Any]", examples: NearestExample) -> None:
        super().__init__(examples.needs, examples.ranges)
        self._examples = examples
        self._parts = model["forest"], len(model["labels"])

    @seldom
    def load(self) -> None:
        self._forest = load_forest(*self._parts)
        self.loaded = True

    @seldom
    def classify(self, features: Words) -> int:
        self._point = self._examples.knn.whitening.apply(features)
        best = self._forest.classify(features, self._point)
        self.percent = self._forest.percent
        return best

    @seldom
    def excess(self, features: Words) -> int:
        examples = self._examples
        if not examples.is_coarse(features):
            examples.knn.search(self._point)
        return examples.excess(features)


class ContextTrees(Classifier):
    """A cost-aware tree for each context. Only the bands of the present one are on."""

    follows_context = True

    def __init__(self, model: "dict[str, Any]") -> None:
        self._trees = [
            (Forest(vote, len(model["labels"])), Needs(needs), ranges_from(ranges))
            for vote, needs, ranges in model["trees"]
        ]
        super().__init__(*self._trees[0][1:])
        self.enter(0)

    def enter(self, context: int) -> None:
        self._tree, self.needs, self.ranges = self._trees[context]

    def classify(self, features: Words) -> int:
        best = self._tree.classify(features, features)
        self.percent = self._tree.percent
        return best

    def excess(self, features: Words) -> int:
        # Its ranges decide. It has none if no band is on, and then it has seen nothing.
        return -nearest.MOST_EXCESS if self.ranges else nearest.MOST_EXCESS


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
