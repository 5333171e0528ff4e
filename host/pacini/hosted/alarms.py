"""Scoring an alarm on recordings of health and of faults."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from pacini_fw.result import Result

from ..errors import PaciniError
from ..model import Model
from ..model.alarm import HEALTHY
from ..progress import each
from ..recordings.clips import Clip
from ..recordings.coverage import Coverage, coverage
from ..recordings.digests import trained_on
from ..recordings.labels import respelled
from . import runner
from .false_alarms import FalseAlarms
from .scores import Confusion


@dataclass
class Fault:
    """How the alarm met the stretches of one fault: a recording each, unless they have labels."""

    stretches: int = 0  # that last long enough to raise it
    too_short: int = 0
    delays_s: list[float] = field(default_factory=list)  # one for each stretch that raised it
    windows: int = 0
    flagged: int = 0

    @property
    def caught(self) -> float | None:
        """The share of its stretches that raised the alarm; None if all were too short."""
        return len(self.delays_s) / self.stretches if self.stretches else None

    @property
    def delay_s(self) -> float | None:
        """The median time from a stretch's start to the alarm."""
        return median(self.delays_s) if self.delays_s else None

    def add(self, results: Sequence[Result], start_s: float, wait: int, hop_scale: float) -> None:
        """Count a stretch by the windows within it, of which `wait` raise the alarm."""
        raised = next((result for result in results if result.alarm and not result.label), None)
        if raised:
            self.delays_s.append(raised.t * hop_scale - start_s)
        is_long = bool(raised) or len(results) >= wait
        self.stretches += is_long
        self.too_short += not is_long
        self.windows += len(results)
        self.flagged += sum(result.label is None for result in results)


@dataclass(frozen=True)
class AlarmEvaluation:
    """How an alarm did. `confusion` holds the windows of the model's own healthy states."""

    faults: dict[str, Fault]
    healthy: list[str]
    false_alarms: FalseAlarms
    confusion: Confusion
    coverage: Coverage
    trained_on: list[Path] | None  # the files that flatter the score; None if that is not known


def evaluate_alarm(
    model: Model,
    clips: Sequence[Clip],
    how: runner.RunOptions = runner.AS_TRAINED,
    healthy: Collection[str] = (),
) -> AlarmEvaluation:
    """Run the firmware on the clips. A class is a fault unless the model or `healthy` names it."""
    if not model.alarm:
        raise PaciniError("That model is no alarm. Train one with --alarm.")
    pacini, hops = runner.start(model, how), model.frontend.hops
    found = {span.label for clip in clips for span in clip.spans}
    spellings = respelled(found - {*pacini.trained, *healthy}, (*pacini.trained, *healthy))
    names = {spellings.get(label, label) for label in found}
    if absent := sorted(set(healthy) - names):
        raise PaciniError(
            f"--healthy names {absent[0]!r}, and there are {', '.join(sorted(found))}."
        )
    well, wait = names & {*pacini.trained, *healthy, HEALTHY}, pacini.watching().wait_windows
    faults, false_alarms, confusion = defaultdict[str, Fault](Fault), FalseAlarms(), Confusion()
    for clip in each(clips, "Scoring"):
        results = list(runner.classify(pacini, clip))
        for span, windows in clip.windows_by_span(hops):
            name, own = spellings.get(span.label, span.label), results[windows.start : windows.stop]
            if own and name not in well:
                faults[name].add(own, max(span.start_s, 0), wait, clip.hop_s / model.frontend.hop_s)
            elif own:
                raised, flagged = [r.alarm for r in own], [r.label is None for r in own]
                false_alarms += FalseAlarms.of(raised, flagged, wait, clip.hop_s)
                for result in own if name in model.labels else ():
                    confusion.add([name], [result.best or ""], known=result.label is not None)
    covered = coverage(clips, hops)
    if not (faults or false_alarms.windows):
        raise covered.refusal()
    seen = trained_on(model, clips)
    return AlarmEvaluation(
        dict(sorted(faults.items())), sorted(well), false_alarms, confusion, covered, seen
    )
