"""The classifier that gives a window the class of the nearest trained example."""

from ..arrays import Words
from .trained import Classifier


class NearestExample(Classifier):
    """One search among the examples gives both the guess and the excess."""

    def classify(self, features: Words) -> int:
        knn = self.examples.knn
        best = knn.classify(features)
        self.percent = knn.percent
        return best

    def excess(self, features: Words) -> int:
        return self.examples.excess(features)


CLASSIFIER = NearestExample
