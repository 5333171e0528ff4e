"""Converting fitted trees to the integer thresholds and votes that a board uses."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..model import FULL_VOTE, Leaf, Split, Tree


def integer_trees(fitted: Any, inputs: Sequence[int]) -> tuple[Tree, ...]:
    """The trees of a scikit-learn tree or forest, with its classes numbered as it orders them.

    `fitted` was trained on the features numbered `inputs`, followed by any whitened coordinates.
    """

    def node(tree: Any, at: int) -> Tree:
        if tree.children_left[at] < 0:
            return integer_leaf(range(len(fitted.classes_)), tree.value[at, 0])
        column = int(tree.feature[at])
        return Split(
            feature=inputs[column] if column < len(inputs) else column - len(inputs),
            discriminant=column >= len(inputs),
            # For a whole x, `x <= t` is `x <= floor(t)`. Truncating would be wrong below zero.
            threshold=math.floor(tree.threshold[at]),
            low=node(tree, tree.children_left[at]),
            high=node(tree, tree.children_right[at]),
        )

    return tuple(node(one.tree_, 0) for one in getattr(fitted, "estimators_", [fitted]))


def integer_leaf(classes: Iterable[int], weights: np.ndarray) -> Leaf:
    """A leaf that shares FULL_VOTE among the classes in proportion to their weights."""
    votes = zip(classes, np.rint(FULL_VOTE * weights / weights.sum()), strict=True)
    return Leaf(votes={int(label): int(count) for label, count in votes if count})
