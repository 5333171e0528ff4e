"""The job of telling states apart: every window gets a class, or is unknown."""

from collections.abc import Sequence

from ...errors import PaciniError
from ...model import Model
from ...model.examples import Lesson
from ...recordings.clips import Clip
from ...recordings.recording import Take
from ..base import EvaluateOptions, Job
from ..results import MisfitOf, Prepared, Training
from .scoring import Evaluation, score_states


class StatesJob(Job[Evaluation]):
    """It takes every option of training, and tries every classifier."""

    name = "states"
    refusal_reason = "that classifier is not for states"

    def check_data(self, takes: Sequence[Take], lessons: Sequence[Lesson]) -> None:
        if healthy := next((lesson for lesson in lessons if lesson.is_of_states), None):
            raise PaciniError(
                f"The examples of {healthy.label!r} are healthy states, which only an alarm can "
                "hold. If every class is healthy, add --alarm."
            )

    def fit(self, prepared: Prepared) -> Training:
        # Training needs scikit-learn, which `evaluate` should not have to wait for.
        from .training import fit_states

        return fit_states(prepared)

    def shrink(self, done: Training, misfit_of: MisfitOf) -> Training:
        from .training import StatesTraining, shrink_states

        assert isinstance(done, StatesTraining)
        return shrink_states(done, misfit_of)

    def score(self, model: Model, clips: Sequence[Clip], options: EvaluateOptions) -> Evaluation:
        if model.job == "events":
            raise PaciniError("A model of events has no windows to score. Use `evaluate_events`.")
        return score_states(model, clips, options)


JOB = StatesJob()
