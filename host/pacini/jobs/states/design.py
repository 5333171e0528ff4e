"""The design of a model of states, and fitting and scoring a model of that design."""

from array import array
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np

from pacini_fw.classify.trained import NO_GUESS
from pacini_fw.kernels.feature_layout import MISSING
from pacini_fw.pipeline import Pipeline
from pacini_fw.watching.bands import LEAST_SPREAD

from ...classifiers import on_features
from ...hosted import runner
from ...model import ClassifierName, Model, NeighboursSpec
from ...model.network import NetworkSpec
from ...progress import each
from ...training import budget, tuning
from ...training.histogram import fit_histograms, with_histograms
from ...training.neighbours import fit_plain_neighbours, neighbours_in, widened, with_limits
from ...training.ranges import shared_ranges
from ...training.task import Task
from ...training.whitening import MOST_DIMENSIONS, fit_whitening
from ...training.windows import Windows
from ..windows import Validation

CLASSIFIERS = on_features("states")
# This gives the group of features on the fine bands that takes the place of each on the wide ones.
FINER = {"additions": "fine", "signs": "fine_signs"}


class Won(NamedTuple):
    """A network that won, with its validation, and the design for a board that cannot run it."""

    network: NetworkSpec
    validation: Validation
    runner_up: "Design"


@dataclass(frozen=True)
class Design:
    """What was chosen for a model, before it is fitted on all windows."""

    # The model holds these classifiers, each with the result of its `choose`.
    settings: dict[ClassifierName, Any]
    added_groups: tuple[str, ...] = ()  # These are names from `featuresets.OPTIONAL`.
    examples_a_class: int = tuning.EXAMPLES_A_CLASS[0]
    dimensions: int = MOST_DIMENSIONS
    budget: float | None = None  # The examples' bands may cost this much.
    limit: float = tuning.LEAST_LIMIT  # A window this many radii from every example is unknown.
    # The tilt would have gained this much accuracy, but no other mounting could prove it.
    unproven_tilt_gain: float = 0
    won: Won | None = None

    def adding(self, group: str) -> "Design":
        """A copy that also reads that group of features."""
        return replace(self, added_groups=(*self.added_groups, group))

    def for_fold(self, task: Task, learned: Windows) -> "Design":
        """The design for validating one fold, with settings that may be chosen from `learned`."""
        settings = {
            name: CLASSIFIERS[name].choose_again(task, learned, chosen)
            for name, chosen in self.settings.items()
        }
        return replace(self, settings=settings)


def fit_model(task: Task, windows: Windows, design: Design) -> Model:
    """A model with the design's classifiers, fitted on all of `windows`."""
    frontend = fit_histograms(task.catalogue.frontend, windows.values)
    windows = replace(windows, values=with_histograms(frontend, windows.values))
    knn, stride, reference = fit_examples(task, windows, design), 1, None
    if task.options.features == "eco" and design.budget is not None:
        stride = budget.affordable_stride(frontend, task.lane_costs(), design.budget)
    taught = task.catalogue.taught_beside(knn.whitening.inputs)
    if list(knn.whitening.inputs) != taught:
        reference = with_limits(_on_inputs(task, windows, design, taught), design.limit)
    model = task.model(
        with_limits(knn, design.limit), frontend=frontend, stride=stride, reference=reference
    )
    for name, settings in design.settings.items():
        model = CLASSIFIERS[name].fit(model, task, windows, settings)
    return model.model_copy(update={"ranges": shared_ranges(model, windows)})


def validate(task: Task, design: Design, windows: Windows) -> dict[ClassifierName, Validation]:
    """Score each fold, in the firmware's own arithmetic, with a model fitted on the others."""
    found = {name: Validation() for name in design.settings}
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
    rows = zip(
        values, windows.classes, windows.sources.tolist(), windows.folds.tolist(), strict=True
    )
    for features, label, source, fold in rows:
        classifiers.decide(array("i", features.tobytes()))
        best = "" if classifiers.best == NO_GUESS else model.labels[classifiers.best]
        validation.add(model.labels[label], best, classifiers.is_known(), source, fold)


def fit_examples(task: Task, windows: Windows, design: Design) -> NeighboursSpec:
    """The examples on the design's features, with the radius that the windows themselves ask."""
    groups, values, classes = task.catalogue.groups, windows.values, windows.classes
    added = [one for name in design.added_groups for one in groups[name]]
    inputs = list(dict.fromkeys(groups["chosen"] + added))
    if task.options.features == "eco":
        plain = fit_plain_neighbours(values, classes, inputs)
        return widened(plain, classes, task.catalogue.frontend.hops)
    if (most := design.budget) is not None:
        if windows.is_recorded.all():
            # Offer the tree's bands too, since they may be the only ones that fit the budget.
            inputs += groups["energy"]
        by_feature = task.catalogue.frontend.lanes_by_feature()
        needs = {feature: by_feature[feature] for feature in inputs}
        inputs = budget.affordable_features(values, classes, needs, task.lane_costs(), most)
    return _on_inputs(task, windows, design, inputs)


def _on_inputs(task: Task, windows: Windows, design: Design, inputs: list[int]) -> NeighboursSpec:
    values, classes = windows.values, windows.classes
    features = task.catalogue.frontend.listed_features()
    # A band that is very steady within one recording would outweigh the rest at another load.
    drifts = [LEAST_SPREAD if features[n][1].kind in ("power", "ratio") else 0 for n in inputs]
    whitening = fit_whitening(values, classes, inputs, dimensions=design.dimensions, drifts=drifts)
    knn = neighbours_in(whitening, values, classes, design.examples_a_class)
    return widened(knn, classes, task.catalogue.frontend.hops)
