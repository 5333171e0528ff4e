"""From takes to a validated model of events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from pacini_fw.classify.codec import EVENTS
from pacini_fw.event_pipeline import OTHER

from ...deploy.wiring import Wiring
from ...errors import PaciniError
from ...hosted import runner
from ...hosted.events import EventScores
from ...hosted.openings import repetition_times
from ...model import MOST_CLASSES, ClassifierName, Model, basis
from ...model.examples import Lesson
from ...model.frontend import Frontend
from ...recordings.clips import Clip, clips_of
from ...recordings.digests import digests_of
from ...recordings.recording import Take
from ..featuresets import MARGIN
from ..folds import FOLDS
from ..inputs import choose_inputs, prepared
from ..options import TrainOptions
from ..origin import origin_of
from ..taught import check_lesson
from ..windows import Windows, joined
from .design import fitted_frontend
from .fitting import EventFitter
from .instances import Cuts, cut
from .others import with_others


@dataclass(frozen=True)
class EventTraining:
    """A model of events, with all that the report and the advice tell of how it came about."""

    model: Model
    clips: list[Clip]
    cuts: Cuts
    validation: dict[ClassifierName, EventScores]  # empty where no event could be held out
    renamed: list[str]  # the classes that were taken as OTHER
    # Once it is matched to a board: what `flash` would wire it to, and why it would refuse.
    sensors: list[Wiring] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    @property
    def scores(self) -> EventScores | None:
        """Those of the active classifier."""
        return self.validation.get(self.model.classifier)

    def repetitions(self) -> dict[Path, list[tuple[float, float]]]:
        """For each file that was cut into repetitions of an event, their starts and ends."""
        found: dict[Path, list[tuple[float, float]]] = defaultdict(list)
        for clip, own in zip(self.clips, self.cuts.occurrences, strict=True):
            if times := repetition_times(clip, own):
                found[clip.path] += times
        return dict(found)

    def counts(self) -> Counter[str]:
        """How many events of each class the gate cut out."""
        return Counter(one.label for one in self.cuts.instances if not one.is_noisy)


def train_events(
    takes: list[Take], options: TrainOptions, lessons: Sequence[Lesson] = ()
) -> EventTraining:
    """Fit a gate and classifiers on takes and any taught lessons. Raises PaciniError."""
    options.check_for_training()
    takes, renamed = with_others(prepared(takes, options))
    _check_classes(takes, lessons)
    inputs, _ = choose_inputs(takes, options)
    spans_s = [one.basis[1] / 1000 for one in lessons if one.basis[0] == EVENTS]
    frontend = fitted_frontend(inputs[0], clips_of(takes, inputs, 1), next(iter(spans_s), None))
    clips = clips_of(takes, runner.inputs_of(frontend), 1)
    cuts = cut(frontend, clips)
    _check_cuts(takes, cuts)
    labels = tuple(sorted({one.label for one in cuts.instances} | {one.label for one in lessons}))
    taught = [_taught(frontend, one, labels, n) for n, one in enumerate(lessons)]
    windows = joined([cuts.windows(labels), *taught]).testable()

    # With one thread, sums are taken in one order, and a seed gives one model.
    with threadpool_limits(1):
        noisy = [number for number, one in enumerate(cuts.instances) if one.is_noisy]
        fitter = EventFitter(frontend, labels, options, noisy)
        limits, validation = fitter.validate(windows, cuts, clips)
        model = limits.applied_to(fitter.fit(windows))
    changes = {
        "classifier": options.classifier or _best(validation),
        "origin": origin_of(clips, inputs),
        "trained_on": digests_of(clips),
    }
    model = model.model_copy(update=changes)
    return EventTraining(model, clips, cuts, validation, renamed)


def _best(validation: dict[ClassifierName, EventScores]) -> ClassifierName:
    """The forest needs more of a board, so it must win by a margin. A false event is a mistake."""
    worth = {name: s.right - s.false_events / max(s.events, 1) for name, s in validation.items()}
    return "forest" if worth and worth["forest"] > worth["knn"] + MARGIN else "knn"


def _check_classes(takes: list[Take], lessons: Sequence[Lesson]) -> None:
    labels = {span.label for take in takes for span in take.spans}
    if not labels - {OTHER}:
        raise PaciniError(
            f"The recordings have no class but {OTHER!r}, which must not fire. Add a subfolder of "
            "each event, or a label track."
        )
    if len(labels | {OTHER} | {one.label for one in lessons}) > MOST_CLASSES:
        raise PaciniError(
            f"A model has at most {MOST_CLASSES} classes, with {OTHER!r}. Leave some out."
        )
    if any(take.context for take in takes):
        raise PaciniError("Events have no contexts. Leave --contexts out.")


def _check_cuts(takes: list[Take], cuts: Cuts) -> None:
    found = {OTHER} | {one.label for one in cuts.instances if not one.is_noisy}
    if absent := sorted({span.label for take in takes for span in take.spans} - found):
        raise PaciniError(
            f"No event of {absent[0]!r} stands out from its background, with a pause before and "
            f"after. If it must not fire, name it {OTHER!r}. If it lasts, train without --events."
        )


def _taught(frontend: Frontend, lesson: Lesson, labels: tuple[str, ...], number: int) -> Windows:
    check_lesson(lesson, basis.basis_of(frontend), len(frontend.feature_names()))
    values = 2 * np.array(lesson.examples, np.int32)
    classes, contexts, sources = (
        np.full(len(values), value) for value in (labels.index(lesson.label), 0, -1 - number)
    )
    # Held out in turn, so that the limit allows for them too.
    return Windows(values, classes, contexts, sources, np.arange(len(values)) % FOLDS)
