"""The features of training windows, with what is known of each."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

UNLABELLED = -1
ALWAYS_LEARNED = -1  # This is the fold of windows that are never held out.


@dataclass(frozen=True)
class Windows:
    """A row of `values` for each window, and the numbers of its class, context, clip and fold."""

    values: NDArray[np.int32]
    noisier: NDArray[np.int32]  # These are its values in more noise. Most trainings have none.
    classes: np.ndarray
    contexts: np.ndarray
    sources: np.ndarray  # A taught example has a negative number here, as it has no clip.
    folds: np.ndarray
    places: np.ndarray  # Each window starts at this hop of its clip.

    @classmethod
    def of(
        cls, values: np.ndarray, classes: ArrayLike, source: int, context: int = 0, first: int = 0
    ) -> "Windows":
        """Windows of one source that are in no fold yet. `classes` may be one class for all."""
        columns = (classes, context, source, ALWAYS_LEARNED, first + np.arange(len(values)))
        return cls(values, values[:, :0], *(np.full(len(values), column) for column in columns))

    def __len__(self) -> int:
        return len(self.classes)

    @property
    def is_recorded(self) -> NDArray[np.bool_]:
        """Whether each window is from a recording, and not a taught example."""
        return self.sources >= 0

    def where(self, wanted: np.ndarray) -> "Windows":
        """The windows that a mask or an array of positions picks."""
        is_mask = wanted.dtype == bool
        keeps_all = wanted.all() if is_mask else np.array_equal(wanted, np.arange(len(self)))
        if keeps_all:  # A copy of a long recording's features takes 100 MB.
            return self
        return Windows(*(getattr(self, column.name)[wanted] for column in fields(self)))

    def with_noisier(self) -> "Windows":
        """These windows, and then their noisier copies if they have any."""
        return joined([self, replace(self, values=self.noisier)]) if self.noisier.size else self

    def labelled(self) -> "Windows":
        """The windows that have a class."""
        return self.where(self.classes != UNLABELLED)

    def tested_folds(self) -> list[int]:
        """The numbers of the folds that can be held out."""
        return sorted(set(self.folds.tolist()) - {ALWAYS_LEARNED})

    def split(self, fold: int) -> tuple["Windows", "Windows"]:
        """The windows to learn from while that fold is held out, and the fold's own."""
        return self.where(self.folds != fold), self.where(self.folds == fold)

    def splits(self) -> Iterator[tuple["Windows", "Windows"]]:
        """Each fold's split. They are made one at a time, because each is a copy of the windows."""
        return map(self.split, self.tested_folds())

    def runs(self, are_unbroken: bool = False) -> list[slice]:
        """The slices of windows that share a clip, a class and a fold; if unbroken, hop by hop."""
        lags = self.places - np.arange(len(self)) if are_unbroken else self.folds
        changes = np.diff([self.sources, self.classes, self.folds, lags]).any(axis=0)
        return [slice(*ends) for ends in pairwise([0, *np.flatnonzero(changes) + 1, len(self)])]

    def testable(self) -> "Windows":
        """A copy in which a class is never held out if it lies in only one fold of its context."""
        folds = self.folds.copy()
        for context, label in set(zip(self.contexts, self.classes, strict=True)):
            own = (self.contexts == context) & (self.classes == label)
            if len(set(folds[own]) - {ALWAYS_LEARNED}) < 2:
                folds[own] = ALWAYS_LEARNED
        return replace(self, folds=folds)

    def thinned(self, most: int, among: NDArray[np.bool_] | bool = True) -> "Windows":
        """At most that many of each class, spread evenly over those that `among` marks."""
        groups = (np.flatnonzero((self.classes == c) & among) for c in np.unique(self.classes))
        return self.where(np.sort(np.concatenate([spread(group, most) for group in groups])))


def joined(parts: list[Windows]) -> Windows:
    """The windows of all the parts, in order."""
    if len(parts) == 1:
        return parts[0]
    return Windows(*(np.concatenate([getattr(p, c.name) for p in parts]) for c in fields(Windows)))


def spread(items: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of the rows, evenly spaced from the first to the last."""
    picks = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return np.take(items, picks, axis=0)
