"""Fitting the classifiers of events, and scoring them on events that were held out."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.cluster import KMeans

from pacini_fw.classify.trained import NO_GUESS
from pacini_fw.event_pipeline import OTHER, EventPipeline

from ...hosted import runner
from ...hosted.events import EventScores, Report
from ...model import ClassifierName, Model, WhiteningSpec
from ...model.frontend import Frontend
from ...progress import each
from ...recordings.clips import Clip
from ..costs import band_costs
from ..forest import fit_forest
from ..neighbours import neighbours_in
from ..options import TrainOptions
from ..whitening import MOST_DIMENSIONS, fit_whitening, shrinkage_for, whitened
from ..windows import Windows
from .instances import Cuts
from .limits import Limits, limits_for

CLASSIFIERS: tuple[ClassifierName, ...] = ("knn", "forest")
_MOST_ROWS = 20_000  # to fit on
# An event has many forms, so directions that part no classes count for more than in states.
_SOUND_WEIGHT, _MOTION_WEIGHT = 0.5, 0.8
_LEAST_SHRINKAGE = 0.1
_MOSTLY_KNOCKS = 0.2  # of the rows are gentler copies, where three events in five are knocks
_MOST_FORMS, _EVENTS_A_FORM = 4, 15


@dataclass(frozen=True)
class EventFitter:
    """Fits models of these classes on one front end."""

    frontend: Frontend
    labels: tuple[str, ...]
    options: TrainOptions
    copies: Sequence[int]  # the numbers of the instances that were not recorded as they are

    def fit(self, windows: Windows) -> Model:
        """Its radius is one that only the windows themselves suggest."""
        windows = windows.thinned(_MOST_ROWS // len(self.labels))
        values, classes, whitening = windows.values, windows.classes, self._whitening(windows)
        knn = neighbours_in(whitening, values, classes, 4 if self.options.lean else 16)
        return Model(
            labels=self.labels,
            classifier="knn",
            frontend=self.frontend,
            costs=band_costs(self.frontend, ()),
            sensitivity=round(100 * self.options.sensitivity),
            neighbours=knn,
            forest=fit_forest(values, classes, whitening, self.options.seed),
        )

    def _whitening(self, windows: Windows) -> WhiteningSpec:
        """People make one gesture in several ways, so a class with many is split into forms."""
        assert self.frontend.gate
        is_copy = np.isin(windows.sources, self.copies)
        if self.frontend.gate.has_path and is_copy.mean() < _MOSTLY_KNOCKS:
            windows = windows.where(~is_copy)  # or size would count for less in the gestures too
        size = windows.values.shape[1]
        fit = partial(
            fit_whitening,
            windows.values,
            windows.classes,
            range(size),
            max(shrinkage_for(size, len(set(windows.sources))), _LEAST_SHRINKAGE),
            _MOTION_WEIGHT if self.frontend.gate.has_path else _SOUND_WEIGHT,
            min(len(self.labels) + (10 if self.options.lean else 32), MOST_DIMENSIONS),
        )
        if not self.frontend.gate.has_path:
            return fit()
        points, forms = whitened(fit(), windows.values), _MOST_FORMS * windows.classes
        for own in (windows.classes == label for label in np.unique(windows.classes)):
            count = min(len(set(windows.sources[own])) // _EVENTS_A_FORM, _MOST_FORMS)
            if count > 1:
                forms[own] += KMeans(count, n_init=1, random_state=0).fit_predict(points[own])
        return fit(forms)

    def validate(
        self, windows: Windows, cuts: Cuts, clips: Sequence[Clip]
    ) -> tuple[Limits, dict[ClassifierName, EventScores]]:
        """The limits that held-out events ask for, and each classifier's scores under them."""
        folds = [
            (self.fit(learned), _as_met(tested))
            for learned, tested in map(windows.split, each(windows.tested_folds(), "Validating"))
        ]
        assert self.frontend.gate
        limits = limits_for(folds, cuts, self.frontend.gate.has_path)
        folds = [(limits.applied_to(model), _recorded(tested, cuts)) for model, tested in folds]
        scores = {name: self._scores(name, folds, cuts, clips) for name in CLASSIFIERS}
        return limits, scores if scores["knn"].events else {}

    def _scores(
        self,
        name: ClassifierName,
        folds: list[tuple[Model, Windows]],
        cuts: Cuts,
        clips: Sequence[Clip],
    ) -> EventScores:
        reports, tested_labels = defaultdict(list), set[str]()
        for model, tested in folds:
            pipeline = runner.start(model, runner.RunOptions(name)).pipeline
            assert isinstance(pipeline, EventPipeline)
            for features, number in zip(tested.values, tested.sources, strict=True):
                one, verdict = cuts.instances[number], pipeline.classifiers
                tested_labels.add(one.label)
                verdict.decide(array("i", features.tobytes()))
                if not pipeline.is_silent() and verdict.best != NO_GUESS:
                    label = self.labels[verdict.best] if verdict.is_known() else None
                    times = one.opening.start_s, one.opening.end_s, one.opening.closed_s
                    reports[one.clip].append(Report(*times, label))
        scores, firing = EventScores(), set(self.labels) - {OTHER}
        for number, clip in enumerate(clips):
            counted = [
                one
                for one in cuts.occurrences[number]
                if one.label in tested_labels or one.label == OTHER
            ]
            scores.add(clip, counted, reports[number], firing)
        return scores


def _as_met(windows: Windows) -> Windows:
    """Each instance as the gate cut it, which is its first row; and any taught examples."""
    return windows.where(np.unique(windows.sources, return_index=True)[1])


def _recorded(windows: Windows, cuts: Cuts) -> Windows:
    """Without taught examples, and without the copies in noise."""
    is_own = [n >= 0 and not cuts.instances[n].is_noisy for n in windows.sources]
    return windows.where(np.array(is_own, bool))
