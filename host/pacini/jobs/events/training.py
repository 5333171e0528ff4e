"""Training a model of events, and what there is to tell of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pacini_fw.event_pipeline import OTHER

from ... import classifiers
from ...classifiers.base import Merit
from ...errors import PaciniError
from ...model import ClassifierName, basis
from ...model.examples import Lesson
from ...progress import bar
from ...recordings.clips import Clip, labels_in
from ...scores import Facts, Summary, Table
from ...training import tuning
from ...training.advice import POOR_RECALL
from ...training.folds import FOLDS
from ...training.task import Task
from ...training.taught import check_lesson
from ...training.windows import Windows, joined
from ...words import counted, duration, listed
from ..results import Prepared, Training
from .fitting import EventFitter
from .held_out import long_others
from .instances import Cuts, cut
from .network import ENOUGH_OTHER_S, Spotting, challenge
from .scoring import EventScores, RepetitionTimes
from .singles import with_single_events

_FEW_EVENTS = 10
# The user is warned if the gate opened for less than this share of a class's labelled events.
_LEAST_SHARE_CUT = 0.9
_ENOUGH_OTHER_S = 90
_LONGEST_PAUSE_S = 10


@dataclass(frozen=True, kw_only=True)
class EventTraining(Training):
    """A trained model of events. `validation` is empty where no event could be held out."""

    cuts: Cuts
    repetitions: RepetitionTimes
    validation: dict[ClassifierName, EventScores]
    found: Spotting | None

    @property
    def spotting(self) -> Spotting | None:
        """What is known of the network, unless the model lacks one or gave it up to fit a board."""
        return self.found if self.model.network else None

    @property
    def events(self) -> EventScores | None:
        """The active classifier's scores on the events that were held out."""
        return self.validation.get(self.model.classifier)

    @property
    def right(self) -> float | None:
        return self.events.right if self.events else None

    def own_advice(self) -> list[str]:
        found = _on_cuts(self.prepared, self.cuts) + _on_scores(self.clips, self.cuts, self.events)
        is_sound = self.model.frontend.streams[0].is_sound
        if is_sound and not self.model.network and long_others(self.clips, self.cuts):
            found.append(
                "With no network, it hears only what has a pause before and after, and a short "
                "burst of talk can set it off. The score does not show that. A network needs "
                f"{tuning.NETWORK_EVENTS} events of each class, and a board with room for it."
            )
        return found

    def facts(self) -> Facts:
        validation = {name: scores.facts() for name, scores in self.validation.items()}
        own: Facts = {"cut": self.cuts.counts(), "validation": validation}
        own |= self.spotting.facts() if self.spotting else {}
        return super().facts() | own | self.repetitions.facts()

    def summary(self) -> Summary:
        counts = self.cuts.counts()
        others = counts.pop(OTHER, 0)
        cut = ", ".join(f"{count} of {label}" for label, count in sorted(counts.items()))
        lines: Summary = [f"From {counted(self.recordings, 'recording')}, the gate cut {cut}."]
        if others:
            times = counted(others, "more time")
            lines.append(f"It opened {times}, for what must not fire: that is {OTHER!r}.")
        gate = self.model.frontend.gate
        assert gate
        quiet_s = gate.quiet_hops * self.model.frontend.hop_s
        if self.spotting:
            lines.append("The network reports each event as it ends, and needs no pause around it.")
        else:
            lines.append(f"An event is reported once {quiet_s:.1f} s of quiet have followed it.")
        lines += self.repetitions.summary("The report draws the cuts.")
        if not self.events:
            return lines
        by_classifier: Table = [
            {
                "Classifier": name,
                "Right": f"{scores.right:.1%}",
                "False events": scores.false_events,
                "": "<- active" if name == self.model.classifier else "",
            }
            for name, scores in self.validation.items()
        ]
        lines += [*self.events.about("held-out events"), by_classifier]
        lines += [self.contest.in_words()] if self.contest else []
        return lines + ([self.spotting.in_words()] if self.spotting else [])


