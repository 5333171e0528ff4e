"""Dividing recordings of events in time, into the parts that a network learns from and the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from pacini_fw.event_pipeline import OTHER

from ...hosted.openings import Occurrence, Opening, by_owner
from ...model.frontend import FAST_RATE_HZ
from ...recordings.clips import Clip
from ...recordings.recording import Span
from ...training.folds import FOLDS
from ...training.network.picking import EventStretches
from ...training.network.tape import Stretches, Tape
from ...training.windows import Windows, spread
from .instances import Cuts, Instance

# "learned" trains the network for its trial, and "held" scores it. "more" trains the final one,
# and is everything except the last fifth of each long recording of OTHER, which sets its limit.
Side = Literal["learned", "held", "more"]
_LONG_S = 30
_SLACK_S = 0.15  # An event may reach this far beyond its label, or beyond what the gate cut.
# A word's soft ends lie within this long of the gate's cut, and this far under its peak.
_SOFT_S, _SOFT_DB = 0.3, 25
_MOST_AMID, _AROUND_S = 50, 2


def long_others(clips: Sequence[Clip], cuts: Cuts) -> list[int]:
    """The numbers of the long recordings that hold no event, such as talk."""
    return [
        number
        for number, (clip, own) in enumerate(zip(clips, cuts.occurrences, strict=True))
        if clip.own_seconds > _LONG_S and all(one.label == OTHER for one in own)
    ]


class Division:
    """For each hop of each clip, whether it is held out.

    A hop goes with the fold of the nearest cut. But the last fifth of a long recording of OTHER is
    always held out, since there may be only one.
    """

    def __init__(self, clips: Sequence[Clip], cuts: Cuts, windows: Windows, fold: int) -> None:
        self._clips, self._cuts, self._long = clips, cuts, long_others(clips, cuts)
        in_fold = set(windows.sources[windows.folds == fold].tolist())
        self._recorded: dict[int, list[Instance]] = defaultdict(list)
        are_held = defaultdict(list)
        for number, one in enumerate(cuts.instances):
            if not one.is_varied:
                self._recorded[one.clip].append(one)
                are_held[one.clip].append(number in in_fold)
        self._held = []
        for number, clip in enumerate(clips):
            openings, hops = (one.opening for one in self._recorded[number]), np.arange(clip.hops)
            pauses = [(first.closed_s + then.start_s) / 2 for first, then in pairwise(openings)]
            held = np.array(are_held[number] or [False])[np.searchsorted(pauses, hops * clip.hop_s)]
            self._held.append(hops >= clip.hops * (1 - 1 / FOLDS) if number in self._long else held)

    def learned(self, windows: Windows) -> Windows:
        """The windows of the cuts that are not held out."""
        are_held = [
            self._held[one.clip][one.opening.hops_in(self._clips[one.clip]).start]
            for one in self._cuts.instances
        ]
        return windows.where(~np.array(are_held)[windows.sources])

    def held_clips(self) -> Iterator[Clip]:
        """A clip for each part that is held out."""
        for clip, held in zip(self._clips, self._held, strict=True):
            for hops in _runs(held):
                tail_hops = clip.tail_hops if hops.stop == clip.hops else 0
                yield replace(clip.cut(hops.start, hops.stop), tail_hops=tail_hops)

    def amid_others(self) -> Clip | None:
        """Held-out sounds with no pause, between equally loud stretches of the held-out OTHER."""
        events = [
            (self._clips[number].counts[0][hops], label)
            for number, held in enumerate(self._held)
            for hops, label in self._extents(number)
            if held[hops].all()
        ]
        if not (self._long and events):
            return None
        clip = self._clips[self._long[0]]
        other = np.vstack([self._clips[n].counts[0][self._held[n]] for n in self._long])
        other = (other - other.mean()) / max(other.std(), 1)
        level, around = np.median([one.std() for one, _ in events]), round(_AROUND_S / clip.hop_s)
        parts, spans = [other.take(range(around), 0, mode="wrap")], []
        for place in spread(np.arange(len(events)), _MOST_AMID):
            (counts, label), at = events[place], sum(map(len, parts))
            spans.append(Span(at * clip.hop_s, (at + len(counts)) * clip.hop_s, label))
            parts.append((counts - counts.mean()) / counts.std())
            parts.append(other.take(range(at, at + around), 0, mode="wrap"))
        counts = np.clip(level * np.vstack(parts), -32768, 32767).astype(np.int16)
        return replace(clip, counts=(counts,), spans=tuple(spans), tail_hops=0)

    def stretches(self, tape: Tape, labels: Sequence[str], side: Side) -> EventStretches:
        """The events of that side, and the gaps between them, as they lie on the tape."""
        events, gaps, other = [], [], labels.index(OTHER)
        for number, held in enumerate(self._held):
            wanted = held if side == "held" else ~held
            if side == "more" and number not in self._long:
                wanted = np.ones_like(held)
            for *hops, label in self._stretches_in(number, wanted):
                rows = (tape.starts[number] + np.array(hops)).tolist()
                if label is None:
                    gaps.append((*rows, other))
                else:
                    events.append((*rows, labels.index(label)))
        return EventStretches(Stretches.of(events), Stretches.of(gaps), other)

    def _stretches_in(
        self, number: int, wanted: np.ndarray
    ) -> Iterator[tuple[int, int, int, int, str | None]]:
        """The fields of the `Stretches` among a clip's wanted hops. A gap's label is None."""
        clip, extents = self._clips[number], self._extents(number)
        free, slack = wanted.copy(), round(_SLACK_S / clip.hop_s)
        for hops, _ in extents:
            free[max(hops.start - slack, 0) : hops.stop + slack] = False
        gaps = _runs(free)
        yield from ((gap.start, gap.stop, gap.start, gap.stop, None) for gap in gaps)
        cuts = (one.opening.hops_in(clip) for one in self._recorded[number])
        for hops, label in extents + [(hops, OTHER) for hops in cuts if free[hops].all()]:
            if wanted[hops].all():
                near = [
                    g for g in gaps if g.start - slack <= hops.stop and hops.start <= g.stop + slack
                ]
                low, high = min(r.start for r in (hops, *near)), max(r.stop for r in (hops, *near))
                yield hops.start, hops.stop, low, high, label

    def _extents(self, number: int) -> list[tuple[range, str]]:
        """The hops of each event that should fire: the gate's cut, or else the labelled stretch."""
        clip, recorded, found = self._clips[number], self._recorded[number], []
        events = [one for one in self._cuts.occurrences[number] if one.label != OTHER]
        owned = by_owner(events, [one.opening for one in recorded if one.label != OTHER])
        for place, event in enumerate(events):
            # In running talk the gate's cut spans other words too, so the label's times serve.
            cut = next((one for one in owned[place] if _lies_in(one, event)), None)
            first, end = round(event.start_s / clip.hop_s), round(event.end_s / clip.hop_s)
            hops = cut.hops_in(clip) if cut else range(first, min(end, clip.hops))
            if hops:
                found.append((_with_soft_ends(clip, hops) if cut else hops, event.label))
        return found


def _with_soft_ends(clip: Clip, hops: range) -> range:
    """Widen the gate's cut of a word to its soft syllables, which the gate takes for quiet."""
    if clip.counts[0].shape[1] / clip.hop_s < FAST_RATE_HZ:
        return hops
    reach = round(_SOFT_S / clip.hop_s)
    first = max(hops.start - reach, 0)
    powers = (
        np.diff(clip.counts[0][first : hops.stop + reach].astype(float), axis=1).var(axis=1).sum(1)
    )
    least = max(powers.max() * 10 ** (-_SOFT_DB / 10), 4 * np.quantile(powers, 0.1))
    heard = [hops.start, hops.stop - 1, *(first + np.flatnonzero(powers > least))]
    return range(min(heard), max(heard) + 1)


def _lies_in(cut: Opening, event: Occurrence) -> bool:
    return event.start_s - _SLACK_S <= cut.start_s and cut.end_s <= event.end_s + _SLACK_S


def _runs(marks: np.ndarray) -> list[range]:
    """The ranges in which `marks` is True."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False))
    return [range(first, end) for first, end in edges.reshape(-1, 2)]
