"""What states and events share in trying a network: its tape, its training and its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..classifiers import CLASSIFIERS
from ..errors import PaciniError
from ..hosted.rows import rows_of
from ..model import ClassifierName
from ..model.bands import band_hz
from ..model.frontend import StreamSpec
from ..model.network import NetworkSpec
from ..progress import bar, each
from ..recordings.clips import Clip
from ..scores import Facts
from ..training import tuning
from ..training.network.fitting import Examples, Fitter
from ..training.network.integers import integer_layers
from ..training.network.layers import FloatLayer, pooled_in
from ..training.network.tape import Tape
from ..training.task import Task
from ..training.windows import Windows

_HISS_ROWS, _HISS_COUNTS = 2000, 1000


@dataclass(frozen=True)
class Contest:
    """How a network and the best other classifier, its `rival`, did on the same held-out data."""

    own: float
    rival: ClassifierName
    rivals: float
    measure: str  # This says in words what the scores count.

    @property
    def is_won(self) -> bool:
        """Whether the network gained enough to be worth its memory and time."""
        return self.own > self.rivals + tuning.MARGIN

    def facts(self) -> Facts:
        """The two scores, as `--json` prints them."""
        return {"network": self.own, self.rival: self.rivals}

    def in_words(self) -> str:
        """A sentence for the summary."""
        return (
            f"A network was tried on part of the held-out data. It scored {self.own:.1%}, and the "
            f"{CLASSIFIERS[self.rival].title} {self.rivals:.1%}, counting {self.measure}."
        )


def is_worth_trying(task: Task, obstacle: str | None, is_promising: bool) -> bool:
    """Whether to train a network. Raises PaciniError if one was asked for, but cannot be."""
    if task.has_taught:
        obstacle = "taught examples do not hold what it reads"
    if obstacle and task.options.classifier == "network":
        raise PaciniError(f"A network cannot be trained, since {obstacle}. Leave --classifier out.")
    wanted = task.options.classifier or (is_promising and not task.options.lean and "network")
    return wanted == "network" and not obstacle


def fullest_folds(windows: Windows) -> list[int]:
    """The folds that can be held out, those with the most classes first."""
    return sorted(
        windows.tested_folds(), key=lambda n: -len({*windows.classes[windows.folds == n]})
    )


def cost_of(task: Task, rows: StreamSpec) -> float:
    """What a network's bands cost. Each is priced as the nearest of the model's own like it."""
    own, prices = task.catalogue.frontend.streams[0], task.costs[0]
    passes = range(len(own.keeps) + 1, own.width)
    total = prices[1]
    for band in range(2, rows.width):
        hz = band_hz(rows, band)
        total += prices[min(passes, key=lambda other: abs(np.log(band_hz(own, other) / hz)))]
    return total * len(rows.channels)


def tape_of(task: Task, rows: StreamSpec, clips: Sequence[Clip]) -> Tape:
    """The tape of these clips, in the order given."""
    frontend = task.catalogue.frontend
    measured = [rows_of(frontend, rows, clip.counts[0]) for clip in each(clips, "Measuring")]
    size = _HISS_ROWS * rows.hop_frames * len(rows.channels)
    hiss = np.random.default_rng(0).normal(0, _HISS_COUNTS, size).astype(np.int16)
    return Tape(measured, rows_of(frontend, rows, hiss), len(rows.resonators))


class NetworkTrainer:
    """Trains a network on the `learned` examples, and can then go on with more."""

    def __init__(
        self, task: Task, rows: StreamSpec, learned: Examples, classes: int, reads_means: bool
    ) -> None:
        self._rows, self._cost = rows, cost_of(task, rows)
        self.fitter = Fitter(learned, classes, reads_means, task.options.seed)
        self._steps = tuning.SOUND_STEPS if learned.tape.is_sound else tuning.MOTION_STEPS
        self._train(learned, self._steps[0])

    def train_again(self, examples: Examples) -> None:
        """Go on for longer, once the held-out data has done its work."""
        self._train(examples, self._steps[1])

    def _train(self, examples: Examples, steps: int) -> None:
        with bar("Training a network", steps) as advance:
            self.layers: list[FloatLayer] = self.fitter.train(examples, steps, advance)
        rows, _ = examples.batch(self.fitter.random, 512)
        *convolutions, scores = integer_layers(self.layers, self.fitter.inputs, rows)
        self.network = NetworkSpec(
            rows=self._rows,
            inputs=self.fitter.inputs.specs,
            convolutions=tuple(convolutions),
            pooled=pooled_in(examples.rows),
            scores=scores,
            cost=self._cost,
        )
