"""A user's own fitted scikit-learn trees as a model for a board."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from ..deploy.costs import band_costs
from ..errors import PaciniError
from ..model import MOST_CLASSES, MOST_DEPTH, Model
from ..training import tuning
from ..training.integer_trees import integer_trees
from ..training.neighbours import fit_neighbours, with_limits
from ..training.prune import pruned
from .features import Features

_KINDS = (DecisionTreeClassifier, RandomForestClassifier, ExtraTreesClassifier)
_MOST_TREES = 1000
_EXAMPLES_A_CLASS = 4


def compile_pipeline(pipeline: Pipeline, X: Iterable[Any], y: ArrayLike) -> Model:
    """A model whose best guess is that of a fitted `Features` and tree or forest classifier.

    `X` and `y` are what they were fitted on: the board keeps a few examples of each class, to
    call other things unknown and to be taught more. Labels become text.
    """
    features, classifier = _steps(pipeline)
    trees = [one.tree_ for one in getattr(classifier, "estimators_", [classifier])]
    _check_size(classifier, trees)
    values = features.measure(X)
    _check_features(classifier, trees, features, values[:, features.columns_])
    labels, classes = np.unique(y, return_inverse=True)
    if len(classes) != len(values) or not np.array_equal(labels, classifier.classes_):
        raise PaciniError("Give the X and y that the classifier was fitted on, with every class.")
    knn = fit_neighbours(values, classes, features.taught_, _EXAMPLES_A_CLASS)
    model = Model(
        labels=tuple(map(str, classifier.classes_)),
        classifier="forest",
        frontend=features.frontend_,
        costs=band_costs(features.frontend_, ()),
        neighbours=with_limits(knn, tuning.LEAST_LIMIT),
        forest=integer_trees(classifier, features.columns_),
    )
    return pruned(model)


def _steps(pipeline: Pipeline) -> tuple[Features, Any]:
    named = pipeline.steps if isinstance(pipeline, Pipeline) else [("", pipeline)]
    steps = [step for _, step in named if step is not None and not isinstance(step, str)]
    if len(steps) != 2 or not isinstance(steps[0], Features):
        raise PaciniError(
            "A board runs a Pipeline of pacini.Features and a classifier with nothing between, "
            f"and this has {', '.join(type(step).__name__ for step in steps)}. "
            "Trees need no scaling. For a search, give its best_estimator_."
        )
    features, classifier = steps
    if not isinstance(classifier, _KINDS):
        raise PaciniError(
            f"{type(classifier).__name__} cannot be compiled. "
            f"These can: {', '.join(kind.__name__ for kind in _KINDS)}."
        )
    if not (hasattr(features, "frontend_") and hasattr(classifier, "classes_")):
        raise PaciniError("The pipeline is not fitted. Call its fit(X, y) first.")
    return features, classifier


def _check_size(classifier: Any, trees: list[Any]) -> None:
    for what, found, most, remedy in (
        ("outputs", classifier.n_outputs_, 1, "Give each window one label"),
        ("classes", len(classifier.classes_), MOST_CLASSES, "Merge some"),
        ("trees", len(trees), _MOST_TREES, "Lower n_estimators"),
        ("levels", max(tree.max_depth for tree in trees), MOST_DEPTH, "Set max_depth"),
    ):
        if found > most:
            raise PaciniError(
                f"The classifier has {found} {what}, and the limit is {most}. {remedy}."
            )


def _check_features(classifier: Any, trees: list[Any], features: Features, X: np.ndarray) -> None:
    """Refuse trees that were fitted on other columns, as a threshold outside `X` reveals."""
    names, lowest, highest = features.get_feature_names_out(), X.min(axis=0), X.max(axis=0)

    def cuts_within(tree: Any) -> bool:
        splits = tree.children_left >= 0
        columns, cuts = tree.feature[splits], tree.threshold[splits]
        return bool(((lowest[columns] <= cuts) & (cuts <= highest[columns])).all())

    if not (
        classifier.n_features_in_ == len(names)
        and np.array_equal(getattr(classifier, "feature_names_in_", names), names)
        and all(map(cuts_within, trees))
    ):
        raise PaciniError(
            f"The classifier was not fitted on the {len(names)} features of these windows. Fit it "
            "on what Features gives, with no column scaled, added or moved, and give the same X."
        )
