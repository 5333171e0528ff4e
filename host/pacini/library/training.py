"""Training, as `pacini train` does it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..deploy.boards import find_board
from ..deploy.footprint import Footprint
from ..jobs.alarm.false_alarms import FalseAlarms
from ..jobs.alarm.training import AlarmTraining
from ..jobs.events.scoring import EventScores
from ..jobs.events.training import EventTraining
from ..jobs.for_board import train_for
from ..jobs.results import Training
from ..model import Model
from ..model.examples import load_all
from ..recordings.recording import Take
from ..report.page import write_report
from ..scores import Confusion, Facts
from ..training.options import TrainOptions
from .recordings import takes_of, warn_of_short


@dataclass(frozen=True)
class Trained:
    """A model, and what was found while training it.

    `validation` and `groups` score held-out windows, `false_alarms` a held-out alarm, and `events`
    held-out events. Each is None or empty where it does not apply, or nothing could be held out.
    """

    model: Model = field(repr=False)
    validation: Confusion | None = field(repr=False)
    groups: dict[str, Confusion] = field(repr=False)
    false_alarms: FalseAlarms | None = field(repr=False)
    events: EventScores | None = field(repr=False)
    advice: list[str]
    footprint: Footprint = field(repr=False)
    _training: Training = field(repr=False)

    def facts(self) -> Facts:
        """The scores as `pacini train --json` prints them."""
        return self._training.facts()

    def write_report(self, path: str | Path) -> None:
        """Write the HTML page. It replaces no file but an earlier report."""
        write_report(self._training, self.footprint, Path(path))


def train(
    recordings: Iterable[Take],
    options: TrainOptions | None = None,
    *,
    board: str | None = None,
    sensor: str | None = None,
    examples: str | Path | Iterable[str | Path] = (),
) -> Trained:
    """Fit and validate a model. With `board` or `sensor`, it is one that fits them.

    `examples` names files from `pacini examples pull` to learn from too. For example:

        trained = train(load_recordings("data"), TrainOptions(alarm=True), board="pico")
    """
    chosen, takes = find_board(board) if board else None, takes_of(recordings)
    files = [examples] if isinstance(examples, str | Path) else examples
    lessons, renamed = load_all(map(Path, files))
    done, footprint = train_for(chosen, takes, options or TrainOptions(), lessons, sensor)
    warn_of_short(takes, done.clips)
    return Trained(
        model=done.model,
        validation=done.confusion,
        groups=done.groups,
        false_alarms=done.false_alarms if isinstance(done, AlarmTraining) else None,
        events=done.events if isinstance(done, EventTraining) else None,
        advice=renamed + done.advice,
        footprint=footprint,
        _training=done,
    )
