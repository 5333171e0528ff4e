"""The path that every training takes: one preparation, and then the job's own fitting."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

# This is imported early, since `threadpool_limits` affects only libraries that are already loaded.
import sklearn.cluster  # noqa: F401
from threadpoolctl import threadpool_limits

from ..deploy.costs import band_costs
from ..errors import PaciniError
from ..hosted import runner
from ..model import MOST_CLASSES, Model, basis
from ..model.examples import Lesson
from ..progress import bar
from ..recordings.clips import Clip, clips_of, labels_in, passed_over
from ..recordings.digests import digests_of
from ..recordings.folder import read_folder
from ..recordings.labelling import without_numbers
from ..recordings.recording import ReadOptions, Take
from ..training.advice import on_recordings
from ..training.copies import find_copies
from ..training.inputs import with_wanted_channels
from ..training.options import TrainOptions
from ..training.origin import origin_of
from . import job_named
from .results import MisfitOf, Prepared, Training

MOST_CONTEXTS = 32


def read_for_training(
    data: Path, reading: ReadOptions, contexts: bool, options: TrainOptions
) -> list[Take]:
    """Read a folder for a training. Channels that it cannot use are refused from a few rows."""
    job = job_named(options.job)

    def check(starts: list[Take]) -> None:
        job.check_channels(with_wanted_channels(starts, options), options)

    return read_folder(data, job.reading(reading), contexts, check)


def train(takes: list[Take], options: TrainOptions, lessons: Sequence[Lesson] = ()) -> Training:
    """Design, validate and fit a model on takes and any taught lessons. Raises PaciniError."""
    prepared = prepare(takes, options, lessons)
    # With one thread, sums are always taken in the same order, so that a seed gives one model.
    with threadpool_limits(1):
        return _with_origin(job_named(prepared.options.job).fit(prepared))


def shrink(done: Training, misfit_of: MisfitOf) -> Training:
    """The training with a smaller model: the first that has no misfit, or else the smallest."""
    with threadpool_limits(1):
        return _with_origin(job_named(done.model.job).shrink(done, misfit_of))


@bar("Finishing")
def _with_origin(done: Training) -> Training:
    origin = origin_of(done.clips, runner.inputs_of(done.model.frontend))
    memories = {"origin": origin, "trained_on": digests_of(done.clips)}
    return replace(done, model=Model.model_validate(dict(done.model) | memories))


def prepare(takes: list[Take], options: TrainOptions, lessons: Sequence[Lesson] = ()) -> Prepared:
    """Settle the job, the classes and the front end; cut the clips; and look for flaws in them."""
    takes = with_wanted_channels(takes, options)
    of_examples = [lesson for lesson in lessons if not lesson.is_of_states]
    taught = {lesson.label for lesson in of_examples}
    is_job_implied = options.job == "states" and len(labels_in(takes) | taught) == 1
    options = replace(options, alarm=options.alarm or is_job_implied)
    job = job_named(options.job)
    job.check_options(options)

    recorded = without_numbers(takes) if job.ignores_numbers else takes
    takes = job.for_training(recorded)
    labels, contexts = sorted(labels_in(takes) | taught), sorted({take.context for take in takes})
    _check_counts(labels, contexts)
    job.check_data(takes, lessons)
    with bar("Preparing"):
        catalogue = job.catalogue(takes, options, lessons)
        inputs = runner.inputs_of(catalogue.frontend)
        clips = clips_of(takes, inputs, catalogue.frontend.hops)
        _check_lengths(takes, clips)
        copies = find_copies(clips, [job.searched(catalogue, clip) for clip in clips])
        advice = on_recordings(takes, inputs, clips, copies)
    return Prepared(
        labels=tuple(labels),
        contexts=tuple(contexts),
        catalogue=catalogue,
        costs=band_costs(catalogue.frontend, options.costs),
        options=options,
        has_taught=bool(of_examples),
        has_taught_tilt=any(basis.has_tilt(lesson.basis) for lesson in of_examples),
        takes=takes,
        clips=clips,
        lessons=list(lessons),
        copies=copies,
        renamed=sorted(labels_in(recorded) - labels_in(takes)),
        is_job_implied=is_job_implied,
        advice=advice,
    )


def _check_counts(labels: Sequence[str], contexts: Sequence[str]) -> None:
    if not labels:
        raise PaciniError(
            "The recordings have no labelled stretch. Put each class in a subfolder, or name a "
            "column of labels with --label-column."
        )
    if len(labels) > MOST_CLASSES:
        raise PaciniError(
            f"The recordings have {len(labels)} classes, and the limit is {MOST_CLASSES}. "
            "Put all recordings of one class in one subfolder; or, if a column was wrongly taken "
            "for labels, give --label-column none."
        )
    if len(contexts) > MOST_CONTEXTS:
        raise PaciniError(f"There are {len(contexts)} contexts; the limit is {MOST_CONTEXTS}.")


def _check_lengths(takes: list[Take], clips: list[Clip]) -> None:
    """A recording that is too short is passed over, unless its class has no other."""
    kept, short = labels_in(clips), dict(passed_over(clips))
    for take in takes:
        if take.path in short and (lost := labels_in([take]) - kept):
            raise PaciniError(
                f"No recording of {min(lost)!r} is long enough. {take.path} {short[take.path]}"
            )
