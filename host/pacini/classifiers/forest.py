"""The random forest: scikit-learn fits it, and the board runs its trees as if-then code."""

from statistics import fmean
from typing import TYPE_CHECKING

from ..model import Leaf, Model, walk
from ..model.tables import Name, Tables
from .base import ClassifierKind, Work

if TYPE_CHECKING:
    from ..training.task import Task
    from ..training.windows import Windows

_FEWEST_TREES = 7  # Shrinking for a board stops at this many.
# Within these limits a forest fits a Pico as bytecode, however much data there is. With very many
# classes, a tree may have two leaves for each.
_TREES = 30
_MOST_LEAVES = 64
_MOST_DEPTH = 20


class RandomForest(ClassifierKind):
    """It splits on the examples' features, and on the discriminants of their whitening.

    Its `settings` are the number of trees, or None for the usual number.
    """

    name = "forest"
    title = "random forest"
    is_loaded_late = True

    def smaller(self, settings: int | None) -> int:
        return max((settings or _TREES) // 2, _FEWEST_TREES)

    def size(self, model: Model) -> str:
        return f"{len(model.forest)} trees"

    def without(self, model: Model) -> Model:
        return model.model_copy(update={"forest": ()})

    def fit(self, model: Model, task: "Task", windows: "Windows", settings: int | None) -> Model:
        import numpy as np
        from sklearn.ensemble import RandomForestClassifier

        from ..training.integer_trees import integer_trees
        from ..training.whitening import whitened

        whitening, classes = model.neighbours.whitening, len(set(windows.classes))
        columns = windows.values[:, whitening.inputs]
        if whitening.matrix:
            # A split tests one column, so add the discriminants (the whitened axes that separate
            # the classes), which mix features and so allow diagonal boundaries.
            columns = np.hstack([columns, whitened(whitening, windows.values)[:, : classes - 1]])
        forest = RandomForestClassifier(
            settings or _TREES,
            max_depth=_MOST_DEPTH,
            max_leaf_nodes=max(_MOST_LEAVES, 2 * classes),
            class_weight="balanced",
            random_state=task.options.seed,
        ).fit(columns, windows.classes)
        return model.model_copy(update={"forest": integer_trees(forest, whitening.inputs)})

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
