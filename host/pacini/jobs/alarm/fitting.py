"""Fitting an alarm's healthy states, and setting its limits from windows that were held out.

A window is judged by its shape and by its levels. The shape has dozens of features, among which a
change of level alone would be lost, so each has a limit of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pacini_fw.kernels.wide_sums import OCTAVE

from ...model import NeighboursSpec
from ...model.alarm import usual_after_ms
from ...model.bands import is_band_pass
from ...model.frontend import Frontend
from ...progress import bar, each
from ...training import tuning
from ...training.healthy import Healthy, fit_healthy, knocks_among, lasting
from ...training.windows import Windows
from ..windows import MOST_WINDOWS

_DECIBEL = OCTAVE / (10 * np.log10(2))  # A level rises by this much with each decibel.


class Allowance(NamedTuple):
    """How far a window may stray: in `shape`, in fitted radii, and in each channel's level."""

    shape: float
    levels: np.ndarray

    @property
    def gain_db(self) -> float:
        """The change of all levels together that reaches the limit by itself."""
        return float(1 / np.linalg.norm(_DECIBEL / self.levels))


@dataclass(frozen=True)
class HeldOut:
    """Every window that could be held out, as it was judged by a model that had not seen it.

    Each row of `gaps` has a window's distance in shape from the nearest centre, and then those of
    its levels. `steady` has them with brief knocks removed.
    """

    windows: Windows
    guesses: np.ndarray
    gaps: np.ndarray
    steady: np.ndarray

    def anomalies(self, hops: int) -> np.ndarray:
        """Each window's distance, in the limits that the other folds would have set."""
        found = np.zeros(len(self.windows))
        for own in (self.windows.folds == fold for fold in self.windows.tested_folds()):
            limits = np.hstack(_limits_for(self.steady[~own], hops))
            found[own] = np.linalg.norm(self.gaps[own] / limits, axis=1)
        return found


class Fitted(NamedTuple):
    """An alarm's examples, both whitened and as features, and the validation of their limits."""

    neighbours: NeighboursSpec
    centres: np.ndarray
    limits: Allowance
    held_out: HeldOut


def with_limit(
    frontend: Frontend, whole: Windows, folded: Windows, inputs: Sequence[int]
) -> Fitted:
    """Fit healthy states to `whole`, and set their limits by cross-validation on `folded`."""
    # A disturbance that is shorter than this many windows raises no alarm, so it is not learned.
    longest = round(usual_after_ms(frontend) / 1000 / frontend.hop_s)
    # Each split is a copy, so the features after the last input are left out to save memory.
    whole, folded = (replace(w, values=w.values[:, : max(inputs) + 1]) for w in (whole, folded))
    levels = _levels(frontend, inputs)

    def calm(windows: Windows) -> Windows:
        most = MOST_WINDOWS // len(set(whole.classes))
        return windows.thinned(most, among=~knocks_among(windows, inputs, longest))

    guesses, by_fold = [], []
    for learned, unseen in map(folded.split, each(folded.tested_folds(), "Validating")):
        healthy = fit_healthy(frontend, calm(learned), inputs)
        nearest, distances = healthy.nearest(unseen)
        moves = (unseen.values[:, inputs] - healthy.centres[nearest]) @ levels.T
        guesses.append(healthy.classes[nearest])
        by_fold.append(np.column_stack([distances, abs(moves)]))
    with bar("Fitting"):
        tested = [np.flatnonzero(folded.folds == fold) for fold in folded.tested_folds()]
        windows, gaps = folded.where(np.concatenate(tested)), np.vstack(by_fold)
        is_calm = ~knocks_among(windows, inputs, longest)
        steady = np.column_stack([lasting(gap * is_calm, windows, frontend.hops) for gap in gaps.T])
        limits, learned = _limits_for(steady, frontend.hops), calm(whole)
        healthy = _within(fit_healthy(frontend, learned, inputs), limits, levels)
    held_out = HeldOut(windows, np.concatenate(guesses), gaps, steady)
    return Fitted(healthy.for_a_board(learned), healthy.centres, limits, held_out)


def _levels(frontend: Frontend, inputs: Sequence[int]) -> np.ndarray:
    """For each channel, a row that adds its first band and its ratios up to its whole power."""
    listed, rows = frontend.listed_features(), dict[tuple[int, int], np.ndarray]()
    for place, (sensor, feature) in enumerate(listed[number] for number in inputs):
        is_cmb = not is_band_pass(frontend.streams[sensor], feature.band)
        if is_cmb and feature.kind in ("power", "ratio"):
            rows.setdefault((sensor, feature.channel), np.zeros(len(inputs)))[place] = 1
    return np.array([*rows.values()])


def _limits_for(steady: np.ndarray, hops: int) -> Allowance:
    """Limits that lie a margin beyond nearly all of these gaps, whose windows last `hops`."""
    alike = steady[steady[:, 0] <= tuning.ANOTHER_STATE]
    reach = np.quantile(alike, 0.99, axis=0) if len(alike) else np.ones(steady.shape[1])
    shape = np.clip(tuning.ALARM_MARGIN * reach[0], 1, tuning.ALARM_MOST_LIMIT)
    margin = tuning.ALARM_MARGIN * (1 + tuning.FEW_LEVELS * hops / max(len(steady), hops))
    least, most = (_DECIBEL * db for db in tuning.LEVEL_LIMITS_DB)
    levels = np.minimum(np.hypot(margin * reach[1:], least), most)
    # The channels' gaps add as squares, so each gets the room in which all may move together.
    return Allowance(float(shape), levels * np.sqrt(len(levels)))


def _within(healthy: Healthy, limits: Allowance, levels: np.ndarray) -> Healthy:
    """The same centres, with a metric that measures both the shape and the levels in limits."""
    rows = healthy.metric / limits.shape, levels / limits.levels[:, None]
    return healthy._replace(metric=np.vstack(rows))
