"""Scoring events as a user meets them in a stream: right, wrong, missed, doubled or false."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from pacini_fw.engine import Pacini
from pacini_fw.event_pipeline import OTHER, EventResult

from ..errors import PaciniError
from ..model import Model
from ..progress import each
from ..recordings.clips import Clip
from ..recordings.digests import trained_on
from ..recordings.labels import respelled
from ..recordings.rests import ONE_EVENT_S
from ..words import counted, duration, two_digits
from . import runner
from .openings import Occurrence, missed_in, occurrences_in, openings_in, owners, repetition_times

LATEST_S = 1  # after an event's end, by when it must be reported
OUTCOMES = ("right", "wrong", "missed", "doubled")


class Report(NamedTuple):
    """A result, in its clip's time. Its label is None if the event was unknown."""

    start_s: float
    end_s: float
    t: float
    label: str | None


class Mishap(NamedTuple):
    """An event that did not come out right, and where to find it."""

    path: Path
    at_s: float
    what: str


@dataclass
class EventScores:
    """For each class that should fire, how many of its events had each of the OUTCOMES."""

    outcomes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    taken_for: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    unknown: int = 0  # of the missed
    others: Counter[str] = field(default_factory=Counter)  # labelled stretches that must not fire
    fired: Counter[str] = field(default_factory=Counter)  # of those
    false_events: int = 0  # in those, or in unlabelled time
    hours: float = 0
    brief_hours: float = 0  # of those, in files of one event each
    mishaps: list[Mishap] = field(default_factory=list)
    # The start and end of each event that was counted within a longer labelled stretch.
    repetitions: dict[Path, list[tuple[float, float]]] = field(default_factory=dict)
    trained_on: list[Path] | None = None  # the files that flatter the score, if that is known

    def add(
        self,
        clip: Clip,
        occurrences: Sequence[Occurrence],
        reports: Sequence[Report],
        firing: Collection[str],
    ) -> None:
        """Count one clip. Only the classes that are `firing` should be reported."""
        events = [one for one in occurrences if one.label in firing]
        others = _stretches(clip, [one for one in occurrences if one.label not in firing])
        said: dict[int, list[Report]] = defaultdict(list)
        for owner, report in zip(owners(events, [r[:2] for r in reports]), reports, strict=True):
            said[owner].append(report)
        for number, event in enumerate(events):
            self._add_event(clip, event, said[number])
        if times := repetition_times(clip, events):
            self.repetitions.setdefault(clip.path, []).extend(times)
        false = [report for report in said[-1] if report.label]
        self.mishaps += (
            Mishap(clip.path, clip.start_s + r.start_s, f"false {r.label}") for r in false
        )
        self.others.update(one.label for one in others)
        blamed = set(owners(others, [report[:2] for report in false])) - {-1}
        self.fired.update(others[number].label for number in blamed)
        self.false_events += len(false)
        self.hours += clip.own_seconds / 3600
        self.brief_hours += clip.own_seconds / 3600 * (clip.own_seconds <= ONE_EVENT_S)

    def _add_event(self, clip: Clip, event: Occurrence, reports: list[Report]) -> None:
        labels = [r.label for r in reports if r.label and r.t <= event.end_s + LATEST_S]
        if len(labels) != 1:
            outcome = "doubled" if labels else "missed"
            is_unknown = not labels and any(report.label is None for report in reports)
            what = "unknown" if is_unknown else outcome
            self.unknown += is_unknown
        else:
            outcome, what = (
                "right" if labels[0] == event.label else "wrong",
                f"taken for {labels[0]}",
            )
            self.taken_for[event.label][labels[0]] += outcome == "wrong"
        self.outcomes[event.label][outcome] += 1
        if outcome != "right":
            self.mishaps.append(
                Mishap(clip.path, clip.start_s + event.start_s, f"{event.label} {what}")
            )

    @property
    def events(self) -> int:
        """How many should have fired."""
        return sum(counts.total() for counts in self.outcomes.values())

    def count(self, outcome: str) -> int:
        """How many of those had that outcome."""
        return sum(counts[outcome] for counts in self.outcomes.values())

    @property
    def right(self) -> float:
        """The share that were reported once, in time and rightly, as a mean over the classes."""
        return mean([c["right"] / c.total() for c in self.outcomes.values()] or [0])

    @property
    def false_an_hour(self) -> float:
        """False events an hour of the recordings."""
        return self.false_events / self.hours if self.hours else 0

    def about_false_events(self) -> str:
        """A sentence or two for the user."""
        text = f"{counted(self.false_events, 'false event')} in {duration(3600 * self.hours)}"
        # Files of one event each leave out the time between, and so give no rate.
        has_rate = self.false_events and 2 * self.brief_hours < self.hours
        text += f", which is {two_digits(self.false_an_hour)} an hour." if has_rate else "."
        if total := self.others.total():
            fired = self.fired.total()
            text += f" Labelled stretches that must not fire: {total}, of which {fired} did."
        return text

    def facts(self) -> dict[str, object]:
        """Its keys for `--json`."""
        return {
            "events": self.events,
            **{outcome: self.count(outcome) for outcome in OUTCOMES},
            "unknown": self.unknown,
            "label_accuracy": self.right,
            "false_events": self.false_events,
            "hours": self.hours,
            "false_events_an_hour": self.false_an_hour,
            "others": self.others.total(),
            "others_fired": self.fired.total(),
            "classes": {
                label: {"events": counts.total()} | {name: counts[name] for name in OUTCOMES}
                for label, counts in sorted(self.outcomes.items())
            },
        }


def _stretches(clip: Clip, occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """As they were labelled: how often the gate opens in a noise is not the user's count."""

    def whole(one: Occurrence) -> Occurrence:
        middle_s = (one.start_s + one.end_s) / 2
        spans = (span for span in clip.spans if span.start_s <= middle_s < span.end_s)
        return Occurrence(*next(spans)[:2], one.label) if one.repetition else one

    return list(dict.fromkeys(map(whole, occurrences)))


def evaluate_events(
    model: Model, clips: Sequence[Clip], how: runner.RunOptions = runner.AS_TRAINED
) -> EventScores:
    """Run the firmware on the clips. A class that the model lacks must not fire."""
    if not model.frontend.gate:
        raise PaciniError("That model is not of events. Train one with --events.")
    return score_events(runner.start(model, how), model, clips)


def score_events(pacini: Pacini, model: Model, clips: Sequence[Clip]) -> EventScores:
    """The same for a model that is running, and may have been taught."""
    scores, firing = EventScores(trained_on=trained_on(model, clips)), set(pacini.labels) - {OTHER}
    spellings = respelled({span.label for clip in clips for span in clip.spans} - firing, firing)
    for clip in each(clips, "Scoring"):
        pace, reports = clip.hop_s / model.frontend.hop_s, []
        for result in runner.classify(pacini, clip):
            assert isinstance(result, EventResult)
            reports.append(
                Report(result.start * pace, result.end * pace, result.t * pace, result.label)
            )
        openings = openings_in(model.frontend, clip)
        found = occurrences_in(clip, openings, missed_in(model.frontend, clip, openings))
        scores.add(
            clip,
            [o._replace(label=spellings.get(o.label, o.label)) for o in found],
            reports,
            firing,
        )
    return scores
