"""Scoring a model of events: each is right, wrong, missed or doubled, and some are false."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from pacini_fw.engine import Pacini
from pacini_fw.event_pipeline import OTHER, EventResult

from ...hosted import runner
from ...hosted.openings import Occurrence, Report, by_owner, occurrences_in, openings_in
from ...model import Model
from ...progress import each
from ...recordings.clips import Clip, labels_in
from ...recordings.labels import respelled
from ...recordings.rests import ONE_EVENT_S
from ...scores import Facts, Summary, Table
from ...words import counted, duration, listed, two_digits
from ..results import Scores

# An event counts as missed unless it is reported within this long of its end.
LATEST_S = 1
OUTCOMES = ("right", "wrong", "missed", "doubled")
_MOST_TIMES = 12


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
    unknown: int = 0  # This many of the missed events gave a result, but with no label.
    # `others` counts the labelled stretches that must give no event, and `fired` those that did.
    others: Counter[str] = field(default_factory=Counter)
    fired: Counter[str] = field(default_factory=Counter)
    false_events: int = 0  # A false event is one that is reported where no event is labelled.
    hours: float = 0
    brief_hours: float = 0  # This many of the hours were in short files of one event each.
    mishaps: list[Mishap] = field(default_factory=list)

    def add(
        self,
        clip: Clip,
        occurrences: Sequence[Occurrence],
        reports: Sequence[Report],
        firing: Collection[str],
    ) -> None:
        """Count one clip. `firing` names the classes that the board should report."""
        events = [one for one in occurrences if one.label in firing]
        others = _as_labelled(clip, [one for one in occurrences if one.label not in firing])
        said = by_owner(events, reports)
        for number, event in enumerate(events):
            self._add_event(clip, event, said[number])
        false = [report for report in said[None] if report.label]
        for one in false:
            self.mishaps.append(Mishap(clip.path, clip.start_s + one.start_s, f"false {one.label}"))
        self.others.update(one.label for one in others)
        self.fired.update(others[n].label for n in by_owner(others, false) if n is not None)
        self.false_events += len(false)
        self.hours += clip.own_seconds / 3600
        if clip.own_seconds <= ONE_EVENT_S:
            self.brief_hours += clip.own_seconds / 3600

    def _add_event(self, clip: Clip, event: Occurrence, reports: list[Report]) -> None:
        labels = [r.label for r in reports if r.label and r.t <= event.end_s + LATEST_S]
        if labels == [event.label]:
            self.outcomes[event.label]["right"] += 1
            return
        if len(labels) == 1:
            outcome, what = "wrong", f"taken for {labels[0]}"
            self.taken_for[event.label][labels[0]] += 1
        elif labels:
            outcome = what = "doubled"
        elif any(report.label is None for report in reports):
            outcome, what = "missed", "unknown"
            self.unknown += 1
        else:
            outcome = what = "missed"
        self.outcomes[event.label][outcome] += 1
        self.mishaps += [Mishap(clip.path, clip.start_s + event.start_s, f"{event.label} {what}")]

    @property
    def events(self) -> int:
        """How many events should have fired."""
        return sum(counts.total() for counts in self.outcomes.values())

    def count(self, outcome: str) -> int:
        """How many of the events that should have fired had that outcome."""
        return sum(counts[outcome] for counts in self.outcomes.values())

    @property
    def right(self) -> float:
        """The share that were reported once, in time and rightly, as a mean over the classes."""
        return mean([c["right"] / c.total() for c in self.outcomes.values()] or [0])

    @property
    def worth(self) -> float:
        """The share that were right, where a false event counts against it as a wrong one does."""
        return self.right - self.false_events / max(self.events, 1)

    @property
    def false_an_hour(self) -> float:
        return self.false_events / self.hours if self.hours else 0

    def about_false_events(self) -> str:
        """A sentence that gives the number of false events, and their rate if it is known."""
        text = f"{counted(self.false_events, 'false event')} in {duration(3600 * self.hours)}"
        # Files of one event each leave out the time between events, and so give no rate.
        has_rate = self.false_events and 2 * self.brief_hours < self.hours
        text += f", which is {two_digits(self.false_an_hour)} an hour." if has_rate else "."
        if total := self.others.total():
            fired = self.fired.total()
            text += f" Labelled stretches that must not fire: {total}, of which {fired} did."
        return text

    def table(self) -> Table:
        """A row for each class that should fire."""
        rows: Table = []
        for label, counts in sorted(self.outcomes.items()):
            outcomes = {outcome.capitalize(): counts[outcome] for outcome in OUTCOMES}
            others = ", ".join(f"{name} ({n})" for name, n in self.taken_for[label].most_common(3))
            rows.append({"Class": label, "Events": counts.total(), **outcomes, "Taken for": others})
        return rows

    def about(self, events: str) -> Summary:
        """The headline, the table and the false events. `events` says which were scored."""
        lines: Summary = []
        if self.events:
            lines += [f"{self.right:.1%} of {self.events} {events} were right: once, and in time."]
            lines += [self.table()]
        if self.unknown:
            lines += [f"Of those that were missed, {self.unknown} gave a result, but as unknown."]
        return [*lines, self.about_false_events()]

    def facts(self) -> Facts:
        """The scores, under the keys that `--json` prints."""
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


def _as_labelled(clip: Clip, occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """Replace repetitions by the labelled stretch around them, so that each stretch counts once."""

    def whole(one: Occurrence) -> Occurrence:
        middle_s = (one.start_s + one.end_s) / 2
        spans = (span for span in clip.spans if span.start_s <= middle_s < span.end_s)
        return Occurrence(*next(spans)[:2], one.label) if one.repetition else one

    return list(dict.fromkeys(map(whole, occurrences)))


class RepetitionTimes(dict[Path, list[tuple[float, float]]]):
    """For each file in which one label covers several events, the start and end of each."""

    def add(self, clip: Clip, occurrences: Sequence[Occurrence]) -> None:
        """Add a clip's repetitions, timed from the start of its file."""
        for one in occurrences:
            if one.repetition and one.label != OTHER:
                start_s, end_s = max(clip.start_s + one.start_s, 0), clip.start_s + one.end_s
                self.setdefault(clip.path, []).append((round(start_s, 3), round(end_s, 3)))

    def facts(self) -> Facts:
        """The times, under the key that `--json` prints."""
        return {"repetitions": {str(path): times for path, times in self.items()}}

    def summary(self, closing: str) -> Summary:
        """A line for each file, since only the user knows how many repetitions there were."""
        lines: Summary = []
        for path, times in self.items():
            starts = ", ".join(f"{start:.1f}" for start, _ in times[:_MOST_TIMES])
            more = ", ..." if times[_MOST_TIMES:] else ""
            lines.append(f"  {path}: {len(times)} repetitions, at {starts}{more} s")
        return lines and [*lines, f"Check that those are as many as you made. {closing}"]


