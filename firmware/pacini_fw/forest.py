"""The vote of generated trees."""

from .arrays import Words, words
from .kernels import votes
from .whitening import Whitening

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Vote = Callable[[Words, Words, Words], None]


class Forest:
    """One tree or many. They split on the features and, given a whitening, its discriminants."""

    def __init__(self, vote: "Vote", classes: int, whitening: "Whitening | None" = None) -> None:
        self._vote, self._classes, self._whitening = vote, classes, whitening
        self._votes = words(classes + 1)
        self.percent = 0

    def classify(self, features: Words) -> int:
        """The class with most votes. `percent` is then its share of them."""
        point = self._whitening.apply(features, self._classes - 1) if self._whitening else features
        self._vote(features, self._votes, point)
        best = votes.winner(self._votes, self._classes)
        self.percent = self._votes[self._classes]
        return best
