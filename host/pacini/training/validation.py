"""Scoring each classifier on held-out windows, and choosing the active one."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import compress, product
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from pacini_fw.classify.trained import NO_GUESS
from pacini_fw.kernels.feature_layout import MISSING
from pacini_fw.pipeline import Pipeline

from ..hosted import runner
from ..hosted.scores import Confusion
from ..model import ClassifierName, Model
from ..model.frontend import Frontend
from ..progress import each
from .featuresets import MARGIN
from .fitting import Design, Fitter
from .histogram import with_histograms
from .windows import Windows

_TREE_MARGIN = 0.02


@dataclass
class Validation:
    """One classifier's verdicts on held-out windows: in all, and by the number of their clip."""

    confusion: Confusion = field(default_factory=Confusion)
    by_clip: dict[int, Confusion] = field(default_factory=lambda: defaultdict(Confusion))

    def add(self, truth: str, guess: str, known: bool, clip: int) -> None:
        """Count one window."""
        for confusion in (self.confusion, self.by_clip[clip]):
            confusion.add([truth], [guess], known)


def validate(fitter: Fitter, design: Design, windows: Windows) -> dict[ClassifierName, Validation]:
    """Score each classifier on each fold, in the firmware, with a model fitted on the others."""
    found = {name: Validation() for name in get_args(ClassifierName)}
    for learned, tested in map(windows.split, each(windows.tested_folds(), "Validating")):
        model = fitter.fit(learned, fitter.for_fold(learned, design))
        pipeline = runner.start(model).pipeline
        for name, context in product(found, np.unique(tested.contexts)):
            pipeline.choose(name, int(context))
            _score(model, pipeline, tested.where(tested.contexts == context), found[name])
    return found


def _score(model: Model, pipeline: Pipeline, windows: Windows, validation: Validation) -> None:
    values = _as_on_board(model.frontend, pipeline, windows.values)
    classifiers = pipeline.classifiers
    for features, label, source in zip(values, windows.classes, windows.sources, strict=True):
        classifiers.decide(array("i", features.tobytes()))
        best = "" if classifiers.best == NO_GUESS else model.labels[classifiers.best]
        validation.add(model.labels[label], best, classifiers.is_known(), int(source))


def _as_on_board(
    frontend: Frontend, pipeline: Pipeline, values: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Without the features whose bands are off, as a budget's stride leaves many."""
    on = set(compress(frontend.lanes(), b"".join(stream.bank.on for stream in pipeline.streams)))
    present = [lanes <= on for lanes in frontend.lanes_by_feature()]
    return with_histograms(frontend, np.where(present, values, np.int32(MISSING)))


def best_classifier(validation: dict[ClassifierName, Validation], tree_may: bool) -> ClassifierName:
    """The classifier whose `label` is right most often; the tree only if `tree_may`.

    The forest must win by a margin: nearest neighbours need less of a board, and do more with few
    takes. So must the tree. It has features of its own, so it cannot stand in for the paper's or
    learn from taught examples. With its few bands it also calls less unknown, even what it should.
    So it must guess better too, unless the others would leave most windows without a label.
    """
    if not validation:
        return "knn"
    scores = {
        name: (found.confusion.label_accuracy, found.confusion.balanced_accuracy)
        for name, found in validation.items()
    }
    best: ClassifierName = "forest" if scores["forest"][0] > scores["knn"][0] + MARGIN else "knn"
    (labels, guesses), (tree_labels, tree_guesses) = scores[best], scores["tree"]
    margin = _TREE_MARGIN if labels > guesses / 2 else 0
    if tree_may and tree_labels > labels + _TREE_MARGIN and tree_guesses >= guesses + margin:
        return "tree"
    return best
