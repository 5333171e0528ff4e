"""Measuring recordings whole and in folds, so that no sample is on both sides of a split."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..progress import each
from ..recordings.clips import Clip, labels_in
from .copies import Copy, by_length, origins
from .windows import UNLABELLED, Windows, joined

FOLDS = 5
# A piece is data that must stay together in one fold. It is (group or file, -1, 0) for a whole
# group or file, and (file, clip number, stretch number) for a stretch of one.
_Piece = tuple[str | Path, int, int]


@dataclass(frozen=True)
class Measured:
    """The windows of some clips: all, the labelled ones, and those of them that lie in a fold."""

    whole: Windows
    labelled: Windows
    folded: Windows
    single_recording: set[str]  # These classes have only one recording in some context.
    grouped: list[bool]  # An item is True if that clip was held out with its whole group.

    def with_noisier(self, noisy: "Measured") -> "Measured":
        """A copy whose labelled windows also hold their values in the `noisy` clips."""
        labelled = replace(self.labelled, noisier=noisy.labelled.values)
        folded = replace(self.folded, noisier=noisy.folded.values)
        return replace(self, labelled=labelled, folded=folded)


def measure(
    extract: Callable[[Clip], NDArray[np.int32]],
    hops: int,
    clips: list[Clip],
    copies: Sequence[Copy],
    labels: tuple[str, ...],
    contexts: tuple[str, ...],
    in_order: bool = False,
) -> Measured:
    """Extract the clips' features, and deal their groups, files or stretches into folds."""
    numbers = {label: number for number, label in enumerate(labels)}

    def windows_of(clip: Clip, source: int, first: int = 0) -> Windows:
        classes = np.array([numbers.get(name, UNLABELLED) for name in clip.labels(hops)])
        return Windows.of(extract(clip), classes, source, contexts.index(clip.context), first)

    origin = origins(clips, copies)
    recordings = {
        (clip.context, label, origin[clip.path])
        for clip in clips
        for label in clip.labels(hops)
        if label
    }
    counts = Counter((context, label) for context, label, _ in recordings)
    scarce = {pair for pair, count in counts.items() if count == 1}
    grouped = held_in_groups(clips, hops)
    plans: list[list[_Piece | None]] = [
        [(clip.group, -1, 0)] * clip.hops
        if grouped[source]
        else _plan(clip, source, origin[clip.path], hops, scarce)
        for source, clip in enumerate(clips)
    ]
    _join_originals(plans, clips, copies, hops)

    whole: list[Windows] = []
    pieces: dict[_Piece, list[Windows]] = defaultdict(list)
    for source, clip in enumerate(each(clips, "Measuring")):
        whole.append(windows_of(clip, source))
        for piece, first, last in _runs(plans[source]):
            if piece:
                # A stretch is filtered from fresh state, so that no other fold leaks into it.
                is_whole = last - first == clip.hops
                part = whole[-1] if is_whole else windows_of(clip.cut(first, last), source, first)
                pieces[piece].append(part)
    labelled_pieces = [joined(parts).labelled() for parts in pieces.values()]
    folded = in_folds(labelled_pieces, len(labels), in_order)
    single = {label for _, label in scarce} - labels_in(compress(clips, grouped))
    everything = joined(whole)
    return Measured(everything, everything.labelled(), folded, single, grouped)


def held_in_groups(clips: list[Clip], hops: int) -> list[bool]:
    """Whether each clip is held out with its group. One of its classes must span two groups."""
    labels = [set(clip.labels(hops)) - {None} for clip in clips]
    groups = defaultdict(set)
    for clip, own in zip(clips, labels, strict=True):
        for label in own:
            groups[clip.context, label].add(clip.group or clip.path)
    return [
        bool(clip.group) and any(len(groups[clip.context, label]) > 1 for label in own)
        for clip, own in zip(clips, labels, strict=True)
    ]


