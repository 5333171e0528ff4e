"""scikit-learn's random forest, and its trees in integers."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from ..model import FULL_VOTE, Leaf, Split, Tree

TREES = 30
# With these a forest fits a Pico as bytecode however much data there is.
MOST_LEAVES = 64
MOST_DEPTH = 20


def fit_forest(features: NDArray[np.int32], classes: NDArray[Any], seed: int) -> tuple[Tree, ...]:
    forest = RandomForestClassifier(
        TREES,
        max_depth=MOST_DEPTH,
        max_leaf_nodes=max(MOST_LEAVES, 2 * len(set(classes))),
        class_weight="balanced",
        random_state=seed,
    )
    return integer_trees(forest.fit(features, classes))


def integer_trees(forest: Any) -> tuple[Tree, ...]:
    """The trees of a forest that was fitted on integer features and class numbers."""
    return tuple(_node(tree.tree_, 0, forest.classes_) for tree in forest.estimators_)


def _node(tree: Any, at: int, classes: NDArray[Any]) -> Tree:
    if tree.children_left[at] < 0:
        shares = tree.value[at, 0] / tree.value[at, 0].sum()
        votes = zip(classes, np.rint(FULL_VOTE * shares), strict=True)
        return Leaf(votes={int(label): int(count) for label, count in votes if count})
    return Split(
        feature=int(tree.feature[at]),
        # For a whole x, `x <= t` is `x <= floor(t)`. Truncating would be wrong below zero.
        threshold=math.floor(tree.threshold[at]),
        low=_node(tree, tree.children_left[at], classes),
        high=_node(tree, tree.children_right[at], classes),
    )
