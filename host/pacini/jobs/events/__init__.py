"""The job of events: a gate cuts out each gesture, knock or word, and it is reported once."""

from collections.abc import Sequence
from dataclasses import replace

from pacini_fw.classify.codec import EVENTS
from pacini_fw.event_pipeline import OTHER

from ...errors import PaciniError
from ...hosted import runner
from ...hosted.openings import openings_in
from ...model import MOST_CLASSES, Model
from ...model.examples import Lesson
from ...recordings.clips import Clip, Input, clips_of, labels_in
from ...recordings.recording import Take
from ...recordings.rests import ONE_EVENT_S
from ...training.featuresets import Catalogue
from ...training.gate import choose_event_input, event_channels
from ...training.options import ONLY_FOR_STATES, TrainOptions
from ..base import EvaluateOptions, Job
from ..results import Prepared, Training
from .design import fitted_frontend
from .others import with_others
from .scoring import EventEvaluation, score_events


class EventsJob(Job[EventEvaluation]):
    """This job has no sliding window: it classifies each stretch that the gate cuts out."""

    name = "events"
    refused_options = (*ONLY_FOR_STATES, "alarm", "window_s", "averaging", "offset")
    refusal_reason = "events have a gate and features of their own, and no window or tree"

    def for_training(self, takes: list[Take]) -> list[Take]:
        # With `--group-by file`, make each file a group, or a long one would be cut across folds.
        return [
            replace(take, group=str(take.path)) if take.is_grouped_by_file else take
            for take in with_others(takes)
        ]

    def check_data(self, takes: Sequence[Take], lessons: Sequence[Lesson]) -> None:
        labels = labels_in(takes)
        if not labels - {OTHER}:
            raise PaciniError(
                f"The recordings have no class but {OTHER!r}, which must not fire. Add a subfolder "
                "of each event, or a label track."
            )
        if len(labels | {OTHER} | {one.label for one in lessons}) > MOST_CLASSES:
            raise PaciniError(
                f"A model has at most {MOST_CLASSES} classes, with {OTHER!r}. Leave some out."
            )
        if any(take.context for take in takes):
            raise PaciniError("Events have no contexts. Leave --contexts out.")

    def check_channels(self, takes: list[Take], options: TrainOptions) -> None:
        event_channels(takes, options)

    def inputs(self, takes: list[Take], options: TrainOptions) -> tuple[list[Input], int]:
        return [choose_event_input(takes, options)], 1

    def catalogue(
        self, takes: list[Take], options: TrainOptions, lessons: Sequence[Lesson]
    ) -> Catalogue:
        # Taught examples can be used only if the model's features span as long a time as theirs.
        span_s = next((one.basis[1] / 1000 for one in lessons if one.basis[0] == EVENTS), None)
        wanted = choose_event_input(takes, options)
        return Catalogue(fitted_frontend(wanted, clips_of(takes, [wanted], 1), span_s), {})

    def searched(self, catalogue: Catalogue, clip: Clip) -> list[range]:
        if clip.own_seconds <= ONE_EVENT_S:
            return [range(clip.hops)]
        return [one.hops_in(clip) for one in openings_in(catalogue.frontend, clip)]

    def fit(self, prepared: Prepared) -> Training:
        # Training needs scikit-learn, which `evaluate` should not have to wait for.
        from .training import fit_events

        return fit_events(prepared)

    def score(
        self, model: Model, clips: Sequence[Clip], options: EvaluateOptions
    ) -> EventEvaluation:
        if model.job != self.name:
            raise PaciniError("That model is not of events. Train one with --events.")
        return score_events(runner.start(model, options), model, clips)


JOB = EventsJob()
