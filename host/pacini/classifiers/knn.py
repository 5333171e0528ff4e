"""Nearest neighbours: a window gets the class of the nearest of the model's examples."""

from ..model import Model
from .base import Classifier


class NearestNeighbours(Classifier):
    """Every model holds examples, to tell what is unknown, so this one adds nothing to a model."""

    title = "nearest neighbours"

    def is_in(self, model: Model) -> bool:
        return bool(model.labels)


CLASSIFIER = NearestNeighbours()
