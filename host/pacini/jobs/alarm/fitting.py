"""Fitting an alarm's healthy states, and setting its limit from windows that were held out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...model.alarm import usual_after_ms
from ...model.frontend import Frontend
from ...progress import bar, each
from ...training import tuning
from ...training.healthy import Healthy, fit_healthy, knocks_among, lasting
from ...training.neighbours import nearest_to, radius_at
from ...training.windows import Windows
from ..windows import MOST_WINDOWS


@dataclass(frozen=True)
class HeldOut:
    """Every window that could be held out, as it was judged by a model that had not seen it.

    Distances are multiples of that model's radius. `steady` has them with brief knocks removed.
    """

    windows: Windows
    guesses: np.ndarray
    distances: np.ndarray
    steady: np.ndarray

    def anomalies(self) -> np.ndarray:
        """Each window's distance, divided by the limit that the other folds would have set."""
        folds = self.windows.folds
        limits = {fold: _limit_for(self.steady[folds != fold]) for fold in set(folds)}
        return np.array(self.distances / [limits[fold] for fold in folds])


def with_limit(
    frontend: Frontend, whole: Windows, folded: Windows, inputs: Sequence[int]
) -> tuple[Healthy, HeldOut]:
    """Fit healthy states to `whole`, and set their limit by cross-validation on `folded`."""
    # A disturbance that is shorter than this many windows raises no alarm, so it is not learned.
    longest = round(usual_after_ms(frontend) / 1000 / frontend.hop_s)
    # Each split is a copy, so the features after the last input are left out to save memory.
    whole, folded = (replace(w, values=w.values[:, : max(inputs) + 1]) for w in (whole, folded))

    def fitted(windows: Windows) -> Healthy:
        calm = ~knocks_among(windows, inputs, longest)
        most = MOST_WINDOWS // len(set(whole.classes))
        return fit_healthy(frontend, windows.thinned(most, among=calm), inputs)

    guesses, distances = [], []
    for learned, unseen in map(folded.split, each(folded.tested_folds(), "Validating")):
        knn = fitted(learned).neighbours
        nearest = nearest_to(knn, unseen.values)
        guesses.append(nearest.classes)
        distances.append(nearest.distances / math.sqrt(knn.radius))
    with bar("Fitting"):
        tested = [np.flatnonzero(folded.folds == fold) for fold in folded.tested_folds()]
        windows, far = folded.where(np.concatenate(tested)), np.concatenate(distances)
        calm_far = np.where(knocks_among(windows, inputs, longest), 0, far)
        steady = lasting(calm_far, windows, frontend.hops)
        healthy = fitted(whole)
    knn = radius_at(healthy.neighbours, _limit_for(steady) * math.sqrt(healthy.neighbours.radius))
    return Healthy(knn, healthy.centres), HeldOut(windows, np.concatenate(guesses), far, steady)


def _limit_for(steady: np.ndarray) -> float:
    """A limit, in radii, that lies a margin beyond nearly all of these held-out distances."""
    alike = steady[steady <= tuning.ANOTHER_STATE]
    reach = np.quantile(alike if len(alike) else 1, 0.99)
    return float(np.clip(tuning.ALARM_MARGIN * reach, 1, tuning.ALARM_MOST_LIMIT))
