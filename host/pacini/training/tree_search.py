"""Searching, by validation, for the feature set and the budget of one context's tree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple, get_args

import numpy as np

from ..model import ContextTree, Split, Tree, TreeFeatures
from ..model.frontend import Lane
from ..scores import balanced_accuracy
from . import tuning
from .c45 import CostAwareTree, Node, typical_cost
from .featuresets import Catalogue
from .integer_trees import integer_leaf
from .options import TrainOptions
from .ranges import tree_ranges
from .windows import Windows

# Trees are tried at these budgets, in multiples of a typical band's cost.
_BUDGETS = (1, 2, 4, 8, 16)
_BUDGET_FOR_FEATURE_SETS = 4
_MOST_WINDOWS = 4000


@dataclass(frozen=True)
class Choice:
    """What a tree is grown with: a set of features, and the most that its bands may cost."""

    feature_set: TreeFeatures
    budget: float


@dataclass(frozen=True)
class Trial:
    """A choice's validated accuracy, and the bands and cost of the tree that it gives."""

    choice: Choice
    accuracy: float
    bands_on: int
    cost: float


class Search(NamedTuple):
    """The choice that won, and the trials of each budget with its feature set."""

    choice: Choice
    trials: list[Trial]
    is_free: bool = True  # This is False where a board's limits made the choice, not validation.

    def cheaper(self) -> "Search":
        """The search with the best choice that costs less, or this one if there is none."""
        cost = next(trial.cost for trial in self.trials if trial.choice == self.choice)
        if cheaper := [trial for trial in self.trials if 0 < trial.cost < cost]:
            return Search(max(cheaper, key=lambda one: one.accuracy).choice, self.trials, False)
        return self

    def distinct_trials(self) -> list[Trial]:
        """One trial for each number of bands on: the chosen one, or else the cheapest."""
        ordered = sorted(self.trials, key=lambda trial: (trial.choice == self.choice, -trial.cost))
        by_bands = {trial.bands_on: trial for trial in ordered}
        return [by_bands[count] for count in sorted(by_bands)]


class TreeFitter:
    """Chooses and fits cost-aware trees on a catalogue's features, at these costs a lane."""

    def __init__(
        self, catalogue: Catalogue, costs: dict[Lane, float], options: TrainOptions
    ) -> None:
        self._groups, self._costs, self._options = catalogue.groups, costs, options
        self._frontend = catalogue.frontend
        self._needs = catalogue.frontend.lanes_by_feature()
        lanes = (lane for feature in self._groups["energy"] for lane in self._needs[feature])
        self._band_cost = typical_cost([costs[lane] for lane in lanes])

    def choose(self, windows: Windows) -> Search:
        """Find the choice that validates best for its price."""
        options, most = self._options, self._options.budget or math.inf
        budgets = sorted({min(count * self._band_cost, most) for count in _BUDGETS} | {most})

        def worth(trial: Trial) -> float:
            # A user who states a budget has agreed to pay it: then price only breaks ties.
            price = tuning.BAND_PRICE if options.budget is None else 1e-6
            return trial.accuracy - price * trial.cost / self._band_cost

        sets = [options.tree_features] if options.tree_features else get_args(TreeFeatures)
        trial_budget = min(_BUDGET_FOR_FEATURE_SETS * self._band_cost, most)
        first = max((self._try(windows, Choice(name, trial_budget)) for name in sets), key=worth)
        choices = [Choice(first.choice.feature_set, budget) for budget in budgets]
        trials = [first if one == first.choice else self._try(windows, one) for one in choices]
        return Search(max(trials, key=worth).choice, trials)

    def fit(self, windows: Windows, choice: Choice, context: str) -> ContextTree:
        """The tree of a choice on these windows, in integers, for the context of that name."""
        fitted, inputs = self.estimator(windows, choice), self._groups[choice.feature_set]
        tree = _integer_tree(fitted.root_, list(fitted.classes_), inputs)
        one = ContextTree(context=context, feature_set=choice.feature_set, tree=tree)
        return one.model_copy(update={"ranges": tree_ranges(self._frontend, one, windows)})

    def estimator(self, windows: Windows, choice: Choice) -> CostAwareTree:
        """The tree of a choice on these windows, as a fitted scikit-learn estimator."""
        inputs = self._groups[choice.feature_set]
        windows = windows.thinned(_MOST_WINDOWS // len(set(windows.classes)))
        tree = CostAwareTree(
            needs=[sorted(self._needs[feature]) for feature in inputs],
            costs=self._costs,
            counting=self._options.counting,
            budget=choice.budget,
            min_samples_leaf=max(1, min(np.unique(windows.classes, return_counts=True)[1]) // 50),
            balanced=True,
        )
        return tree.fit(windows.values[:, inputs], windows.classes)

    def _try(self, windows: Windows, choice: Choice) -> Trial:
        inputs, truths, guesses, trees = self._groups[choice.feature_set], [], [], []
        for learned, tested in windows.splits() if windows.tested_folds() else [(windows, windows)]:
            trees.append(self.estimator(learned, choice))
            truths.append(tested.classes)
            guesses.append(trees[-1].predict(tested.values[:, inputs]))
        return Trial(
            choice,
            balanced_accuracy(np.concatenate(truths), np.concatenate(guesses)),
            round(mean(len({(lane.stream, lane.band) for lane in tree.bands_}) for tree in trees)),
            mean(tree.cost_ for tree in trees),
        )


def _integer_tree(node: Node, classes: list[int], inputs: Sequence[int]) -> Tree:
    if not node.children:
        return integer_leaf(classes, node.weights)
    low, high = (_integer_tree(child, classes, inputs) for child in node.children)
    threshold = math.floor(node.threshold)
    return Split(feature=inputs[node.feature], threshold=threshold, low=low, high=high)
