"""Choosing a model's design by validation, and fitting one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..hosted.scores import balanced_accuracy
from ..model import Model, NeighboursSpec
from ..model.frontend import SOUND_RATE_HZ
from . import budget, costs
from .featuresets import MARGIN, OPTIONAL, Catalogue
from .forest import fit_forest
from .histogram import fit_histograms, with_histograms
from .neighbours import fit_neighbours, fit_plain_neighbours, guesses_of, widened
from .options import TrainOptions
from .ranges import with_ranges
from .tree import Choice, TreeFitter, Trial
from .windows import Windows

_EXAMPLES = (2, 4, 16)  # for each class
_FEW_WINDOWS = 100  # that do not overlap


@dataclass(frozen=True)
class Design:
    """What validation chose for a model, before it is fitted on all windows."""

    added: tuple[str, ...]  # of the OPTIONAL groups of features
    examples: int  # for each class
    trees: list[Choice]
    trade_offs: list[list[Trial]]


class Fitter:
    """Designs and fits models on one catalogue of features."""

    def __init__(
        self,
        catalogue: Catalogue,
        labels: tuple[str, ...],
        contexts: tuple[str, ...],
        options: TrainOptions,
    ) -> None:
        self._catalogue, self._labels, self._contexts = catalogue, labels, contexts
        self._options = options
        self._costs = costs.band_costs(catalogue.frontend, options.costs)
        self._lane_costs = costs.by_lane(catalogue.frontend, self._costs)
        self._trees = TreeFitter(catalogue, self._lane_costs, options)

    def design(self, windows: Windows) -> Design:
        """Choose the features, the number of examples and each tree by the windows' folds."""
        chosen = [self._trees.choose(part) for part in self._for_trees(windows)]
        design = Design((), _EXAMPLES[0], [c for c, _ in chosen], [t for _, t in chosen])
        if self._options.features == "eco" or self._options.lean or not windows.tested_folds():
            return design
        design, accuracy = self._thinnest(windows, design)
        if not self._catalogue.groups["additions"] or (windows.sources < 0).any():
            return design  # taught examples have the default features alone
        separate_windows = len(windows) / self._catalogue.frontend.hops
        is_sound = any(s.rate_hz >= SOUND_RATE_HZ for s in self._catalogue.frontend.streams)
        for group, (least_gain, only_after) in OPTIONAL.items():
            if only_after and only_after not in design.added:
                continue
            richer, added = self._thinnest(windows, replace(design, added=(*design.added, group)))
            doubt = 2 * math.sqrt(accuracy * (1 - accuracy) / separate_windows)
            if added - accuracy > least_gain(doubt, is_sound):
                design, accuracy = richer, added
        return design

    def for_fold(self, learned: Windows, design: Design) -> Design:
        """The design to validate, where only `learned` may be seen.

        With few windows one of the many trees that are tried fits by luck, so the choice of tree
        is made again without those that will score it.
        """
        parts = zip(self._for_trees(learned), design.trees, strict=True)
        few = _FEW_WINDOWS * self._catalogue.frontend.hops
        trees = [self._trees.choose(w.testable())[0] if len(w) < few else c for w, c in parts]
        return replace(design, trees=trees)

    def _thinnest(self, windows: Windows, design: Design) -> tuple[Design, float]:
        best = -1.0
        for examples in _EXAMPLES:
            trial = replace(design, examples=examples)
            if (accuracy := self._knn_accuracy(windows, trial)) > best + MARGIN:
                best, design = accuracy, trial
        return design, best

    def fit(self, windows: Windows, design: Design) -> Model:
        """A model with all three classifiers, fitted on all of `windows`."""
        options, taught = self._options, self._catalogue.groups["taught"]
        frontend = fit_histograms(self._catalogue.frontend, windows.values)
        windows = replace(windows, values=with_histograms(frontend, windows.values))
        knn, stride, reference = self._knn(windows, design), 1, None
        if options.features == "eco" and options.budget is not None:
            stride = budget.affordable_stride(frontend, self._lane_costs, options.budget)
        if list(knn.whitening.inputs) != taught:
            reference = fit_neighbours(windows.values, windows.classes, taught, design.examples)
        by_context = self._for_trees(windows)
        parts = zip(by_context, design.trees, self._contexts, strict=True)
        model = Model(
            labels=self._labels,
            classifier="knn",
            frontend=frontend,
            costs=self._costs,
            stride=stride,
            sensitivity=round(100 * options.sensitivity),
            neighbours=widened(knn, windows.classes, frontend.hops),
            forest=fit_forest(windows.values, windows.classes, knn.whitening, options.seed),
            trees=tuple(self._trees.fit(*part) for part in parts),
            reference=reference and widened(reference, windows.classes, frontend.hops),
        )
        return with_ranges(model, windows, by_context)

    def _for_trees(self, windows: Windows) -> list[Windows]:
        recorded = windows.sources >= 0
        return [
            windows.where(recorded & (windows.contexts == c)) for c in range(len(self._contexts))
        ]

    def _knn(self, windows: Windows, design: Design) -> NeighboursSpec:
        groups, values, classes = self._catalogue.groups, windows.values, windows.classes
        inputs = groups["chosen"] + [feature for name in design.added for feature in groups[name]]
        if self._options.features == "eco":
            return fit_plain_neighbours(values, classes, inputs)
        if (most := self._options.budget) is not None:
            by_feature = self._catalogue.frontend.lanes_by_feature()
            # On a budget the tree's bands are on offer too: they may be all that it can buy.
            inputs = inputs + groups["energy"] * bool((windows.sources >= 0).all())
            needs = {feature: by_feature[feature] for feature in inputs}
            inputs = budget.affordable_features(values, classes, needs, self._lane_costs, most)
        return fit_neighbours(values, classes, inputs, design.examples)

    def _knn_accuracy(self, windows: Windows, design: Design) -> float:
        truths, guesses = [], []
        for learned, tested in windows.splits():
            truths.append(tested.classes)
            guesses.append(guesses_of(self._knn(learned, design), tested.values))
        return balanced_accuracy(np.concatenate(truths), np.concatenate(guesses))
