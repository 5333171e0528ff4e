"""Training a model of events, and what there is to tell of it."""

from dataclasses import dataclass, replace

import numpy as np

from pacini_fw.event_pipeline import OTHER

from ... import classifiers
from ...classifiers.base import Merit
from ...errors import PaciniError
from ...model import ClassifierName, basis
from ...model.examples import Lesson
from ...progress import bar
from ...scores import Facts, Summary, Table
from ...training.folds import FOLDS
from ...training.task import Task
from ...training.taught import check_lesson
from ...training.windows import Windows, joined
from ...words import counted
from ..results import Prepared, Training
from .advice import on_cuts, on_scores
from .fitting import EventFitter
from .instances import Cuts, cut
from .scores import EventScores
from .scoring import RepetitionTimes


@dataclass(frozen=True, kw_only=True)
class EventTraining(Training):
    """A trained model of events. `validation` is empty where no event could be held out."""

    cuts: Cuts
    repetitions: RepetitionTimes
    validation: dict[ClassifierName, EventScores]

    @property
    def events(self) -> EventScores | None:
        """The active classifier's scores on the events that were held out."""
        return self.validation.get(self.model.classifier)

    def own_advice(self) -> list[str]:
        return on_cuts(self.prepared, self.cuts) + on_scores(self.clips, self.cuts, self.events)

    def facts(self) -> Facts:
        validation = {name: scores.facts() for name, scores in self.validation.items()}
        own = {"cut": self.cuts.counts(), "validation": validation}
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
        lines.append(f"An event is reported once it has been followed by {quiet_s:.1f} s of quiet.")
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
        return [*lines, *self.events.about("held-out events"), by_classifier]


def fit_events(prepared: Prepared) -> EventTraining:
    """Cut the events out, set the limits from held-out ones, and fit the classifiers on all."""
    clips, lessons = prepared.clips, prepared.lessons
    cuts = cut(prepared.catalogue.frontend, clips, prepared.copies)
    if absent := {s.label for take in prepared.takes for s in take.spans} - {OTHER, *cuts.counts()}:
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
    # A false event counts against a classifier as much as a wrong one does.
    worth = {name: s.right - s.false_events / max(s.events, 1) for name, s in validation.items()}
    active = classifiers.chosen({name: Merit(one, one) for name, one in worth.items()}, prepared)
    repetitions = RepetitionTimes()
    for clip, occurrences in zip(clips, cuts.occurrences, strict=True):
        repetitions.add(clip, occurrences)
    return EventTraining(
        prepared=prepared,
        model=model.model_copy(update={"classifier": active}),
        cuts=cuts,
        repetitions=repetitions,
        validation=validation,
    )


def _taught(task: Task, lesson: Lesson, number: int) -> Windows:
    frontend = task.catalogue.frontend
    check_lesson(lesson, basis.basis_of(frontend), len(frontend.feature_names()))
    # A board stores each feature halved, so that it fits 16 bits.
    values = 2 * np.array(lesson.examples, np.int32)
    classes, contexts, sources = (
        np.full(len(values), value) for value in (task.labels.index(lesson.label), 0, -1 - number)
    )
    # The examples are held out in turn, so that the limit allows for them too.
    return Windows(values, classes, contexts, sources, np.arange(len(values)) % FOLDS)