def fit_events(prepared: Prepared) -> EventTraining:
    """Cut the events out, set the limits from held-out ones, and fit the classifiers on all."""
    clips = with_single_events(prepared.catalogue.frontend, prepared.clips)
    prepared, lessons = replace(prepared, clips=clips), prepared.lessons
    cuts = cut(prepared.catalogue.frontend, clips, prepared.copies)
    if absent := labels_in(prepared.takes) - {OTHER, *cuts.counts()}:
        raise PaciniError(
            f"No event of {min(absent)!r} stands out from its background, with a pause before and "
            f"after. If it must not fire, name it {OTHER!r}. If it lasts, train without --events."
        )
    # OTHER is a class if the gate opened for anything else, whether or not that was labelled.
    labels = {one.label for one in cuts.instances} | {one.label for one in lessons}
    prepared = replace(prepared, labels=tuple(sorted(labels)))
    taught = [_taught(prepared, lesson, number) for number, lesson in enumerate(lessons)]
    windows = joined([cuts.windows(prepared.labels), *taught]).testable()

    fitter = EventFitter(prepared, cuts, windows)
    limits, validation = fitter.validate(clips)
    with bar("Fitting"):
        model = limits.applied_to(fitter.fit(windows))
    merits = {name: Merit(scores.worth, scores.worth) for name, scores in validation.items()}
    model = model.model_copy(update={"classifier": classifiers.chosen(merits, prepared)})
    contest, spotting = challenge(prepared, fitter, limits, model, validation.get(model.classifier))
    if spotting:
        model, validation = spotting.model, validation | {"network": spotting.scores}
    repetitions = RepetitionTimes()
    for clip, occurrences in zip(clips, cuts.occurrences, strict=True):
        repetitions.add(clip, occurrences)
    return EventTraining(
        prepared=prepared,
        model=model,
        contest=contest,
        found=spotting,
        cuts=cuts,
        repetitions=repetitions,
        validation=validation,
    )


def _taught(task: Task, lesson: Lesson, number: int) -> Windows:
    frontend = task.catalogue.frontend
    check_lesson(lesson, basis.basis_of(frontend), len(frontend.feature_names()))
    # A board stores each feature halved, so that it fits 16 bits.
    values = 2 * np.array(lesson.examples, np.int32)
    windows = Windows.of(values, task.labels.index(lesson.label), source=-1 - number)
    # The examples are held out in turn, so that the limit allows for them too.
    return replace(windows, folds=np.arange(len(values)) % FOLDS)


def _on_cuts(prepared: Prepared, cuts: Cuts) -> list[str]:
    """Warnings about the classes and about how many events of each the gate cut out."""
    found, counts, labelled = [], cuts.counts(), cuts.labelled()
    if prepared.renamed:
        found.append(
            f"{listed(prepared.renamed)}: taken as {OTHER!r} and never reported, since the name "
            "means no event or it marks the quiet between events. To have a class such as 'noise' "
            "reported, give it another name."
        )
    unseen = [name for name, n in labelled.items() if counts[name] < _LEAST_SHARE_CUT * n]
    if names := listed(sorted(unseen)):
        found.append(
            f"{names}: the gate did not open for every event. Each must stand 9 dB above its "
            "background, with a pause of a second before and after."
        )
    if few := sorted(name for name in labelled if counts[name] < _FEW_EVENTS):
        found.append(
            f"{listed(few)}: under {_FEW_EVENTS} events each. Record 20 or more, on several "
            "occasions."
        )
    other_s = sum(map(_seconds_of_other, prepared.clips))
    if counts[OTHER] < _FEW_EVENTS and other_s < _ENOUGH_OTHER_S:
        gate = prepared.catalogue.frontend.gate
        found.append(
            f"It has seen little that must not fire. Record a few minutes of everyday handling or "
            f"noise as the class {OTHER!r}, or expect false events."
            if gate and gate.has_path
            else f"It has heard little that must not fire, so talk will set it off. Record "
            f"{duration(ENOUGH_OTHER_S)} of talk and everyday noise as the class {OTHER!r}."
        )
    return found


def _seconds_of_other(clip: Clip) -> float:
    """How much of a clip was recorded as OTHER. The pauses between events do not count."""
    lengths = [min(end, clip.own_end_s) - start for start, end, name in clip.spans if name == OTHER]
    has_events = len(lengths) < len(clip.spans)
    return sum(length for length in lengths if length > _LONGEST_PAUSE_S or not has_events)


def _on_scores(clips: Sequence[Clip], cuts: Cuts, scores: EventScores | None) -> list[str]:
    """Warnings about classes that scored poorly or not at all, and about what the score shows."""
    found, outcomes = [], scores.outcomes if scores else {}
    if untested := listed(sorted(cuts.labelled().keys() - outcomes.keys())):
        found.append(f"{untested}: not validated, for want of two separate events or groups.")
    if poor := sorted(name for name, c in outcomes.items() if c["right"] < POOR_RECALL * c.total()):
        poorly = f"right less than {POOR_RECALL:.0%} of the time"
        found.append(f"{listed(poor)}: {poorly}. Record more of each.")
    if outcomes and len({clip.group for clip in clips}) < 2:
        found.append(
            "The score is for the people and places in these recordings. To learn what a new one "
            "would get, give each a subfolder within each class."
        )
    return found
