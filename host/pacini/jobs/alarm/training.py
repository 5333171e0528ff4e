"""Training an alarm, and finding how often it would be raised falsely."""

from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pacini_fw.watching.alarm import Alarm
from pacini_fw.watching.bands import Bands

from ...compiler.model.watch import band_tables
from ...errors import PaciniError
from ...model import meter
from ...model.alarm import AlarmSpec, usual_after_ms
from ...scores import Facts, Summary
from ...training.healthy import MOST_DIMENSIONS
from ...training.prune import pruned, without_unused_bands
from ...training.taught import learned_states
from ...training.windows import Windows
from ...words import counted, listed, short_name
from ..results import Prepared
from ..window_advice import on_windows
from ..windows import Validation, WindowTraining, measure
from .false_alarms import FalseAlarms
from .fitting import with_limit


@dataclass(frozen=True, kw_only=True)
class AlarmTraining(WindowTraining):
    """A trained alarm. `anomalies` and `raised` have an item for each of the `held_out` windows."""

    spec: AlarmSpec
    held_out: Windows
    anomalies: np.ndarray
    raised: NDArray[np.bool_]
    false_alarms: FalseAlarms
    level_limit_db: float
    silent_windows: int  # These were left out, since a dead sensor must not become healthy.

    def own_advice(self) -> list[str]:
        found = []
        if self.prepared.is_job_implied:
            found.append(
                f"The recordings have only one class, {self.model.labels[0]!r}, so it was taken as "
                "healthy and this is an alarm, as with --alarm. To tell classes apart, add a "
                "subfolder for another, or name a column of labels with --label-column."
            )
        alarming = set(self.held_out.sources[self.raised].tolist())
        if strange := sorted({short_name(self.clips[number].path) for number in alarming}):
            found.append(
                f"{listed(strange)}: unlike all the rest, at least in part, and so a false alarm "
                "when held out. The model takes that as healthy too. If it is a state of its own, "
                "give it a subfolder; if it is a fault or a disturbance, cut it out. The report "
                "shows when."
            )
        if self.silent_windows:
            found.append(
                f"{self.silent_windows} windows stand still on every channel, as a dead sensor's "
                "do. They were left out, and would raise the alarm."
            )
        remedy = "If they are one state on several days, put them in one subfolder."
        return found + on_windows(self, remedy)

    def facts(self) -> Facts:
        return super().facts() | self.false_alarms.facts() | {"level_limit_db": self.level_limit_db}

    def summary(self) -> Summary:
        lines = self.about_the_data("healthy state")
        if self.confusion and len(self.model.labels) > 1:
            lines += self.confusion.summary("held-out windows", self.coverage)
        if count := sum(len(one.rows) for one in self.spec.learned):
            lines.append(f"It keeps {counted(count, 'healthy state')} that a board learned.")
        is_sound = all(s.is_sound and len(s.channels) == 1 for s in self.model.frontend.streams)
        return [
            *lines,
            f"From the drift in the recordings, it allows a change of level of up to about "
            f"{self.level_limit_db:.1f} dB.",
            f"{self.false_alarms.flagged_share:.1%} of held-out windows were past the limit. The "
            f"alarm is raised when that lasts {self.spec.after_ms / 1000:g} s.",
            str(self.false_alarms),
            *([] if is_sound else [meter.coverage(self.model)]),
        ]


def fit_alarm(prepared: Prepared) -> AlarmTraining:
    """Fit the healthy states, set the limit, and run the alarm over the held-out windows."""
    catalogue, after_s = prepared.catalogue, prepared.options.alarm_after_s
    frontend, groups, labels = catalogue.frontend, catalogue.groups, prepared.labels
    learned = learned_states(catalogue, [one for one in prepared.lessons if one.is_of_states])
    # Folds in order keep neighbouring times together, so that a slow drift shows between them.
    measured = measure(prepared, in_order=True)
    live = _with_signal(prepared, measured.labelled)
    folded = _with_signal(prepared, measured.folded).testable()
    _check_enough(prepared, live, folded)

    # The band-pass additions show which frequency moved, but taught examples do not have them.
    inputs = groups["chosen"] + groups["additions"]
    if prepared.has_taught or prepared.options.lean or len(inputs) > MOST_DIMENSIONS:
        inputs = groups["chosen"]
    healthy = with_limit(frontend, live, folded, inputs)
    held_out, reference = healthy.held_out, None
    if inputs != groups["taught"]:
        reference = with_limit(frontend, live, folded, groups["taught"]).neighbours
    spec = AlarmSpec(
        after_ms=usual_after_ms(frontend) if after_s is None else round(1000 * after_s),
        centres=healthy.centres.astype(int).tolist(),
        learned=tuple(learned),
    )
    model = prepared.model(healthy.neighbours, reference=reference, alarm=spec)

    windows, anomalies = (
        held_out.windows,
        held_out.anomalies(frontend.hops) * model.sensitivity / 100,
    )
    raised, false_alarms = _run_alarm(spec, frontend.hop_s, windows, anomalies > 1)
    validation = Validation()
    rows = zip(windows.classes, held_out.guesses, windows.sources, anomalies, strict=True)
    for label, guess, source, anomaly in rows:
        validation.add(labels[label], labels[guess], anomaly <= 1, int(source))
    return AlarmTraining(
        prepared=prepared,
        model=without_unused_bands(pruned(model), 0),
        measured=measured,
        catalogue_model=model,
        validation={model.classifier: validation},
        spec=spec,
        held_out=windows,
        anomalies=anomalies,
        raised=raised,
        false_alarms=false_alarms,
        level_limit_db=healthy.limits.gain_db,
        silent_windows=len(measured.labelled) - len(live),
    )


def _with_signal(prepared: Prepared, windows: Windows) -> Windows:
    """The windows without those of a dead sensor, which must not become a healthy state."""
    tables = band_tables(prepared.catalogue.frontend, prepared.catalogue.groups["taught"])
    bands = Bands(**tables)
    silent = [bands.are_silent(array("i", row.tobytes())) for row in windows.values]
    return windows.where(~np.array(silent, bool))


def _check_enough(prepared: Prepared, live: Windows, folded: Windows) -> None:
    if flat := [name for number, name in enumerate(prepared.labels) if number not in live.classes]:
        raise PaciniError(
            f"The recordings of {flat[0]!r} stand still on every channel, as a dead sensor's do, "
            "and that is never healthy. Check the sensor, or record with more decimal places."
        )
    if not folded.tested_folds():
        least_s = 2 * prepared.catalogue.frontend.window_s
        raise PaciniError(
            "An alarm's limit comes from recordings that are held out, and these are too short to "
            f"hold any out. Record for minutes; {least_s:.3g} s is the least."
        )


def _run_alarm(
    spec: AlarmSpec, hop_s: float, windows: Windows, flagged: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], FalseAlarms]:
    """Whether the firmware's alarm is raised at each window, and how many alarms that makes."""
    alarm, false_alarms = Alarm(spec.after_ms, round(1e9 * hop_s)), FalseAlarms()
    raised = np.zeros(len(windows), bool)
    for run in windows.runs():
        alarm.clear()
        for at in range(run.start, run.stop):
            alarm.see(flagged[at])
            raised[at] = alarm.raised
        false_alarms += FalseAlarms.of(list(raised[run]), list(flagged[run]), alarm.windows, hop_s)
    return raised, false_alarms
