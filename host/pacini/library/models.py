"""Saving, loading, scoring, running and exporting a trained model from Python."""

import warnings
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from ..compiler.export import export as write_bundle
from ..deploy.boards import find_board
from ..deploy.deployment import DeployOptions, deploy_anyhow
from ..deploy.footprint import Footprint
from ..hosted import runner
from ..jobs import alarm, events, job_named, states
from ..jobs.alarm.scoring import AlarmEvaluation
from ..jobs.alarm.trend import Snapshot, trend_of
from ..jobs.base import EvaluateOptions
from ..jobs.events.scoring import EventEvaluation
from ..jobs.states.scoring import Evaluation
from ..model import ClassifierName, Model, modelfile
from ..recordings.channels import with_unit
from ..recordings.clips import Clip, clips_of, passed_over
from ..recordings.for_model import later, read_clip
from ..recordings.labelling import without_numbers
from ..recordings.recording import ReadOptions, Take
from .recordings import takes_of, warn_of_short


class Prediction(NamedTuple):
    """The verdict on one window or event, as a board would print it.

    `t` is the end of the window, in seconds. `label` is `best`, or None if the window is like no
    class. `anomaly` is the distance from what is known, where 1 is the limit. Only an alarm has
    `alarm`, `warning` and an accelerometer's quantities, and only an event has `start` and `end`.
    """

    t: float
    best: str | None
    label: str | None
    confidence: float
    bands_on: int
    context: str | None
    anomaly: float | None
    alarm: bool | None
    start: float | None = None
    end: float | None = None
    warning: bool | None = None
    axis: str | None = None
    rms_g: float | None = None
    peak_g: float | None = None
    velocity_mm_s: float | None = None
    dominant_hz: float | None = None


def save(model: Model, path: str | Path) -> None:
    """Write the file that `pacini flash` and the other commands take."""
    modelfile.check_replaceable(Path(path))
    modelfile.save(model, Path(path))


def load(path: str | Path) -> Model:
    """Read a model file."""
    return modelfile.load(Path(path))


def evaluate(
    model: Model,
    recordings: Iterable[Take],
    *,
    unit: str = "",
    classifier: ClassifierName | None = None,
    stride: int | None = None,
    detect_context: bool = False,
    regulate: bool = False,
    sensitivity: float | None = None,
) -> Evaluation:
    """Score every labelled window, in the board's arithmetic."""
    options = EvaluateOptions(
        classifier, stride, regulate, sensitivity=sensitivity, detect_context=detect_context
    )
    return states.JOB.evaluate(model, _clips(model, recordings, unit), options)


def evaluate_alarm(
    model: Model,
    recordings: Iterable[Take],
    *,
    unit: str = "",
    healthy: Collection[str] = (),
    sensitivity: float | None = None,
    alarm_after_s: float | None = None,
) -> AlarmEvaluation:
    """Count the faults that an alarm catches, and its false alarms.

    A class is a fault unless the model was trained on it, or `healthy` names it.
    """
    healthy = [healthy] if isinstance(healthy, str) else healthy
    options = EvaluateOptions(sensitivity=sensitivity, alarm_after_s=alarm_after_s, healthy=healthy)
    return alarm.JOB.evaluate(model, _clips(model, recordings, unit), options)


def evaluate_events(
    model: Model,
    recordings: Iterable[Take],
    *,
    unit: str = "",
    classifier: ClassifierName | None = None,
    sensitivity: float | None = None,
) -> EventEvaluation:
    """Score a model of events on streams or clips: right, wrong, missed, doubled and false."""
    options = EvaluateOptions(classifier, sensitivity=sensitivity)
    return events.JOB.evaluate(model, _clips(model, recordings, unit), options)


def predict(
    model: Model,
    recording: Take | str | Path,
    *,
    rate_hz: float | None = None,
    unit: str = "",
    label_column: str | int = "",
    window_per_line: int | None = None,
    classifier: ClassifierName | None = None,
    context: str | None = None,
) -> list[Prediction]:
    """Label a recording or a file over time, exactly as a board would."""
    if isinstance(recording, Take):
        clips = _clips(model, [recording], unit)
    else:
        inputs = runner.inputs_of(model.frontend)
        reading = ReadOptions(rate_hz, (), str(label_column), window_per_line)
        clips = read_clip(Path(recording), inputs, model.frontend.hops, reading, unit)
    pacini = runner.start(model, runner.RunOptions(classifier, context=context))
    lines = (later(m, clip.start_s) for clip in clips for m in runner.messages(pacini, clip))
    return [Prediction._make(map(line.get, Prediction._fields)) for line in lines if "t" in line]


def trend(
    model: Model,
    folder: str | Path,
    *,
    rate_hz: float | None = None,
    unit: str = "",
    sensitivity: float | None = None,
) -> list[Snapshot]:
    """Judge a folder's recordings in the order of their names; or read a journal's CSV file.

    Each recording that cannot be used gives a warning.
    """
    found = trend_of(model, Path(folder), ReadOptions(rate_hz), unit, sensitivity)
    for path, reason in passed_over(found.clips):
        warnings.warn(f"{path} {reason}", stacklevel=2)
    return found.snapshots


def export(
    model: Model, folder: str | Path, *, board: str = "pico", sensor: str | None = None
) -> Footprint:
    """Write the files that a board needs, and return the load, RAM and flash that they take.

    `board` is a name or a TOML file. `sensor` is as `--sensor`, and is chosen if it is None.
    """
    done = deploy_anyhow(model, find_board(board), DeployOptions(sensor), warnings.warn)
    write_bundle(done.bundle, Path(folder))
    return done.footprint


def _clips(model: Model, recordings: Iterable[Take], unit: str) -> list[Clip]:
    inputs = runner.inputs_of(model.frontend)
    takes = with_unit(takes_of(recordings), unit)
    if job_named(model.job).ignores_numbers:
        takes = without_numbers(takes)
    clips = clips_of(takes, inputs, model.frontend.hops)
    warn_of_short(takes, clips)
    return clips
