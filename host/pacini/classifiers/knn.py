"""Nearest neighbours: a window gets the class of the nearest of the model's examples."""

from typing import TYPE_CHECKING

from ..model import Model
from .base import ClassifierKind

if TYPE_CHECKING:
    from ..training.task import Task
    from ..training.windows import Windows


class NearestNeighbours(ClassifierKind):
    """Every job gives its model examples, to tell what is unknown, so nothing is left to fit."""

    name = "knn"
    title = "nearest neighbours"
    jobs = ("states", "alarm", "events")

    def fit(self, model: Model, task: "Task", windows: "Windows", settings: None) -> Model:
        return model


CLASSIFIER = NearestNeighbours()
