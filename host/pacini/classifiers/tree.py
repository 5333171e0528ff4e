"""The cost-aware tree, which reads a band only where the accuracy gained is worth its cost."""

from ..model import Model, features_of
from ..model.frontend import Lane
from ..model.tables import Name, Tables, needs_tables, ranges_tables
from .base import Classifier, Work


class CostAwareTrees(Classifier):
    """A model holds one tree for each context, each with features and ranges of its own."""

    title = "cost-aware tree"
    follows_context = True

    def is_in(self, model: Model) -> bool:
        return bool(model.trees)

    def tables(self, model: Model) -> Tables:
        trees = [
            [
                Name(f"tree_{number}"),
                needs_tables(model.frontend, features_of(one.tree)),
                ranges_tables(one.ranges),
            ]
            for number, one in enumerate(model.trees)
        ]
        return {"trees": trees, "classes": len(model.labels)}

    def lanes_on(self, model: Model) -> frozenset[Lane]:
        by_context = (model.frontend.lanes_for(features_of(one.tree)) for one in model.trees)
        return max(by_context, key=len)

    def work(self, model: Model) -> Work:
        # One path down one tree is too little to count beside the rest of a window's work.
        return Work()

    def table_bytes(self, model: Model) -> int:
        return sum(one.ranges.size for one in model.trees if one.ranges)


CLASSIFIER = CostAwareTrees()
