"""What states and alarms share: they both measure windows, and hold some of them out."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..errors import PaciniError
from ..hosted import runner
from ..model import ClassifierName, Model
from ..recordings.clips import Clip
from ..recordings.coverage import Coverage, coverage
from ..scores import Confusion, Facts, Summary
from ..training import folds
from ..training.noisier import has_own_noise, in_more_noise
from ..training.taught import taught_windows
from ..training.windows import Windows, joined
from ..words import counted
from .results import Prepared, Training

# Fitting on more windows than this takes longer and gains nothing.
MOST_WINDOWS = 20_000


@dataclass
class Validation:
    """One classifier's verdicts on held-out windows: in all, by their clip and by their fold."""

    confusion: Confusion = field(default_factory=Confusion)
    by_clip: dict[int, Confusion] = field(default_factory=lambda: defaultdict(Confusion))
    by_fold: dict[int, Confusion] = field(default_factory=lambda: defaultdict(Confusion))

    def add(self, truth: str, guess: str, known: bool, clip: int, fold: int = 0) -> None:
        """Count one window."""
        for confusion in (self.confusion, self.by_clip[clip], self.by_fold[fold]):
            confusion.add([truth], [guess], known)


@dataclass(frozen=True, kw_only=True)
class WindowTraining(Training):
    """A training on windows. `validation` is empty where no class could be held out."""

    measured: folds.Measured
    catalogue_model: Model  # This is the model before its unused features were dropped.
    validation: dict[ClassifierName, Validation]

    @property
    def windows(self) -> Windows:
        """The windows that it learned from, with every feature of `catalogue_model`."""
        return self.measured.labelled

    @cached_property
    def coverage(self) -> Coverage:
        """Which labelled stretches were too short for a window."""
        return coverage(self.clips, self.model.frontend.hops)

    @property
    def confusion(self) -> Confusion | None:
        return self.validation[self.model.classifier].confusion if self.validation else None

    @property
    def groups(self) -> dict[str, Confusion]:
        found: dict[str, Confusion] = defaultdict(Confusion)
        validation = self.validation.get(self.model.classifier, Validation())
        for source, confusion in validation.by_clip.items():
            if source >= 0 and self.measured.grouped[source]:
                found[self.clips[source].group] += confusion
        return dict(sorted(found.items()))

    @property
    def unvalidated(self) -> list[str]:
        """The classes that were too short for any part to be held out."""
        return sorted({*self.model.labels} - {*(self.confusion or Confusion()).classes})

    @property
    def single_recording(self) -> list[str]:
        """The classes that were validated on stretches of their only recording."""
        return sorted(self.measured.single_recording - {*self.unvalidated})

    def facts(self) -> Facts:
        return super().facts() | {
            "windows": len(self.windows),
            "alarm": self.model.job == "alarm",
            **self.coverage.facts(),
            "groups": {name: found.label_accuracy for name, found in self.groups.items()},
            "validation": {name: one.confusion.facts() for name, one in self.validation.items()},
            "trade_off": [],
        }

    def about_the_data(self, noun: str) -> Summary:
        """The summary's first lines. `noun` is what the job calls a class."""
        frontend = self.model.frontend
        return [
            f"{counted(len(self.model.labels), noun)}, {counted(self.recordings, 'recording')}, "
            f"{len(self.windows)} windows of {frontend.window_s:.4g} s, "
            f"one every {frontend.hop_s:.4g} s",
            *(
                f"{', '.join(channel.name for channel in stream.channels)} at {stream.rate_hz:g} Hz"
                for stream in frontend.streams
            ),
        ]


def measure(prepared: Prepared, in_order: bool = False) -> folds.Measured:
    """The windows of the clips and of any taught examples, dealt into folds as `in_folds` does."""
    catalogue, labels, contexts = prepared.catalogue, prepared.labels, prepared.contexts
    hops, extract = catalogue.frontend.hops, partial(runner.extract, catalogue.frontend)
    lessons = [lesson for lesson in prepared.lessons if not lesson.is_of_states]
    taught = [taught_windows(catalogue, lessons, labels)] if lessons else []
    clips, copies = prepared.clips, prepared.copies

    def measured(features_of: Callable[[Clip], NDArray[np.int32]]) -> folds.Measured:
        return folds.measure(features_of, hops, clips, copies, labels, contexts, in_order)

    found, frontend = measured(extract), catalogue.frontend
    if prepared.options.job == "states" and not taught and has_own_noise(frontend, labels):
        found = found.with_noisier(measured(lambda clip: extract(in_more_noise(clip))))
    windows = joined([found.labelled, *taught])

    absent = [f"labelled {name!r}" for n, name in enumerate(labels) if n not in windows.classes]
    recorded = windows.contexts[windows.is_recorded]
    absent += [f"with a label in {name!r}" for n, name in enumerate(contexts) if n not in recorded]
    if absent:
        covered = coverage(clips, hops)
        raise PaciniError(
            f"No stretch {absent[0]} covers a whole window of {covered.window_s:.4g} s. "
            + covered.remedy
        )
    return replace(found, labelled=windows, folded=joined([found.folded, *taught]))
