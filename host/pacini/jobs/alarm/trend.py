"""How a machine changed over a series of recordings, or over the hours of a board's journal."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median, median_low
from typing import NamedTuple

from pacini_fw.journal.layout import QUIET
from pacini_fw.result import Result

from ...errors import PaciniError
from ...hosted import runner
from ...model import Model
from ...model.meter import QUANTITIES
from ...recordings.clips import Clip
from ...recordings.recording import ReadOptions
from ...recordings.snapshots import Snapshots
from . import journal_file


class Snapshot(NamedTuple):
    """One `recording`, by its path within the folder, and what a model made of its `seconds`.

    `anomaly` and the quantities are the medians of its windows, which one knock does not move.
    `best` is their commonest guess. For a journal, `recording` is the end of an hour, `best` is one
    of the states that ran in it, and the figures are means.
    """

    recording: str
    seconds: float
    best: str | None
    anomaly: float
    highest_anomaly: float | None
    rms_g: float | None
    peak_g: float | None
    velocity_mm_s: float | None
    dominant_hz: float | None


@dataclass(frozen=True)
class Trend:
    """The `snapshots` in order. The `clips` tell how they were read, and hold no samples."""

    snapshots: list[Snapshot]
    clips: list[Clip]
    is_of_journal: bool = False

    def series(self) -> dict[str, dict[int, Snapshot]]:
        """The snapshots that belong on one line, by their number. A journal has a line a state."""
        found: dict[str, dict[int, Snapshot]] = defaultdict(dict)
        number, last = 0, None
        for one in self.snapshots:
            number, last = number + (one.recording != last), one.recording
            found[str(one.best) if self.is_of_journal else ""][number] = one
        return found

    def past_the_limit_since(self) -> Snapshot | None:
        """The first of the snapshots at the end that are all past the limit, if the last one is."""
        worst = self._worst()
        healthy = (at for at, one in enumerate(worst) if one.anomaly <= 1)
        return next(iter(worst[max(healthy, default=-1) + 1 :]), None)

    def in_words(self) -> str:
        """A sentence on where the trend ends."""
        last, since = self._worst()[-1], self.past_the_limit_since()
        what = f"hour of {last.best}" if self.is_of_journal else "recording"
        said = f"The last {what} has an anomaly of {last.anomaly:.2f}"
        if not since:
            return f"{said}, which is within the limit of 1."
        return f"{said}. It has been past the limit of 1 since {since.recording}."

    def _worst(self) -> list[Snapshot]:
        """The series that ends past the limit, or else the one that shakes most.

        A machine that is off says nothing of its wear.
        """

        def rank(series: list[Snapshot]) -> tuple[bool, float, float]:
            last = series[-1]
            is_quiet = self.is_of_journal and str(last.best).endswith(QUIET)
            return not is_quiet, max(last.anomaly, 1), last.rms_g or last.anomaly

        return max(([*one.values()] for one in self.series().values()), key=rank)


def trend_of(
    model: Model, data: Path, reading: ReadOptions, unit: str, sensitivity: float | None
) -> Trend:
    """Judge each recording below `data` by itself, as a board would; or read a journal."""
    if model.job == "events" or not model.labels:
        raise PaciniError("A trend needs an alarm or a model of states. Train one with --alarm.")
    if journal_file.is_journal(data):
        if sensitivity:
            raise PaciniError("A journal's anomalies are the board's. Leave --sensitivity out.")
        return of_journal(data)
    pacini = runner.start(model, runner.RunOptions(sensitivity=sensitivity))
    files = Snapshots(data, runner.inputs_of(model.frontend), model.frontend.hops, reading, unit)
    snapshots: list[Snapshot] = []
    read: list[Clip] = []
    for clips in files:
        name = clips[0].path.relative_to(files.folder).as_posix()
        results = [result for clip in clips for result in _settled(runner.classify(pacini, clip))]
        seconds = round(sum(clip.hops * clip.hop_s for clip in clips), 3)
        snapshots.append(_summed_up(name, seconds, results))
        read += (replace(clip, counts=()) for clip in clips)
    passed_over = files.passed_over
    return Trend(snapshots, [replace(clip, passed_over=passed_over) for clip in read])


def of_journal(path: Path) -> Trend:
    """The hours in a file that `pacini journal` saved."""
    snapshots = [
        Snapshot(row.when, row.seconds or 0, row.detail, row.anomaly, None, *_quantities(row))
        for row in journal_file.load(path)
        if row.anomaly is not None
    ]
    if not snapshots:
        raise PaciniError(f"{path} has no hour yet. Let the board watch, and save it again.")
    return Trend(snapshots, [], is_of_journal=True)


def _settled(results: Iterable[Result]) -> list[Result]:
    """The results after the first, in whose window the filters start. A lone one is kept."""
    every = list(results)
    return every[1:] or every


def _summed_up(name: str, seconds: float, results: list[Result]) -> Snapshot:
    anomalies = [result.anomaly or 0 for result in results]
    ((best, _),) = Counter(result.best for result in results).most_common(1)
    by_quantity = zip(*map(_quantities, results), strict=True)
    known = ([value for value in each if value is not None] for each in by_quantity)
    quantities = (median_low(each) if each else None for each in known)
    return Snapshot(name, seconds, best, round(median(anomalies), 3), max(anomalies), *quantities)


def _quantities(holder: object) -> list[float | None]:
    return [getattr(holder, key, None) for key in QUANTITIES]
