"""The vote of generated trees."""

from .arrays import Words, words
from .whitening import Whitening

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Vote = Callable[[Words, Words, Words], None]


class Forest:
    """One tree or many. They split on the features and, given a whitening, its discriminants."""

    def __init__(self, vote: "Vote", classes: int, whitening: "Whitening | None" = None) -> None:
        self._whitening = whitening
        self._vote = vote
        self.votes = words(classes)
        self.percent = 0

    def classify(self, features: Words) -> int:
        """The class with most votes. `percent` is then its share of them."""
        votes = self.votes
        for label in range(len(votes)):
            votes[label] = 0
        point = self._whitening.apply(features, len(votes) - 1) if self._whitening else features
        self._vote(features, votes, point)
        best = total = 0
        for label in range(len(votes)):
            total += votes[label]
            if votes[label] > votes[best]:
                best = label
        self.percent = (100 * votes[best] + total // 2) // total
        return best
