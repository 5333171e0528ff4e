"""Fitting and validating a model."""

from array import array
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from .. import runtime
from ..errors import PaciniError
from ..frontend import Frontend
from ..model import MOST_CLASSES, Classifier, Model
from ..progress import each
from ..recordings.conform import Clip, conform_all
from ..recordings.recording import Take
from ..scores import Confusion
from . import folds
from .featuresets import build_frontend
from .forest import fit_forest
from .histogram import fit_histograms, histograms
from .inputs import choose_inputs
from .neighbours import VOTERS, fit_neighbours
from .options import TrainOptions
from .whitening import fit_whitening, whitened


@dataclass(frozen=True)
class Training:
    model: Model
    clips: list[Clip]
    windows: int
    validation: dict[Classifier, Confusion]  # empty where no class could be held out
    single_recording: list[str]  # classes validated on stretches of their only recording
    unvalidated: list[str]  # classes too short for even that


class Windows(NamedTuple):
    values: NDArray[np.int32]
    classes: NDArray[Any]

    def where(self, wanted: NDArray[np.bool_]) -> "Windows":
        return Windows(self.values[wanted], self.classes[wanted])


def train(takes: list[Take], options: TrainOptions) -> Training:
    labels = _labels(takes)
    inputs, hops = choose_inputs(takes, options)
    frontend = build_frontend(inputs, hops, options)
    clips = conform_all(takes, inputs, hops)
    scarce = folds.classes_with_one_recording(clips, hops)
    whole, pieces = [], []
    for clip in each(clips, "Measuring"):
        whole.append(_windows(frontend, clip, labels))
        parts = folds.stretches(clip, hops, scarce)
        pieces += [whole[-1] if p is clip else _windows(frontend, p, labels) for p in parts]
    everything = _joined(whole)
    for absent in sorted(set(range(len(labels))) - set(everything.classes)):
        raise PaciniError(
            f"No stretch labelled {labels[absent]!r} covers a whole window of "
            f"{frontend.window_s:g} s. Label longer stretches, or give a shorter --window."
        )

    # With one thread, sums are taken in one order, and a seed gives one model.
    with threadpool_limits(1):
        validation = _validate(frontend, pieces, labels, options)
        model = _fit(frontend, everything, labels, options)
    # Where they tie, nearest neighbours: they make more of few recordings.
    scores = {name: confusion.balanced_accuracy for name, confusion in validation.items()}
    better: Classifier = "forest" if scores and scores["forest"] > scores["knn"] else "knn"
    validated = set(validation["knn"].recalls()) if validation else set()
    return Training(
        model.model_copy(update={"classifier": options.classifier or better}),
        clips,
        len(everything.classes),
        validation,
        single_recording=sorted(scarce & validated),
        unvalidated=sorted(set(labels) - validated),
    )


def _labels(takes: list[Take]) -> tuple[str, ...]:
    labels = sorted({span.label for take in takes for span in take.spans})
    if len(labels) < 2:
        found = f"only one class, {labels[0]!r}" if labels else "no labelled stretch"
        raise PaciniError(
            f"The recordings have {found}. Telling classes apart takes two or more: "
            "add a subfolder for another, such as the machine at rest."
        )
    if len(labels) > MOST_CLASSES:
        raise PaciniError(
            f"The recordings have {len(labels)} classes, and the limit is {MOST_CLASSES}. "
            "Put all recordings of one class in one subfolder."
        )
    return tuple(labels)


def _windows(frontend: Frontend, clip: Clip, labels: tuple[str, ...]) -> Windows:
    numbers = {label: number for number, label in enumerate(labels)}
    classes = np.array([numbers.get(label, -1) for label in clip.labels(frontend.hops)])
    return Windows(runtime.extract(frontend, clip), classes).where(classes >= 0)


def _joined(parts: list[Windows]) -> Windows:
    return Windows(np.vstack([p.values for p in parts]), np.concatenate([p.classes for p in parts]))


def _fit(
    frontend: Frontend, windows: Windows, labels: tuple[str, ...], options: TrainOptions
) -> Model:
    features, classes = windows
    if options.features == "eco":
        # As in the paper: plain distance between histograms, and the one nearest decides.
        frontend = fit_histograms(frontend, features, options.bins)
        inputs = points = histograms(frontend, features)
        whitening, voters = None, 1
    else:
        whitening, voters = fit_whitening(features, classes), VOTERS
        points = whitened(whitening, features)
        # A tree cuts across one input at a time: the discriminants let it cut aslant.
        inputs = np.hstack([features, points[:, : len(labels) - 1]])
    return Model(
        labels=labels,
        classifier="knn",
        frontend=frontend,
        whitening=whitening,
        forest=fit_forest(inputs, classes, options.seed),
        neighbours=fit_neighbours(points, classes, voters),
    )


def _validate(
    frontend: Frontend, pieces: list[Windows], labels: tuple[str, ...], options: TrainOptions
) -> dict[Classifier, Confusion]:
    """Score each fold with the compiled integer form of a model fitted on the others."""
    windows = _joined(pieces)
    assigned = folds.assign_folds([piece.classes for piece in pieces], len(labels))
    fold_of = np.repeat(assigned, [len(piece.classes) for piece in pieces])
    # A class that lies in one fold cannot be both learned and tested: it is only learned.
    testable = [c for c in range(len(labels)) if len(set(fold_of[windows.classes == c])) > 1]
    fold_of[~np.isin(windows.classes, testable)] = -1

    confusions: dict[Classifier, Confusion] = {}
    for fold in each(sorted(set(fold_of) - {-1}), "Validating"):
        model = _fit(frontend, windows.where(fold_of != fold), labels, options)
        features, classes = windows.where(fold_of == fold)
        if options.features == "eco":
            features = histograms(model.frontend, features)
        classifiers = runtime.start(model).classifiers
        for name in get_args(Classifier):
            guesses = [classifiers[name].classify(array("i", row.tobytes())) for row in features]
            confusion = confusions.setdefault(name, Confusion())
            confusion.add((labels[c] for c in classes), (labels[c] for c in guesses))
    return confusions
