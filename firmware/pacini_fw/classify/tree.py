"""The cost-aware tree, which needs only the few bands that it splits on."""

from ..arrays import Words
from ..kernels import nearest
from .forest import Forest
from .trained import Classifier, Examples, Needs, ranges_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ContextTrees(Classifier):
    """Holds a tree for each context. Only the bands of the present context's tree are on."""

    follows_context = True

    def __init__(self, tables: "dict[str, Any]", examples: Examples) -> None:
        super().__init__(tables, examples)
        self._trees = [
            (Forest(vote, tables["classes"]), Needs(needs), ranges_from(ranges))
            for vote, needs, ranges in tables["trees"]
        ]
        self.enter(0)

    def enter(self, context: int) -> None:
        self._tree, self.needs, self.ranges = self._trees[context]

    def classify(self, features: Words) -> int:
        best = self._tree.classify(features, features)
        self.percent = self._tree.percent
        return best

    def excess(self, features: Words) -> int:
        # The examples' bands are off, so the tree's ranges alone decide what is unknown. A tree
        # that reads no band has no ranges, and then every window is unknown.
        return -nearest.MOST_EXCESS if self.ranges else nearest.MOST_EXCESS


CLASSIFIER = ContextTrees
