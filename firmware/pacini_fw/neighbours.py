"""Nearest neighbours among stored examples."""

from .arrays import Shorts, Words, words
from .kernels import nearest
from .whitening import Whitening


class Neighbours:
    def __init__(
        self,
        class_count: int,
        examples: Shorts,
        classes: Shorts,
        voters: int,
        whitening: "Whitening | None",
    ) -> None:
        self._examples = examples
        self._classes = classes
        self._voters = voters
        self._whitening = whitening
        self._ranking = words(2 * voters)
        self._closest = words(class_count)
        self.percent = 0

    def classify(self, features: Words) -> int:
        """The class with most of the nearest examples; the nearer one where they tie.

        `percent` is then 50 for a window as close to another class, and 100 for one far closer.
        """
        point = self._whitening.apply(features) if self._whitening else features
        closest, classes = self._closest, self._classes
        for label in range(len(closest)):
            closest[label] = nearest.FAR
        nearest.search(
            point,
            len(point),
            self._examples,
            classes,
            len(classes),
            self._voters,
            self._ranking,
            closest,
        )
        best = self._count_votes()
        own, rival = closest[best], nearest.FAR
        for label in range(len(closest)):
            if label != best:
                rival = min(rival, closest[label])
        while (own | rival) >> 22:
            own >>= 1
            rival >>= 1
        self.percent = (200 * rival // (own + rival) + 1) // 2 if own + rival else 50
        return best

    def _count_votes(self) -> int:
        ranking = self._ranking
        best = most = 0
        for at in range(1, len(ranking), 2):
            votes = 0
            for other in range(at, len(ranking), 2):
                if ranking[other] == ranking[at]:
                    votes += 1
            if votes > most:
                best = ranking[at]
                most = votes
        return best
