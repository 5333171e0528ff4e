"""Fitting the classifiers of events, and taking their limits and scores from held-out events."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans

from pacini_fw.classify.trained import NO_GUESS
from pacini_fw.event_pipeline import OTHER, EventPipeline
from pacini_fw.kernels.wide_sums import OCTAVE

from ...classifiers import on_features
from ...hosted import runner
from ...hosted.openings import Report
from ...model import ClassifierName, Model, WhiteningSpec
from ...progress import each
from ...recordings.clips import Clip
from ...training import tuning
from ...training.neighbours import nearest_to, neighbours_in, radius_at
from ...training.task import Task
from ...training.whitening import MOST_DIMENSIONS, fit_whitening, shrinkage_for, whitened
from ...training.windows import Windows
from ..windows import MOST_WINDOWS
from .instances import Cuts
from .scoring import EventScores

CLASSIFIERS = on_features("events")
_FEW_EVENTS_A_CLASS = 3


class Limits(NamedTuple):
    """The distances, in `_step_of` units, past which an event, or one of OTHER, is unknown."""

    events: float
    other: float

    def applied_to(self, model: Model) -> Model:
        """A copy of a model that was just fitted, with these limits."""
        knn = radius_at(model.neighbours, self.events * _step_of(model))
        excess = round(2 * OCTAVE * math.log2(self.other / self.events))
        return model.model_copy(update={"neighbours": knn, "other_excess": excess})


def _limits_for(
    folds: Sequence[tuple[Model, Windows]], cuts: Cuts, tuned: tuning.EventTuning
) -> Limits:
    """One pair of limits, from the distances of every fold's held-out events and varied copies."""
    of_events: list[float] = []
    of_other: list[float] = []
    for model, tested in folds:
        distances = nearest_to(model.neighbours, tested.values).distances / _step_of(model)
        distances[~tested.is_recorded] *= tuning.TAUGHT_ROOM
        for label, distance in zip(tested.classes, distances, strict=True):
            (of_other if model.labels[label] == OTHER else of_events).append(distance)
    counts = [count for label, count in cuts.counts().items() if label != OTHER]
    # Later events may lie further off than these did, so add a margin that is wider for few events.
    held_out = np.quantile(of_events or [0], tuned.known_share) * (1 + 0.5 * sum(counts) ** -0.5)
    fewness = min(_FEW_EVENTS_A_CLASS / float(np.median(counts)), 1)
    limit = max(float(held_out), tuned.limit_with_few * math.sqrt(fewness), tuned.least_limit)
    other = np.quantile(of_other or [0], tuning.OTHER_KNOWN_SHARE)
    return Limits(limit, float(np.clip(other, limit, tuning.OTHER_MOST_LIMIT * limit)))


def _step_of(model: Model) -> float:
    """The typical whitened distance that results if every feature is off by one.

    This is the unit of `Limits` because, unlike a fitted radius, it differs little between folds.
    """
    whitening = model.neighbours.whitening
    weights = np.array(whitening.matrix) / np.exp2(whitening.shifts) / 2**whitening.shift
    return float(np.linalg.norm(weights)) or 1


