"""The random forest, whose trees the host has compiled to if-then code."""

import gc
import sys

from ..arrays import Words, words
from ..kernels import votes
from ..memory import let_go
from .trained import Classifier, Examples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Vote = Callable[[Words, Words, Words], None]


class Forest:
    """Runs the generated function `vote`, which holds one tree or many, and counts its votes.

    The trees split on the features, and on the linear discriminants: the first values of `point`.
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
    """A forest always picks a class, so the nearest example decides whether a window is known."""

    loaded = False

    def __init__(self, tables: "dict[str, Any]", examples: Examples) -> None:
        super().__init__(tables, examples)
        self._vote, self._classes = tables["vote"], tables["classes"]
        self._point = words(0)  # Making the attribute in the sample loop would allocate.

    def load(self) -> None:
        vote = _imported(self._vote) if isinstance(self._vote, str) else self._vote
        self._forest = Forest(vote, self._classes)
        self.loaded = True

    def classify(self, features: Words) -> int:
        self._point = self.examples.knn.whitening.apply(features)
        best = self._forest.classify(features, self._point)
        self.percent = self._forest.percent
        return best

    def excess(self, features: Words) -> int:
        examples = self.examples
        if not examples.is_coarse(features):
            examples.knn.search(self._point)
        return examples.excess(features)


def _imported(module: str) -> "Any":
    """Bring a forest's generated function from flash. May raise MemoryError."""
    gc.collect()
    try:
        return __import__(module, None, None, ["forest"]).forest
    except MemoryError:
        # A forest may come in several modules, and those that did load would keep their memory.
        gc.collect()
        for name in [name for name in sys.modules if name.startswith("pacini_fw.model_forest")]:
            let_go(name)
        gc.collect()
        raise


CLASSIFIER = ForestVote
