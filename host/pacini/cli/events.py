"""What `train` and `evaluate` print for events."""

from pathlib import Path
from typing import TYPE_CHECKING

from pacini_fw.event_pipeline import OTHER

from ..words import counted
from .output import print_table, say

if TYPE_CHECKING:
    from ..hosted.events import EventScores
    from ..training.events.train import EventTraining

_MOST_TIMES = 12

Repetitions = dict[Path, list[tuple[float, float]]]


def training_facts(done: "EventTraining") -> dict[str, object]:
    """The `--json` keys of a training."""
    return {
        "labels": done.model.labels,
        "classifier": done.model.classifier,
        "cut": done.counts(),
        **repetition_facts(done.repetitions()),
        "validation": {name: scores.facts() for name, scores in done.validation.items()},
    }


def repetition_facts(takes: Repetitions) -> dict[str, object]:
    """The `--json` key that lists each take's repetitions."""
    return {"repetitions": {str(path): times for path, times in takes.items()}}


def print_repetitions(takes: Repetitions, closing: str) -> None:
    """A line for each take, since only the user knows how many repetitions there were."""
    for path, times in takes.items():
        starts = ", ".join(f"{start:.1f}" for start, _ in times[:_MOST_TIMES])
        more = ", ..." if times[_MOST_TIMES:] else ""
        say(f"  {path}: {len(times)} repetitions, at {starts}{more} s")
    if takes:
        say(f"Check that those are as many as you made. {closing}")


def print_training(done: "EventTraining") -> None:
    """What was cut out, and how held-out events fared."""
    counts = done.counts()
    others = counts.pop(OTHER, 0)
    cut = ", ".join(f"{count} of {label}" for label, count in sorted(counts.items()))
    say(
        f"From {counted(len({clip.path for clip in done.clips}), 'recording')}, the gate cut {cut}."
    )
    if others:
        say(f"It opened {counted(others, 'more time')}, for what must not fire: that is {OTHER!r}.")
    print_repetitions(done.repetitions(), "The report draws the cuts.")
    if done.scores:
        print_scores(done.scores, "held-out events")
        rows = [
            (
                name,
                f"{scores.right:.1%}",
                scores.false_events,
                "<- active" * (scores is done.scores),
            )
            for name, scores in done.validation.items()
        ]
        say()
        print_table(("Classifier", "Right", "False events", ""), rows)
        say()


def print_scores(scores: "EventScores", events: str) -> None:
    """The headline, a row for each class, and the false events. `events` says which were scored."""
    from ..hosted.events import OUTCOMES

    if scores.events:
        say(f"{scores.right:.1%} of {scores.events} {events} were right: once, and in time.")
        say()
        rows = [
            (
                label,
                counts.total(),
                *(counts[outcome] for outcome in OUTCOMES),
                ", ".join(f"{name} ({n})" for name, n in (+scores.taken_for[label]).most_common(3)),
            )
            for label, counts in sorted(scores.outcomes.items())
        ]
        print_table(("Class", "Events", *map(str.capitalize, OUTCOMES), "Taken for"), rows)
        say()
    if scores.unknown:
        say(f"Of those that were missed, {scores.unknown} gave a result, but as unknown.")
    say(scores.about_false_events())
