"""The job of an alarm: every trained class is healthy, and whatever else lasts is a fault."""

import re
from collections.abc import Sequence

from ...errors import PaciniError
from ...model import Model
from ...model.examples import Lesson
from ...recordings.clips import Clip, labels_in
from ...recordings.recording import Take
from ...training.options import ONLY_FOR_STATES
from ..base import EvaluateOptions, Job
from ..results import Prepared, Training
from .scoring import AlarmEvaluation, score_alarm

_FAULT = re.compile(
    r"^(fault|anomal|abnormal|broken|fail|defect|damage|unhealthy|bad(?![a-z]))(?!.*(free|less))",
    re.I,
)


class AlarmJob(Job[AlarmEvaluation]):
    """This job learns from healthy recordings alone, and needs no example of a fault."""

    name = "alarm"
    refused_options = ONLY_FOR_STATES
    refusal_reason = "this is an alarm, which has only the default features and nearest neighbours"
    ignores_numbers = True

    def check_data(self, takes: Sequence[Take], lessons: Sequence[Lesson]) -> None:
        if any(take.context for take in takes):
            raise PaciniError(
                "An alarm has no contexts: each is a healthy state. Leave --contexts out."
            )
        recorded = labels_in(takes)
        # A board may have been taught anything by its button, including a fault.
        if strangers := {one.label for one in lessons if not one.is_of_states} - recorded:
            raise PaciniError(
                f"The examples of {min(strangers)!r} were taught as a class, and an alarm would "
                "take them for healthy. If they are, rename them on the board to a class of the "
                "recordings; if not, forget them there. Then pull the examples into a new file."
            )
        if faults := sorted(filter(_FAULT.search, recorded)):
            raise PaciniError(
                f"An alarm takes every class as healthy, and {faults[0]!r} is named as a fault. "
                "Move it to a folder for `pacini evaluate`, or rename it."
            )

    def fit(self, prepared: Prepared) -> Training:
        # Training needs scikit-learn, which `evaluate` should not have to wait for.
        from .training import fit_alarm

        return fit_alarm(prepared)

    def score(
        self, model: Model, clips: Sequence[Clip], options: EvaluateOptions
    ) -> AlarmEvaluation:
        if model.job != self.name:
            raise PaciniError("That model is no alarm. Train one with --alarm.")
        return score_alarm(model, clips, options)


JOB = AlarmJob()