@dataclass(kw_only=True)
class EventEvaluation(EventScores, Scores):
    """How a model of events did, and which repetitions were counted."""

    repetitions: RepetitionTimes = field(default_factory=RepetitionTimes)

    def facts(self) -> Facts:
        return EventScores.facts(self) | self.repetitions.facts() | Scores.facts(self)

    def summary(self) -> Summary:
        repetitions = self.repetitions.summary("If not, give the take a label track.")
        return repetitions + self.about("events")


def score_events(pacini: Pacini, model: Model, clips: Sequence[Clip]) -> EventEvaluation:
    """Score a running model, which may have been taught. A class that it lacks must not fire."""
    scores, firing = EventEvaluation(), set(pacini.labels) - {OTHER}
    spellings = respelled(labels_in(clips) - firing, firing)
    for clip in each(clips, "Scoring"):
        pace, reports = clip.hop_s / model.frontend.hop_s, []
        for result in runner.classify(pacini, clip):
            assert isinstance(result, EventResult)
            times = result.start * pace, result.end * pace, result.t * pace
            reports.append(Report(*times, result.label))
        found = occurrences_in(clip, openings_in(model.frontend, clip), model.frontend)
        found = [one._replace(label=spellings.get(one.label, one.label)) for one in found]
        scores.add(clip, found, reports, firing)
        scores.repetitions.add(clip, [one for one in found if one.label in firing])
    if strangers := listed(sorted(scores.others.keys() - {OTHER})):
        scores.advice.append(f"{strangers}: not among the model's classes, so taken as {OTHER!r}.")
    return scores
