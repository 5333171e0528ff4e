"""Scoring a model of events on labelled recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pacini_fw.engine import Pacini
from pacini_fw.event_pipeline import OTHER, EventResult

from ...hosted import runner
from ...hosted.openings import Occurrence, Report, occurrences_in, openings_in
from ...model import Model
from ...progress import each
from ...recordings.clips import Clip, labels_in
from ...recordings.labels import respelled
from ...scores import Facts, Summary
from ...words import listed
from ..results import Scores
from .scores import EventScores

_MOST_TIMES = 12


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
