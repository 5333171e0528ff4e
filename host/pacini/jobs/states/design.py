"""Choosing the design of a model of states by validation, and fitting and scoring that design."""

import math
from array import array
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import Any

import numpy as np

from pacini_fw.classify.trained import NO_GUESS
from pacini_fw.kernels.feature_layout import MISSING
from pacini_fw.pipeline import Pipeline

from ...classifiers import for_job
from ...hosted import runner
from ...model import ClassifierName, Model, NeighboursSpec
from ...model.frontend import SOUND_RATE_HZ
from ...progress import each
from ...scores import balanced_accuracy
from ...training import budget, tuning
from ...training.featuresets import OPTIONAL
from ...training.histogram import fit_histograms, with_histograms
from ...training.neighbours import fit_neighbours, fit_plain_neighbours, nearest_to, widened
from ...training.ranges import shared_ranges
from ...training.task import Task
from ...training.windows import Windows
from ..windows import Validation

CLASSIFIERS = for_job("states")


@dataclass(frozen=True)
class Design:
    """What validation chose for a model, before it is fitted on all windows."""

    added_groups: tuple[str, ...]  # These are names from `featuresets.OPTIONAL`.
    examples_a_class: int
    settings: dict[ClassifierName, Any]  # These are the results of each one's `choose`.

    def for_fold(self, task: Task, learned: Windows) -> "Design":
        """The design for validating one fold, with settings that may be chosen from `learned`."""
        settings = {
            name: one.choose_again(task, learned, self.settings[name])
            for name, one in CLASSIFIERS.items()
        }
        return replace(self, settings=settings)


def choose_design(task: Task, windows: Windows) -> Design:
    """Choose the features, the number of examples and each classifier's settings by the folds."""
    settings = {name: one.choose(task, windows) for name, one in CLASSIFIERS.items()}
    design, frontend = Design((), tuning.EXAMPLES_A_CLASS[0], settings), task.catalogue.frontend
    if task.options.features == "eco" or task.options.lean or not windows.tested_folds():
        return design
    design, accuracy = _with_fewest_examples(task, windows, design)
    if not task.catalogue.groups["additions"] or not windows.is_recorded.all():
        return design
    separate_windows = len(windows) / frontend.hops
    is_sound = any(stream.rate_hz >= SOUND_RATE_HZ for stream in frontend.streams)
    for group, (least_gain, only_after) in OPTIONAL.items():
        if only_after and only_after not in design.added_groups:
            continue
        richer = replace(design, added_groups=(*design.added_groups, group))
        richer, richer_accuracy = _with_fewest_examples(task, windows, richer)
        # The accuracy's margin of error is taken as two standard errors.
        doubt = 2 * math.sqrt(accuracy * (1 - accuracy) / separate_windows)
        if richer_accuracy - accuracy > least_gain(doubt, is_sound):
            design, accuracy = richer, richer_accuracy
    return design


def fit_model(task: Task, windows: Windows, design: Design) -> Model:
    """A model with every classifier, fitted on all of `windows`."""
    options, taught = task.options, task.catalogue.groups["taught"]
    frontend = fit_histograms(task.catalogue.frontend, windows.values)
    windows = replace(windows, values=with_histograms(frontend, windows.values))
    knn, stride, reference = _examples(task, windows, design), 1, None
    if options.features == "eco" and options.budget is not None:
        stride = budget.affordable_stride(frontend, task.lane_costs(), options.budget)
    if list(knn.whitening.inputs) != taught:
        reference = fit_neighbours(windows.values, windows.classes, taught, design.examples_a_class)
    model = task.model(
        widened(knn, windows.classes, frontend.hops),
        frontend=frontend,
        stride=stride,
        reference=reference and widened(reference, windows.classes, frontend.hops),
    )
    for name, classifier in CLASSIFIERS.items():
        model = classifier.fit(model, task, windows, design.settings[name])
    return model.model_copy(update={"ranges": shared_ranges(model, windows)})


def validate(task: Task, design: Design, windows: Windows) -> dict[ClassifierName, Validation]:
    """Score each fold, in the firmware's own arithmetic, with a model fitted on the others."""
    found = {name: Validation() for name in CLASSIFIERS}
    for learned, tested in map(windows.split, each(windows.tested_folds(), "Validating")):
        model = fit_model(task, learned, design.for_fold(task, learned))
        pipeline = runner.start(model).pipeline
        for name, context in product(found, np.unique(tested.contexts)):
            pipeline.choose(name, int(context))
            _score(model, pipeline, tested.where(tested.contexts == context), found[name])
    return found


def _score(model: Model, pipeline: Pipeline, windows: Windows, validation: Validation) -> None:
    # Mark the features whose bands are off as MISSING, as on a board. A stride leaves many off.
    frontend, classifiers = model.frontend, pipeline.classifiers
    on = set(compress(frontend.lanes(), b"".join(stream.bank.on for stream in pipeline.streams)))
    present = [lanes <= on for lanes in frontend.lanes_by_feature()]
    values = with_histograms(frontend, np.where(present, windows.values, np.int32(MISSING)))
    for features, label, source in zip(values, windows.classes, windows.sources, strict=True):
        classifiers.decide(array("i", features.tobytes()))
        best = "" if classifiers.best == NO_GUESS else model.labels[classifiers.best]
        validation.add(model.labels[label], best, classifiers.is_known(), int(source))


def _with_fewest_examples(task: Task, windows: Windows, design: Design) -> tuple[Design, float]:
    """The design and its accuracy, with more examples a class only if that gains MARGIN."""
    best = -1.0
    for count in tuning.EXAMPLES_A_CLASS:
        trial, truths, guesses = replace(design, examples_a_class=count), [], []
        for learned, tested in windows.splits():
            truths.append(tested.classes)
            guesses.append(nearest_to(_examples(task, learned, trial), tested.values).classes)
        accuracy = balanced_accuracy(np.concatenate(truths), np.concatenate(guesses))
        if accuracy > best + tuning.MARGIN:
            best, design = accuracy, trial
    return design, best


def _examples(task: Task, windows: Windows, design: Design) -> NeighboursSpec:
    groups, values, classes = task.catalogue.groups, windows.values, windows.classes
    inputs = groups["chosen"] + [one for name in design.added_groups for one in groups[name]]
    if task.options.features == "eco":
        return fit_plain_neighbours(values, classes, inputs)
    if (most := task.options.budget) is not None:
        if windows.is_recorded.all():
            # Offer the tree's bands too, since they may be the only ones that fit the budget.
            inputs += groups["energy"]
        by_feature = task.catalogue.frontend.lanes_by_feature()
        needs = {feature: by_feature[feature] for feature in inputs}
        inputs = budget.affordable_features(values, classes, needs, task.lane_costs(), most)
    return fit_neighbours(values, classes, inputs, design.examples_a_class)
