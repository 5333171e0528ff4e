"""The results of preparing, training and scoring, with their JSON, summaries and advice."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..model import Model
from ..model.examples import Lesson
from ..recordings.clips import Clip
from ..recordings.recording import Take
from ..scores import Confusion, Facts, Summary
from ..training.task import Task
from ..words import counted

if TYPE_CHECKING:
    from ..deploy.footprint import MisfitError
    from ..deploy.wiring import Wiring
    from ..training.copies import Copy
    from .networks import Contest

# This gives the reason why a model is too large or too slow for a board, or None if it fits.
MisfitOf = Callable[[Model], "MisfitError | None"]


@dataclass(frozen=True, kw_only=True)
class Prepared(Task):
    """A task with its recordings, after the first half of training that all jobs share."""

    takes: list[Take]
    clips: list[Clip]
    lessons: list[Lesson]
    copies: list["Copy"]
    # These are the user's names for classes that were relabelled, as `noise` becomes `other`.
    renamed: list[str]
    is_job_implied: bool  # The job became an alarm without --alarm, as there is only one class.
    advice: list[str]  # These are warnings about the recordings, such as of clipping.


@dataclass(frozen=True, kw_only=True)
class Training:
    """A trained model and how it came about. Each job's subclass adds its own scores."""

    prepared: Prepared
    model: Model
    # Once the model is matched to a board, these say what `flash` would wire it to, and why
    # `flash` would refuse it.
    sensors: list["Wiring"] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    contest: "Contest | None" = None  # It is None unless a network was tried.
    shrinking: str = ""  # This says what was given up to fit a board, and what that cost.

    @property
    def clips(self) -> list[Clip]:
        """The recordings, as the model would sample them."""
        return self.prepared.clips

    @property
    def recordings(self) -> int:
        """How many files it was trained on."""
        return len({clip.path for clip in self.clips})

    @property
    def confusion(self) -> Confusion | None:
        """The active classifier's verdicts on held-out windows; None if there were none."""
        return None

    @property
    def right(self) -> float | None:
        """The share of held-out data that got the right label; None if that was not measured."""
        return self.confusion.label_accuracy if self.confusion else None

    @property
    def groups(self) -> dict[str, Confusion]:
        """The active classifier's verdicts on each group of recordings that was held out whole."""
        return {}

    @property
    def advice(self) -> list[str]:
        """Warnings about the recordings and the scores, each with what to do about it."""
        shrunk = [self.shrinking] if self.shrinking else []
        return self.prepared.advice + self.own_advice() + self.refusals + shrunk

    def own_advice(self) -> list[str]:
        """The warnings that only this job gives."""
        raise NotImplementedError

    def facts(self) -> Facts:
        """Its keys for `--json`."""
        labels, active = self.model.labels, self.model.classifier
        contest = self.contest.facts() if self.contest else None
        shrinking = self.shrinking or None
        return {"labels": labels, "classifier": active, "shrinking": shrinking, "contest": contest}

    def summary(self) -> Summary:
        """Its sentences and tables for people."""
        raise NotImplementedError


@dataclass(kw_only=True)
class Scores:
    """How a model did on labelled recordings. Each job's subclass has the figures."""

    recordings: int = 0
    # These files hold samples that the model learned from. It is None if the model cannot tell.
    trained_on: list[Path] | None = None
    advice: list[str] = field(default_factory=list)

    @property
    def caveat(self) -> str:
        """A warning that the model was trained on some of these files, or "" if it was not."""
        if not (paths := self.trained_on):
            return ""
        more = f" and {len(paths) - 1} more" if paths[1:] else ""
        return (
            f"The model was trained on {len(paths)} of {counted(self.recordings, 'recording')} "
            f"here, or on copies: {paths[0]}{more}. So this score does not show how it does on "
            "new ones. Evaluate on other recordings, or go by the score that `train` gave."
        )

    def facts(self) -> Facts:
        """Its keys for `--json`."""
        return {"trained_on": self.trained_on and list(map(str, self.trained_on))}

    def summary(self) -> Summary:
        """Its sentences and tables for people."""
        raise NotImplementedError
