"""Fitting an alarm on healthy windows alone, and finding how often it would be raised falsely."""

import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacini_fw.watching.alarm import Alarm
from pacini_fw.watching.bands import Bands

from ..compiler.watch import band_tables
from ..errors import PaciniError
from ..hosted.false_alarms import FalseAlarms
from ..model import Model
from ..model.alarm import AlarmSpec, LearnedStates, usual_after_ms
from ..model.frontend import Frontend
from ..progress import bar, each
from .costs import band_costs
from .featuresets import Catalogue
from .healthy import MOST_DIMENSIONS, Healthy, fit_healthy, knocks_among
from .limit import distances_of, lasting, limit_for, radius_at
from .options import TrainOptions
from .validation import Validation
from .windows import Windows

_MOST_WINDOWS = 20_000  # to fit on
_FAULT = re.compile(
    r"^(fault|anomal|abnormal|broken|fail|defect|damage|unhealthy|bad(?![a-z]))(?!.*(free|less))",
    re.I,
)


@dataclass(frozen=True)
class HeldOut:
    """Every window that could be held out, as a model that had not seen it judged it."""

    windows: Windows
    guesses: NDArray[Any]
    distances: NDArray[Any]  # in that model's own radius
    steady: NDArray[Any]  # the same, without knocks


@dataclass(frozen=True)
class AlarmFindings:
    """How an alarm did on held-out windows, each under a limit that the other folds set."""

    windows: Windows
    anomalies: NDArray[Any]
    raised: NDArray[np.bool_]
    false_alarms: FalseAlarms
    silent_windows: int  # that were left out

    @property
    def alarming_clips(self) -> list[int]:
        """The numbers of those in which it was raised."""
        return sorted(set(self.windows.sources[self.raised].tolist()))


def fit_alarm(
    catalogue: Catalogue,
    labels: tuple[str, ...],
    whole: Windows,
    folded: Windows,
    options: TrainOptions,
    learned: Sequence[LearnedStates],
) -> tuple[Model, Validation, AlarmFindings]:
    """The model of the `whole` windows, with its limit from the `folded` ones."""
    frontend, taught = catalogue.frontend, catalogue.groups["taught"]
    live, folded = _with_signal(catalogue, whole), _with_signal(catalogue, folded).testable()
    _check_enough(live, folded, labels, frontend)
    inputs = _inputs(catalogue, has_taught=bool((whole.sources < 0).any()))
    healthy, held_out = _with_limit(frontend, live, folded, inputs)
    reference = None if inputs == taught else _with_limit(frontend, live, folded, taught)[0]
    after_s = options.alarm_after_s
    model = Model(
        labels=labels,
        classifier="knn",
        frontend=frontend,
        costs=band_costs(frontend, ()),
        sensitivity=round(100 * options.sensitivity),
        neighbours=healthy.neighbours,
        reference=reference.neighbours if reference else None,
        alarm=AlarmSpec(
            after_ms=usual_after_ms(frontend) if after_s is None else round(1000 * after_s),
            centres=healthy.centres.astype(int).tolist(),
            learned=tuple(learned),
        ),
    )
    findings = replace(_findings(model, held_out), silent_windows=len(whole) - len(live))
    return model, _validation(labels, held_out, findings.anomalies), findings


def _with_signal(catalogue: Catalogue, windows: Windows) -> Windows:
    """A dead sensor must not become a healthy state."""
    tables = band_tables(catalogue.frontend, catalogue.groups["taught"])
    bands = Bands(tables, windows.values.shape[1])
    silent = [bands.are_silent(array("i", row.tobytes())) for row in windows.values]
    return windows.where(~np.array(silent, bool))


def _check_enough(
    live: Windows, folded: Windows, labels: tuple[str, ...], frontend: Frontend
) -> None:
    if faults := [name for name in labels if _FAULT.search(name)]:
        raise PaciniError(
            f"An alarm takes every class as healthy, and {faults[0]!r} is named as a fault. Move "
            "it to a folder for `pacini evaluate`, or rename it."
        )
    if flat := [name for number, name in enumerate(labels) if number not in live.classes]:
        raise PaciniError(
            f"The recordings of {flat[0]!r} stand still on every channel, as a dead sensor's do, "
            "and that is never healthy. Check the sensor, or record with more decimal places."
        )
    if not folded.tested_folds():
        raise PaciniError(
            "An alarm's limit comes from recordings that are held out, and these are too short to "
            f"hold any out. Record for minutes; {2 * frontend.window_s:.3g} s is the least."
        )


def _inputs(catalogue: Catalogue, has_taught: bool) -> list[int]:
    """The band-pass additions show which frequency moved, but taught examples lack them."""
    chosen, additions = catalogue.groups["chosen"], catalogue.groups["additions"]
    return chosen + additions * (not has_taught and len(chosen + additions) <= MOST_DIMENSIONS)


def _with_limit(
    frontend: Frontend, whole: Windows, folded: Windows, inputs: Sequence[int]
) -> tuple[Healthy, HeldOut]:
    longest = round(usual_after_ms(frontend) / 1000 / frontend.hop_s)

    def fitted(windows: Windows) -> Healthy:
        calm = ~knocks_among(windows, inputs, longest)
        most = _MOST_WINDOWS // len(set(whole.classes))
        return fit_healthy(frontend, windows.thinned(most, among=calm), inputs)

    guesses, distances = [], []
    for learned, unseen in map(folded.split, each(folded.tested_folds(), "Validating")):
        knn = fitted(learned).neighbours
        classes, far = distances_of(knn, unseen)
        guesses.append(classes)
        distances.append(far / math.sqrt(knn.radius))
    tested = [np.flatnonzero(folded.folds == fold) for fold in folded.tested_folds()]
    windows, far = folded.where(np.concatenate(tested)), np.concatenate(distances)
    steady = lasting(far * ~knocks_among(windows, inputs, longest), windows, frontend.hops)
    held_out = HeldOut(windows, np.concatenate(guesses), far, steady)
    with bar("Fitting"):
        healthy = fitted(whole)
    limit = limit_for(steady)
    knn = radius_at(healthy.neighbours, limit * math.sqrt(healthy.neighbours.radius))
    return replace(healthy, neighbours=knn), held_out


def _findings(model: Model, held_out: HeldOut) -> AlarmFindings:
    assert model.alarm
    windows, hop_s = held_out.windows, model.frontend.hop_s
    limits = {
        fold: limit_for(held_out.steady[windows.folds != fold]) for fold in set(windows.folds)
    }
    anomalies = held_out.distances / [limits[f] for f in windows.folds] * model.sensitivity / 100
    alarm, false_alarms = Alarm(model.alarm.after_ms, round(1e9 * hop_s)), FalseAlarms()
    raised = np.zeros(len(windows), bool)
    for run in windows.runs():
        alarm.clear()
        for at in range(run.start, run.stop):
            alarm.see(anomalies[at] > 1)
            raised[at] = alarm.raised
        false_alarms += FalseAlarms.of(
            list(raised[run]), list(anomalies[run] > 1), alarm.windows, hop_s
        )
    return AlarmFindings(windows, anomalies, raised, false_alarms, 0)


def _validation(labels: tuple[str, ...], held_out: HeldOut, anomalies: NDArray[Any]) -> Validation:
    found, windows = Validation(), held_out.windows
    rows = zip(windows.classes, held_out.guesses, windows.sources, anomalies, strict=True)
    for label, guess, source, anomaly in rows:
        found.add(labels[label], labels[guess], anomaly <= 1, int(source))
    return found
