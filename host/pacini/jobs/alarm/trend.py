"""How a machine changed over a series of recordings."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

from pacini_fw.result import Result

from ...errors import PaciniError
from ...hosted import runner
from ...model import Model
from ...recordings.clips import Clip
from ...recordings.recording import ReadOptions
from ...recordings.snapshots import Snapshots


class Snapshot(NamedTuple):
    """One `recording`, by its path within the folder, and what a model made of its `windows`.

    `anomaly` is their median, which one knock does not move. `best` is their commonest guess.
    """

    recording: str
    windows: int
    best: str | None
    anomaly: float
    highest_anomaly: float


@dataclass(frozen=True)
class Trend:
    """The `snapshots` in order. The `clips` tell how they were read, and hold no samples."""

    snapshots: list[Snapshot]
    clips: list[Clip]

    def past_the_limit_since(self) -> Snapshot | None:
        """The first of the snapshots at the end that are all past the limit, if the last one is."""
        healthy = (at for at, one in enumerate(self.snapshots) if one.anomaly <= 1)
        return next(iter(self.snapshots[max(healthy, default=-1) + 1 :]), None)

    def in_words(self) -> str:
        """A sentence on where the trend ends."""
        last, since = self.snapshots[-1], self.past_the_limit_since()
        said = f"The last recording has an anomaly of {last.anomaly:.2f}"
        if not since:
            return f"{said}, which is within the limit of 1."
        return f"{said}. It has been past the limit of 1 since {since.recording}."


def trend_of(
    model: Model, data: Path, reading: ReadOptions, unit: str, sensitivity: float | None
) -> Trend:
    """Judge each recording below `data` by itself, as a board would."""
    if model.job == "events" or not model.labels:
        raise PaciniError("A trend needs an alarm or a model of states. Train one with --alarm.")
    pacini = runner.start(model, runner.RunOptions(sensitivity=sensitivity))
    files = Snapshots(data, runner.inputs_of(model.frontend), model.frontend.hops, reading, unit)
    snapshots: list[Snapshot] = []
    read: list[Clip] = []
    for clips in files:
        name = clips[0].path.relative_to(files.folder).as_posix()
        results = [result for clip in clips for result in runner.classify(pacini, clip)]
        snapshots.append(_summed_up(name, results))
        read += (replace(clip, counts=()) for clip in clips)
    passed_over = files.passed_over
    return Trend(snapshots, [replace(clip, passed_over=passed_over) for clip in read])


def _summed_up(name: str, results: list[Result]) -> Snapshot:
    anomalies = [result.anomaly or 0 for result in results]
    ((best, _),) = Counter(result.best for result in results).most_common(1)
    return Snapshot(name, len(results), best, round(median(anomalies), 3), max(anomalies))
