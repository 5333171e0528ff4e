"""Splitting recordings for validation, so that no sample is on both sides."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..recordings.conform import Clip

FOLDS = 5


def classes_with_one_recording(clips: list[Clip], hops: int) -> set[str]:
    recordings = Counter(label for clip in clips for label in set(clip.labels(hops)) - {None})
    return {label for label, count in recordings.items() if count == 1}


def stretches(clip: Clip, hops: int, scarce: set[str]) -> list[Clip]:
    """The clip whole; or cut so that each `scarce` class in it falls on several stretches.

    Each stretch is then filtered from fresh state, and so knows nothing of its neighbours.
    """
    labels, cuts = clip.labels(hops), {0, clip.hops}
    for label in scarce:
        starts = np.flatnonzero(labels == label)
        covered = np.unique(starts[:, None] + np.arange(hops))
        if len(covered) >= 2 * hops:
            parts = min(max(len(covered) // (2 * hops), 2), FOLDS)
            cuts.update(int(part[0]) for part in np.array_split(covered, parts)[1:])
    if len(cuts) == 2:
        return [clip]
    return [clip.cut(first, last) for first, last in pairwise(sorted(cuts)) if last - first >= hops]


def assign_folds(pieces: list[NDArray[Any]], class_count: int) -> list[int]:
    """A fold for each piece, given its windows' classes, that spreads every class evenly."""
    counts = np.array([np.bincount(classes, minlength=class_count) for classes in pieces])
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    held, folds = np.zeros((FOLDS, class_count)), [0] * len(pieces)
    for piece in np.argsort(-shares.max(axis=1), kind="stable"):
        folds[piece] = int(np.argmin(held @ shares[piece]))
        held[folds[piece]] += shares[piece]
    return folds
