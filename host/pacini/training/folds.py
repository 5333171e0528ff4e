"""Measuring recordings whole and in folds, so that no sample is on both sides of a split."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from .. import runtime
from ..frontend import Frontend
from ..progress import each
from ..recordings.conform import Clip
from .windows import ALWAYS_LEARNED, UNLABELLED, Windows, joined

FOLDS = 5


@dataclass(frozen=True)
class Measured:
    whole: Windows  # unlabelled ones too
    folded: Windows
    single_recording: set[str]  # classes that have only one, in some context


def measure(
    frontend: Frontend, clips: list[Clip], labels: tuple[str, ...], contexts: tuple[str, ...]
) -> Measured:
    numbers = {label: number for number, label in enumerate(labels)}

    def windows_of(clip: Clip, source: int) -> Windows:
        classes = np.array([numbers.get(name, UNLABELLED) for name in clip.labels(frontend.hops)])
        known = contexts.index(clip.context), source, ALWAYS_LEARNED
        return Windows(runtime.extract(frontend, clip), classes, *(0 * classes + n for n in known))

    files = {
        (c.context, label, c.path) for c in clips for label in c.labels(frontend.hops) if label
    }
    counts = Counter((context, label) for context, label, _ in files)
    scarce = {pair for pair, count in counts.items() if count == 1}
    whole: list[Windows] = []
    pieces: dict[tuple[Path, int, int], list[Windows]] = defaultdict(list)
    for source, clip in enumerate(each(clips, "Measuring")):
        whole.append(windows_of(clip, source))
        own = {label for context, label in scarce if context == clip.context}
        if own.intersection(clip.labels(frontend.hops)):
            for number, part in enumerate(stretches(clip, frontend.hops, own)):
                pieces[clip.path, source, number].append(windows_of(part, source))
        else:  # the pieces of a file with gaps stay together
            pieces[clip.path, -1, 0].append(whole[-1])
    folded = _in_folds([joined(parts).labelled() for parts in pieces.values()], len(labels))
    return Measured(joined(whole), folded, {label for _, label in scarce})


def stretches(clip: Clip, hops: int, scarce: set[str]) -> list[Clip]:
    """The clip cut so that each `scarce` class in it falls on several stretches.

    Each stretch is then filtered from fresh state, and so knows nothing of its neighbours.
    """
    labels, cuts = clip.labels(hops), {0, clip.hops}
    for label in scarce:
        starts = np.flatnonzero(labels == label)
        covered = np.unique(starts[:, None] + np.arange(hops))
        if len(covered) >= 2 * hops:
            parts = min(max(len(covered) // (2 * hops), 2), FOLDS)
            cuts.update(int(part[0]) for part in np.array_split(covered, parts)[1:])
    return [clip.cut(first, last) for first, last in pairwise(sorted(cuts)) if last - first >= hops]


def _in_folds(pieces: list[Windows], class_count: int) -> Windows:
    """Give each piece a fold, spreading every class of every context evenly."""
    strata = [piece.contexts * class_count + piece.classes for piece in pieces]
    size = 1 + max(stratum.max(initial=0) for stratum in strata)
    counts = np.array([np.bincount(stratum, minlength=size) for stratum in strata])
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    held, chosen = np.zeros((FOLDS, size)), np.zeros(len(pieces), int)
    for piece in np.argsort(-shares.max(axis=1), kind="stable"):
        chosen[piece] = np.argmin(held @ shares[piece])
        held[chosen[piece]] += shares[piece]
    # A class that lies in one fold cannot be both learned and tested: it is only learned.
    testable = (np.count_nonzero(held, axis=0) > 1)[np.concatenate(strata)]
    folds = np.where(testable, np.repeat(chosen, list(map(len, pieces))), ALWAYS_LEARNED)
    return replace(joined(pieces), folds=folds)
