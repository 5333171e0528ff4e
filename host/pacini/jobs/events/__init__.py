"""The job of events: a gate cuts out each gesture, knock or word, and it is reported once."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pacini_fw.classify.codec import EVENTS
from pacini_fw.event_pipeline import OTHER

from ...classifiers import only
from ...errors import PaciniError
from ...hosted import runner
from ...hosted.openings import openings_in
from ...model import MOST_CLASSES, Model
from ...model.examples import Lesson
from ...recordings.clips import Clip, Input, clips_of, labels_in
from ...recordings.labels import means_nothing
from ...recordings.recording import Take
from ...recordings.rests import ONE_EVENT_S, levels_of
from ...training.featuresets import Catalogue
from ...training.gate import choose_event_input, event_channels
from ...training.options import ONLY_FOR_STATES, TrainOptions
from ..base import EvaluateOptions, Job
from ..results import MisfitOf, Prepared, Training
from .design import fitted_frontend
from .scoring import EventEvaluation, score_events
from .singles import with_single_events

_RUN_S = 0.1
# A filler (see `_fillers`) is at least this many times weaker in amplitude than the other classes.
# The factor is small, since the sensor may be handled between events.
_QUIETER = 1.5


class EventsJob(Job[EventEvaluation]):
    """This job has no sliding window: it classifies each stretch that the gate cuts out."""

    name = "events"
    refused_options = (*ONLY_FOR_STATES, "alarm", "window_s", "averaging", "offset")
    refusal_reason = "events have a gate and features of their own, and no window or tree"

    def for_training(self, takes: list[Take]) -> list[Take]:
        others = {label for label in labels_in(takes) if means_nothing(label)} | _fillers(takes)
        takes = [take.relabelled(dict.fromkeys(others, OTHER)) for take in takes]
        # With `--group-by file`, make each file a group, or a long one would be cut across folds.
        return [replace(t, group=str(t.path)) if t.is_grouped_by_file else t for t in takes]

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

    def shrink(self, done: Training, misfit_of: MisfitOf) -> Training:
        """A network is the last thing to go, since it does not depend on the examples."""
        first, options = done.model, done.prepared.options
        if not (first.network and misfit_of(only(first, "network"))):
            return super().shrink(done, misfit_of)
        lean = self.fit(
            replace(done.prepared, options=replace(options, lean=True, classifier=None))
        )
        with_network = {"labels": first.labels, "network": first.network}
        model = only(lean.model.model_copy(update=with_network), "network")
        if options.classifier or not misfit_of(model):
            return replace(done, model=model)
        return super().shrink(lean, misfit_of)

    def score(
        self, model: Model, clips: Sequence[Clip], options: EvaluateOptions
    ) -> EventEvaluation:
        if model.job != self.name:
            raise PaciniError("That model is not of events. Train one with --events.")
        return score_events(
            runner.start(model, options), model, with_single_events(model.frontend, clips)
        )


def _fillers(takes: Sequence[Take]) -> set[str]:
    """The labels that only fill the time between events, as the 0 of a label column does.

    Such a filler is looked for only if nearly all of the time is labelled. It then labels about
    every second stretch, and is quieter than the other classes.
    """
    levels: dict[str, list[float]] = defaultdict(list)
    stretches, runs = Counter[str](), 0
    for take in (take for take in takes if len(take.spans) > 2):
        recording = take.recordings[0]
        frames = max(round(_RUN_S * recording.rate_hz), 2)
        own, run_s = levels_of(recording.samples, frames), frames / recording.rate_hz
        runs += len(own)
        for start_s, end_s, label in take.spans:
            first, end = np.clip([start_s / run_s, end_s / run_s], 0, len(own))
            stretches[label] += 1
            levels[label].extend(own[int(first) : math.ceil(end)])
    counts = [len(own) for own in levels.values()]
    if len(counts) < 2 or 0 in counts or sum(counts) < 0.95 * runs:
        return set()
    means = {label: np.mean(own) for label, own in levels.items()}
    between = [label for label, count in stretches.items() if count >= 0.45 * stretches.total()]
    return {
        label
        for label in between
        if _QUIETER * means[label] < np.median([means[name] for name in means.keys() - {label}])
    }


JOB = EventsJob()
