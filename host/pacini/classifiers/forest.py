"""The random forest: scikit-learn fits it, and the board runs its trees as if-then code."""

from statistics import fmean

from ..model import Leaf, Model, walk
from ..model.tables import Name, Tables
from .base import Classifier, Work


class RandomForest(Classifier):
    """It splits on the examples' features, and on the discriminants of their whitening."""

    title = "random forest"
    is_loaded_late = True

    def is_in(self, model: Model) -> bool:
        return bool(model.forest)

    def tables(self, model: Model) -> Tables:
        return {"vote": Name("forest"), "classes": len(model.labels)}

    def work(self, model: Model) -> Work:
        discriminants = (len(model.labels) - 1) * len(model.neighbours.whitening.inputs)
        depths = (
            fmean(depth for node, depth in walk(tree) if isinstance(node, Leaf))
            for tree in model.forest
        )
        return Work(super().work(model).products + discriminants, nodes=sum(depths))


CLASSIFIER = RandomForest()
