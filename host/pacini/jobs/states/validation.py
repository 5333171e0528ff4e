"""Scoring each classifier of states on held-out windows, in the firmware's own arithmetic."""

from array import array
from itertools import compress, product

import numpy as np

from pacini_fw.classify.trained import NO_GUESS
from pacini_fw.kernels.feature_layout import MISSING
from pacini_fw.pipeline import Pipeline

from ...hosted import runner
from ...model import ClassifierName, Model
from ...progress import each
from ...training.histogram import with_histograms
from ...training.task import Task
from ...training.windows import Windows
from ..windows import Validation
from .design import CLASSIFIERS, Design, fit_model


def validate(task: Task, design: Design, windows: Windows) -> dict[ClassifierName, Validation]:
    """Score each fold with a model that was fitted on the others."""
    found = {name: Validation() for name in CLASSIFIERS}
    for learned, tested in map(windows.split, each(windows.tested_folds(), "Validating")):
        model = fit_model(task, learned, design.for_fold(task, learned))
        pipeline = runner.start(model).pipeline
        for name, context in product(found, np.unique(tested.contexts)):
            pipeline.choose(name, int(context))
            _score(model, pipeline, tested.where(tested.contexts == context), found[name])
    return found


def _score(model: Model, pipeline: Pipeline, windows: Windows, validation: Validation) -> None:
    # A board lacks the features whose bands are off, and a budget's stride leaves many off.
    frontend, classifiers = model.frontend, pipeline.classifiers
    on = set(compress(frontend.lanes(), b"".join(stream.bank.on for stream in pipeline.streams)))
    present = [lanes <= on for lanes in frontend.lanes_by_feature()]
    values = with_histograms(frontend, np.where(present, windows.values, np.int32(MISSING)))
    for features, label, source in zip(values, windows.classes, windows.sources, strict=True):
        classifiers.decide(array("i", features.tobytes()))
        best = "" if classifiers.best == NO_GUESS else model.labels[classifiers.best]
        validation.add(model.labels[label], best, classifiers.is_known(), int(source))
