"""Choosing the design of a model of states by validation."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...model.frontend import FAST_RATE_HZ
from ...scores import balanced_accuracy
from ...training import tuning
from ...training.folds import Measured
from ...training.mountings import has_mountings
from ...training.neighbours import nearest_to
from ...training.task import Task
from ...training.windows import Windows
from .design import CLASSIFIERS, FINER, Design, fit_examples


class _Trial(NamedTuple):
    """A design, and how its nearest neighbours did on the held-out windows."""

    design: Design
    accuracy: float
    # The next class is typically this many times further from a window than the one guessed.
    margin: float
    # For each window that was guessed rightly, these give its class and its distance in radii.
    classes: np.ndarray
    distances: np.ndarray


def choose_design(task: Task, windows: Windows, measured: Measured) -> Design:
    """Choose the features, the examples, the limit and each classifier's settings by the folds."""
    settings = {name: one.choose(task, windows) for name, one in CLASSIFIERS.items()}
    given = ("taught_tilt",) if task.has_taught_tilt else ()
    design = Design(settings, added_groups=given, budget=task.options.budget)
    if task.options.features == "eco" or not windows.tested_folds():
        return design
    best, groups = _tried(task, windows, design), task.catalogue.groups
    if windows.is_recorded.all():  # Taught examples lack the optional features.
        if groups["additions"]:
            best = _with_best_bands(task, windows, best)
        if groups["tilt"] and not task.options.offset:
            best = _with_tilt(task, windows, best, has_mountings(measured, groups["tilt"]))
    # Stretches of a class's only recording do not show how far another recording would lie.
    single = [task.labels.index(label) for label in measured.single_recording]
    distances = best.distances[~np.isin(best.classes, single)]
    far = np.quantile(distances, tuning.KNOWN_SHARE) if len(distances) else 0
    return replace(best.design, limit=float(np.clip(far, tuning.LEAST_LIMIT, tuning.MOST_LIMIT)))


def _with_tilt(task: Task, windows: Windows, best: _Trial, can_prove: bool) -> _Trial:
    """Add the tilt if it clearly helps, and the folds hold other mountings that `can_prove` it."""
    tilted = _tried(task, windows, best.design.adding("tilt"))
    gain = tilted.accuracy - best.accuracy
    if not can_prove:
        return best._replace(design=replace(best.design, unproven_tilt_gain=gain))
    return tilted if gain > tuning.MARGIN + _doubt(task, windows, best) else best


def _with_best_bands(task: Task, windows: Windows, best: _Trial) -> _Trial:
    """Try the band-pass bands, then their signs, and then finer bands in their place."""

    def better(design: Design, least_gain: float) -> _Trial:
        richer = _tried(task, windows, design)
        gain = richer.accuracy - best.accuracy
        # Close to a perfect score there is no room for a clear gain, so the margin decides.
        least_margin = best.margin * (1 if gain > 0 else tuning.WIDER_MARGIN)
        is_perfect = gain >= 0 and richer.accuracy >= 1 - tuning.MARGIN
        is_wider = is_perfect and richer.margin > least_margin
        return richer if is_wider or (best.accuracy < 1 and gain > least_gain) else best

    # Short recordings cannot prove a small gain, so the bands are added unless one is ruled out.
    best = better(best.design.adding("additions"), tuning.MARGIN - _doubt(task, windows, best))
    if best.design.added_groups:
        # Signs usually help for sound, which keeps them unless they clearly lose. Motion does not.
        is_fast = any(one.rate_hz >= FAST_RATE_HZ for one in task.catalogue.frontend.streams)
        clear = tuning.MARGIN + _doubt(task, windows, best)
        best = better(best.design.adding("signs"), -clear if is_fast else clear)
    if task.catalogue.groups["fine"]:
        finer = tuple(FINER[group] for group in best.design.added_groups or ["additions"])
        clear = tuning.MARGIN + _doubt(task, windows, best)
        best = better(replace(best.design, added_groups=finer), clear)
    return best


def _doubt(task: Task, windows: Windows, trial: _Trial) -> float:
    """The accuracy's margin of error: two standard errors, over windows that do not overlap."""
    separate_windows = len(windows) / task.catalogue.frontend.hops
    return 2 * math.sqrt(trial.accuracy * (1 - trial.accuracy) / separate_windows)


def _tried(task: Task, windows: Windows, design: Design) -> _Trial:
    """The design's trial with the fewest examples. It takes more only if they gain MARGIN."""
    counts = tuning.EXAMPLES_A_CLASS[: 1 if task.options.lean else None]
    best, *others = (_trial(task, windows, replace(design, examples_a_class=n)) for n in counts)
    for trial in others:
        if trial.accuracy > best.accuracy + tuning.MARGIN:
            best = trial
    return best


def _trial(task: Task, windows: Windows, design: Design) -> _Trial:
    """Validate the design's nearest neighbours."""
    folds = []
    for learned, tested in windows.splits():
        knn = fit_examples(task, learned, design)
        guesses, own, rivals = nearest_to(knn, tested.values)
        in_radii, ratios = own / math.sqrt(max(knn.radius, 1)), (rivals + 1) / (own + 1)
        folds.append((tested.classes, guesses, in_radii, ratios))
    truths, guesses, in_radii, ratios = map(np.concatenate, zip(*folds, strict=True))
    right = truths == guesses
    margin = math.exp(np.mean(np.where(right, 1, -1) * np.log(ratios)))
    return _Trial(
        design, balanced_accuracy(truths, guesses), margin, truths[right], in_radii[right]
    )
