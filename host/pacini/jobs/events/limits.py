"""How far an event may lie from the trained ones, and still be known."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pacini_fw.event_pipeline import OTHER
from pacini_fw.kernels.wide_sums import OCTAVE

from ...model import Model
from ...training import tuning
from ...training.neighbours import nearest_to, radius_at
from ...training.windows import Windows
from .instances import Cuts

_FEW_EVENTS_A_CLASS = 3


class Limits(NamedTuple):
    """The limits of the events and of the class OTHER, counted as `tuning.EventTuning` says."""

    events: float
    other: float

    def applied_to(self, model: Model) -> Model:
        """A copy of a model that was just fitted, with these limits."""
        knn = radius_at(model.neighbours, self.events * _step_of(model))
        excess = round(2 * OCTAVE * math.log2(self.other / self.events))
        return model.model_copy(update={"neighbours": knn, "other_excess": excess})


def limits_for(
    folds: Sequence[tuple[Model, Windows]], cuts: Cuts, tuned: tuning.EventTuning
) -> Limits:
    """The limits for each fold's model and its held-out events, varied copies included."""
    of_events: list[float] = []
    of_other: list[float] = []
    for model, tested in folds:
        distances = nearest_to(model.neighbours, tested.values).distances / _step_of(model)
        distances[~tested.is_recorded] *= tuning.TAUGHT_ROOM
        for label, distance in zip(tested.classes, distances, strict=True):
            (of_other if model.labels[label] == OTHER else of_events).append(distance)
    counts = [count for label, count in cuts.counts().items() if label != OTHER]
    # The furthest of a few events is unlikely to be the furthest that will come, so add some room.
    held_out = np.quantile(of_events or [0], tuned.known_share) * (1 + 0.5 * sum(counts) ** -0.5)
    fewness = min(_FEW_EVENTS_A_CLASS / float(np.median(counts)), 1)
    limit = max(float(held_out), tuned.limit_with_few * math.sqrt(fewness), tuned.least_limit)
    other = np.quantile(of_other or [0], tuning.OTHER_KNOWN_SHARE)
    return Limits(limit, float(np.clip(other, limit, tuning.OTHER_MOST_LIMIT * limit)))


def _step_of(model: Model) -> float:
    """The usual whitened distance that one step in every feature makes.

    Limits are counted in this because, unlike a fitted radius, it differs little between folds.
    """
    whitening = model.neighbours.whitening
    weights = np.array(whitening.matrix) / np.exp2(whitening.shifts) / 2**whitening.shift
    return float(np.linalg.norm(weights)) or 1
