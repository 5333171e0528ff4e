"""Scoring an alarm on recordings of health and of faults."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from pacini_fw.result import Result

from ...errors import PaciniError
from ...hosted import runner
from ...model import Model
from ...model.alarm import HEALTHY
from ...progress import each
from ...recordings.clips import Clip, labels_in
from ...recordings.coverage import Coverage, coverage
from ...recordings.labels import respelled
from ...scores import Confusion, Facts, Summary
from ..base import EvaluateOptions
from ..results import Scores
from .false_alarms import FalseAlarms


@dataclass
class Fault:
    """How well the alarm caught one class of fault, over its labelled stretches or files."""

    stretches: int = 0  # A stretch counts here only if it lasts long enough to raise the alarm.
    too_short: int = 0
    delays_s: list[float] = field(default_factory=list)  # Each caught stretch adds its delay.
    windows: int = 0
    flagged: int = 0  # This many of the windows were past the limit.

    @property
    def caught(self) -> float | None:
        """The share of its stretches that raised the alarm; None if all were too short."""
        return len(self.delays_s) / self.stretches if self.stretches else None

    @property
    def delay_s(self) -> float | None:
        """The median time from a stretch's start to the alarm."""
        return median(self.delays_s) if self.delays_s else None

    def add(self, results: Sequence[Result], start_s: float, wait: int, hop_scale: float) -> None:
        """Count a stretch by its windows' results. It takes `wait` windows to raise the alarm."""
        raised = next((result for result in results if result.alarm and not result.label), None)
        if raised:
            self.delays_s.append(raised.t * hop_scale - start_s)
        if raised or len(results) >= wait:
            self.stretches += 1
        else:
            self.too_short += 1
        self.windows += len(results)
        self.flagged += sum(result.label is None for result in results)

    def facts(self) -> Facts:
        """The figures, under the keys that `--json` prints."""
        own = {key: getattr(self, key) for key in ("caught", "stretches", "too_short", "windows")}
        return own | {"seconds_to_alarm": self.delay_s, "flagged": self.flagged / self.windows}

    def cells(self) -> dict[str, object]:
        """This fault's row in the table that `evaluate` prints."""
        caught = f"{self.caught or 0:.0%} ({len(self.delays_s)} of {self.stretches})"
        return {
            "Caught": caught if self.stretches else "",
            "Time to alarm": "" if self.delay_s is None else f"{self.delay_s:.1f} s",
            "Windows past the limit": f"{self.flagged / self.windows:.0%}",
        }


@dataclass(kw_only=True)
class AlarmEvaluation(Scores):
    """How an alarm did. `confusion` holds the windows of the model's own healthy states."""

    faults: dict[str, Fault]
    healthy: list[str]
    false_alarms: FalseAlarms
    confusion: Confusion
    coverage: Coverage

    def facts(self) -> Facts:
        return {
            "faults": {name: fault.facts() for name, fault in self.faults.items()},
            "healthy": self.healthy,
            **self.false_alarms.facts(),
            **(self.confusion.facts() if self.confusion.windows else {}),
            **self.coverage.facts(),
            **super().facts(),
        }

    def summary(self) -> Summary:
        lines: Summary = []
        if len(self.confusion.classes) > 1:
            lines += self.confusion.summary("healthy windows", self.coverage)
        if self.faults:
            lines.append([{"Fault": name} | one.cells() for name, one in self.faults.items()])
        if self.false_alarms.windows:
            share = self.false_alarms.flagged_share
            lines += [
                f"Healthy: {', '.join(self.healthy)}. {share:.1%} of those windows were past the "
                "limit.",
                str(self.false_alarms),
            ]
        return lines


def score_alarm(model: Model, clips: Sequence[Clip], options: EvaluateOptions) -> AlarmEvaluation:
    """Run the firmware on the clips. A class is a fault unless the model or `healthy` names it."""
    pacini, hops = runner.start(model, options), model.frontend.hops
    found = labels_in(clips)
    known = (*pacini.trained, *options.healthy)
    spellings = respelled(found - set(known), known)
    names = {spellings.get(label, label) for label in found}
    if absent := set(options.healthy) - names:
        raise PaciniError(
            f"--healthy names {min(absent)!r}, and there are {', '.join(sorted(found))}."
        )
    healthy, wait = names & {*known, HEALTHY}, pacini.watching().wait_windows
    faults, false_alarms, confusion = defaultdict[str, Fault](Fault), FalseAlarms(), Confusion()
    for clip in each(clips, "Scoring"):
        results = list(runner.classify(pacini, clip))
        for span, windows in clip.windows_by_span(hops):
            name, own = spellings.get(span.label, span.label), results[windows.start : windows.stop]
            if own and name not in healthy:
                faults[name].add(own, max(span.start_s, 0), wait, clip.hop_s / model.frontend.hop_s)
            elif own:
                raised, flagged = [r.alarm for r in own], [r.label is None for r in own]
                false_alarms += FalseAlarms.of(raised, flagged, wait, clip.hop_s)
                for result in own if name in model.labels else ():
                    confusion.add([name], [result.best or ""], known=result.label is not None)
    covered = coverage(clips, hops)
    if not (faults or false_alarms.windows):
        raise covered.refusal()
    advice = covered.advice()
    if short := sum(fault.too_short for fault in faults.values()):
        advice.append(
            f"Faults too short to raise the alarm were left out: {short}. See --alarm-after."
        )
    if not false_alarms.windows:
        advice += ["No class has the name of a healthy one, so all count as faults. See --healthy."]
    return AlarmEvaluation(
        faults=dict(sorted(faults.items())),
        healthy=sorted(healthy),
        false_alarms=false_alarms,
        confusion=confusion,
        coverage=covered,
        advice=advice,
    )