class EventFitter:
    """Fits and validates models on `windows`, whose `sources` are indexes into `cuts.instances`."""

    def __init__(self, task: Task, cuts: Cuts, windows: Windows) -> None:
        gate = task.catalogue.frontend.gate
        assert gate
        self._task, self.cuts, self.windows = task, cuts, windows
        self.is_motion = gate.has_path
        self._tuning = tuning.MOTION_EVENTS if gate.has_path else tuning.SOUND_EVENTS
        self._varied = [number for number, one in enumerate(cuts.instances) if one.is_varied]
        self._settings = {name: one.choose(task, windows) for name, one in CLASSIFIERS.items()}

    def fit(self, windows: Windows) -> Model:
        """A model with every classifier. Its radius is provisional, until `Limits` sets one."""
        task = self._task
        windows = windows.thinned(MOST_WINDOWS // len(task.labels))
        examples_a_class = 4 if task.options.lean else 16
        whitening = self._whitening(windows)
        knn = neighbours_in(whitening, windows.values, windows.classes, examples_a_class)
        model = task.model(knn)
        for name, classifier in CLASSIFIERS.items():
            model = classifier.fit(model, task, windows, self._settings[name])
        return model

    def _whitening(self, windows: Windows) -> WhiteningSpec:
        is_varied = np.isin(windows.sources, self._varied)
        if self.is_motion and is_varied.mean() < tuning.MOSTLY_KNOCKS:
            # Leave out the gentler copies of a few knocks, or the whitening would learn to ignore
            # an event's size, which gestures need.
            windows = windows.where(~is_varied)
        size, events = windows.values.shape[1], len(set(windows.sources))
        spare_dimensions = 10 if self._task.options.lean else 32
        fit = partial(
            fit_whitening,
            windows.values,
            windows.classes,
            inputs=range(size),
            shrinkage=max(shrinkage_for(size, events), tuning.EVENT_LEAST_SHRINKAGE),
            other_weight=self._tuning.other_weight,
            dimensions=min(len(self._task.labels) + spare_dimensions, MOST_DIMENSIONS),
        )
        if not self.is_motion:
            return fit()
        # People make one gesture in several ways, so cluster a large class into subclasses (forms).
        points, forms = whitened(fit(), windows.values), tuning.MOST_FORMS * windows.classes
        for own in (windows.classes == label for label in np.unique(windows.classes)):
            count = min(len(set(windows.sources[own])) // tuning.EVENTS_A_FORM, tuning.MOST_FORMS)
            if count > 1:
                forms[own] += KMeans(count, n_init=1, random_state=0).fit_predict(points[own])
        return fit(forms=forms)

    def validate(self, clips: Sequence[Clip]) -> tuple[Limits, dict[ClassifierName, EventScores]]:
        """Set the limits from held-out events, and score each classifier under those limits."""
        splits = map(self.windows.split, each(self.windows.tested_folds(), "Validating"))
        # An instance's first row is the one that the gate really cut. The rest are variants of it.
        folds = [
            (self.fit(learned), tested.where(np.unique(tested.sources, return_index=True)[1]))
            for learned, tested in splits
        ]
        limits = _limits_for(folds, self.cuts, self._tuning)
        folds = [(limits.applied_to(model), tested) for model, tested in folds]
        scores = {name: self._scores(name, folds, clips) for name in CLASSIFIERS}
        return limits, scores if scores["knn"].events else {}

    def _scores(
        self, name: ClassifierName, folds: list[tuple[Model, Windows]], clips: Sequence[Clip]
    ) -> EventScores:
        reports, scored_labels, labels = defaultdict(list), {OTHER}, self._task.labels
        for model, tested in folds:
            pipeline = runner.start(model, runner.RunOptions(name)).pipeline
            assert isinstance(pipeline, EventPipeline)
            # Only what the user recorded is scored, without taught examples and varied copies.
            own = tested.where(tested.is_recorded & ~np.isin(tested.sources, self._varied))
            for features, number in zip(own.values, own.sources, strict=True):
                one, verdict = self.cuts.instances[number], pipeline.classifiers
                scored_labels.add(one.label)
                verdict.decide(array("i", features.tobytes()))
                if not pipeline.is_silent() and verdict.best != NO_GUESS:
                    label = labels[verdict.best] if verdict.is_known() else None
                    times = one.opening.start_s, one.opening.end_s, one.opening.closed_s
                    reports[one.clip].append(Report(*times, label))
        scores = EventScores()
        for number, clip in enumerate(clips):
            scored = [one for one in self.cuts.occurrences[number] if one.label in scored_labels]
            scores.add(clip, scored, reports[number], firing=set(labels) - {OTHER})
        return scores