def _plan(
    clip: Clip, source: int, origin: Path, hops: int, scarce: set[tuple[str, str]]
) -> list[_Piece | None]:
    """The piece of each hop. A clip has several only if it is a class's only recording."""
    own = {label for context, label in scarce if context == clip.context}
    if not own.intersection(clip.labels(hops)):
        return [(origin, -1, 0)] * clip.hops
    cut = enumerate(stretches(clip, hops, own))
    return [(origin, source, number) for number, stretch in cut for _ in stretch]


def stretches(clip: Clip, hops: int, scarce: set[str]) -> list[range]:
    """The clip's hops, cut so that each `scarce` class in it falls on several stretches."""
    labels, cuts = clip.labels(hops), {0, clip.hops}
    for label in scarce:
        starts = np.flatnonzero(labels == label)
        covered = np.unique(starts[:, None] + np.arange(hops))
        if len(covered) >= 2 * hops:
            parts = min(max(len(covered) // (2 * hops), 2), FOLDS)
            cuts.update(int(part[0]) for part in np.array_split(covered, parts)[1:])
    return [range(first, last) for first, last in pairwise(sorted(cuts))]


def _join_originals(
    plans: list[list[_Piece | None]], clips: list[Clip], copies: Sequence[Copy], hops: int
) -> None:
    """Move each copied hop to its original's piece, or drop it if the original spans two.

    Runs left shorter than a window are dropped too, so that a later copy of them keeps its piece.
    """
    by_clip = defaultdict(list)
    for copy in copies:
        by_clip[copy.clip].append(copy)
    for source in by_length(clips):
        plan, held = plans[source], defaultdict(list)
        for _, first, last, original, shift in by_clip[source]:
            for hop in range(math.floor(first), math.ceil(last)):
                start, stop = max(math.floor(hop + shift), 0), math.ceil(hop + shift) + 1
                held[hop].append((original, start, stop))
        for hop, places in sorted(held.items()):
            if found := {p for n, start, stop in places for p in plans[n][start:stop] if p}:
                plan[hop] = found.pop() if len(found) == 1 else None
        for _, first, last in list(_runs(plan)):
            if last - first < hops:
                plan[first:last] = [None] * (last - first)


def _runs(plan: list[_Piece | None]) -> Iterator[tuple[_Piece | None, int, int]]:
    """Yield (piece, start, stop) for each run of hops that are in one piece."""
    first = 0
    for piece, run in groupby(plan):
        last = first + len(list(run))
        yield piece, first, last
        first = last


def in_folds(pieces: list[Windows], class_count: int, in_order: bool = False) -> Windows:
    """Give each piece a fold, so that every fold has an even share of each class in each context.

    Folds that are `in_order` keep neighbouring pieces together.
    """
    deal = _cut_in_order if in_order else _dealt_evenly
    strata = [piece.contexts * class_count + piece.classes for piece in pieces]
    size = 1 + max(stratum.max(initial=0) for stratum in strata)
    counts = np.array([np.bincount(stratum, minlength=size) for stratum in strata])
    chosen = deal(counts / np.maximum(counts.sum(axis=0), 1))
    return replace(joined(pieces), folds=np.repeat(chosen, list(map(len, pieces)))).testable()


def _dealt_evenly(shares: np.ndarray) -> np.ndarray:
    held, chosen = np.zeros((FOLDS, shares.shape[1])), np.zeros(len(shares), int)
    for piece in np.argsort(-shares.max(axis=1), kind="stable"):
        chosen[piece] = np.argmin(held @ shares[piece])
        held[chosen[piece]] += shares[piece]
    return chosen


def _cut_in_order(shares: np.ndarray) -> np.ndarray:
    """Assign folds in order: the first fifth of each class goes to fold 0, and so on."""
    middles = (shares.cumsum(axis=0) - shares / 2)[range(len(shares)), shares.argmax(axis=1)]
    return np.array(np.minimum(FOLDS * middles, FOLDS - 1), int)
