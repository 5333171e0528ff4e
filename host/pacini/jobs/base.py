"""What every job offers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from ..classifiers import for_job, only
from ..errors import PaciniError
from ..hosted import runner
from ..model import JobName, Model
from ..model.examples import Lesson
from ..recordings.clips import Clip, Input
from ..recordings.digests import trained_on
from ..recordings.for_model import read_clips
from ..recordings.recording import ReadOptions, Take
from ..training.featuresets import Catalogue, build_catalogue
from ..training.inputs import choose_inputs, sensors_of
from ..training.options import TrainOptions
from .results import MisfitOf, Prepared, Scores, Training

OwnScores = TypeVar("OwnScores", bound=Scores)


@dataclass(frozen=True)
class EvaluateOptions(runner.RunOptions):
    """How a model is run while it is scored. `healthy` names classes that are no faults."""

    detect_context: bool = False
    healthy: Collection[str] = ()


class Job(Generic[OwnScores]):
    """A job. A subclass writes `fit` and `score`; the other defaults suit the job of states.

    A training calls the methods from `check_options` to `searched` before `fit`: see `jobs.train`.
    """

    name: JobName
    # Setting any of these fields of TrainOptions is an error, which `refusal_reason` explains.
    refused_options: tuple[str, ...] = ()
    refusal_reason = ""
    # This is True if `on1.csv` and `on2.csv` count as two recordings of the one class `on`.
    ignores_numbers = False

    def check_options(self, options: TrainOptions) -> None:
        """Raise PaciniError at an option that does not suit this job."""
        if options.band_pass < 2:
            raise options.refusal("band_pass", "the tree needs 2 bands or more")
        if not options.alarm and options.alarm_after_s is not None:
            raise options.refusal("alarm_after_s", "it goes with --alarm")
        for name in self.refused_options:
            if getattr(options, name) != getattr(TrainOptions, name):
                raise options.refusal(name, self.refusal_reason)
        if options.classifier and options.classifier not in for_job(self.name):
            raise options.refusal("classifier", self.refusal_reason)

    def for_training(self, takes: list[Take]) -> list[Take]:
        """The takes, with the classes and groups that this job learns them by."""
        return takes

    def check_data(self, takes: Sequence[Take], lessons: Sequence[Lesson]) -> None:
        """Raise PaciniError at classes, contexts or taught examples that it cannot learn from."""

    def check_channels(self, takes: list[Take], options: TrainOptions) -> None:
        """Raise PaciniError at channels that it cannot use. A few first rows are enough to tell."""
        sensors_of(takes, options.columns)

    def inputs(self, takes: list[Take], options: TrainOptions) -> tuple[list[Input], int]:
        """What the model will read of each sensor, and the number of hops in its window."""
        return choose_inputs(takes, options)

    def catalogue(
        self, takes: list[Take], options: TrainOptions, lessons: Sequence[Lesson]
    ) -> Catalogue:
        """The front end, with every feature that the model may choose from."""
        return build_catalogue(*self.inputs(takes, options), options)

    def searched(self, catalogue: Catalogue, clip: Clip) -> list[range]:
        """The stretches of a clip's hops that are learned from, and so are searched for copies."""
        return [range(clip.hops)]

    def fit(self, prepared: Prepared) -> Training:
        """Fit and validate a model. Raises PaciniError if the recordings do not allow one."""
        raise NotImplementedError

    def shrink(self, done: Training, misfit_of: MisfitOf) -> Training:
        """The first smaller training whose model has no misfit, or else the smallest."""
        if not misfit_of(model := only(done.model, done.model.classifier)):
            return replace(done, model=model)
        options = replace(done.prepared.options, lean=True)
        done = self.fit(replace(done.prepared, options=options))
        if misfit_of(model := only(done.model, done.model.classifier)):
            model = only(model, options.classifier or "knn")
        return replace(done, model=model)

    def reading(self, options: ReadOptions) -> ReadOptions:
        """The user's options for reading a folder, with what this job adds to them."""
        return replace(options, ignores_numbers=self.ignores_numbers)

    def read_clips(
        self, model: Model, data: Path, options: ReadOptions, unit: str = ""
    ) -> list[Clip]:
        """Read a folder of labelled recordings, in the model's counts and hops."""
        inputs, hops = runner.inputs_of(model.frontend), model.frontend.hops
        return read_clips(data, inputs, hops, self.reading(options), unit, bool(model.contexts))

    def evaluate(
        self, model: Model, clips: Sequence[Clip], options: EvaluateOptions | None = None
    ) -> OwnScores:
        """Run the firmware on the clips and score it. Raises PaciniError if nothing is labelled."""
        options = options or EvaluateOptions()
        if options.healthy and model.job != "alarm":
            raise PaciniError("--healthy needs a model trained with --alarm.")
        scores = self.score(model, clips, options)
        scores.recordings = len({clip.path for clip in clips})
        scores.trained_on = trained_on(model, clips)
        return scores

    def score(self, model: Model, clips: Sequence[Clip], options: EvaluateOptions) -> OwnScores:
        """The part of `evaluate` that differs from job to job."""
        raise NotImplementedError
