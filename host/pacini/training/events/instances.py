"""What the gate cuts out of the recordings, labelled, varied for training and dealt into folds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

from pacini_fw.event_pipeline import OTHER

from ...hosted.openings import (
    AS_IT_IS,
    Occurrence,
    Opening,
    missed_in,
    occurrences_in,
    openings_in,
    owners,
)
from ...model.frontend import Frontend
from ...progress import each
from ...recordings.clips import Clip
from ...recordings.rests import ONE_EVENT_S
from ..copies import Copy, find_copies, original_stretches
from ..folds import FOLDS, in_folds
from ..windows import ALWAYS_LEARNED, Windows, joined

# Ends moved by up to two hops, at a pace of 16 sixteenths, or slower, or faster.
_VARIANTS = (AS_IT_IS, (2, 2, 16), (-2, -2, 16), (2, 0, 14), (0, -2, 14), (0, 2, 18), (-2, 0, 18))
# Sounds are also heard in a hiss, a murmur and a roar: the frequency at which each is strongest,
# the radius of its poles, and its level under an event's peak in dB.
_NOISES = ((0, 0.0, 30), (500, 0.7, 20), (1200, 0.4, 17))
_GENTLER = 0.4


@dataclass(frozen=True)
class Instance:
    """An opening, and the class that it should get."""

    opening: Opening
    label: str
    clip: int
    piece: object  # what goes into one fold, whole
    is_noisy: bool = False  # cut from a noisier copy, and so never scored


@dataclass(frozen=True)
class Cuts:
    """For each clip its labelled events; the instances of all clips; and the copies among them."""

    occurrences: list[list[Occurrence]]
    instances: list[Instance]
    copies: list[Copy]

    def windows(self, labels: Sequence[str]) -> Windows:
        """A row for each variant of each instance, whose number is its source."""
        pieces = defaultdict(list)
        for number, one in enumerate(self.instances):
            known = (labels.index(one.label), 0, number, ALWAYS_LEARNED)
            columns = (np.full(len(one.opening.features), value) for value in known)
            pieces[one.piece].append(Windows(one.opening.features, *columns))
        return in_folds([joined(parts) for parts in pieces.values()], len(labels))


def cut(frontend: Frontend, clips: Sequence[Clip]) -> Cuts:
    """Whatever opens the gate outside a labelled event is an instance of OTHER."""
    assert frontend.gate
    cuts, by_group = Cuts([], [], []), len({clip.group for clip in clips}) > 1
    # Each instance with the recorded opening that it shows, and each such opening's piece.
    shown: list[tuple[Opening, str, int, Opening]] = []
    pieces: list[dict[range, object]] = []
    for number, clip in enumerate(each(clips, "Cutting")):
        openings = openings_in(frontend, clip, _VARIANTS)
        occurrences = occurrences_in(clip, openings, missed_in(frontend, clip, openings))
        cuts.occurrences.append(occurrences)
        events = dict(_matches(occurrences, openings))
        pieces.append({})
        for one in openings:
            event = events.get(one, Occurrence(one.start_s, one.end_s, OTHER))
            pieces[number][_hops_of(one, clip)] = _piece_of(event, clip, number, by_group)
            shown.append((one, event.label, number, one))
        if frontend.gate.has_path:  # a gesture's size helps to tell it from handling
            events = {one: event for one, event in events.items() if _is_knock(one, clip)}
        varied = _gentler(clip) if frontend.gate.has_path else _in_noise(clip, list(events))
        recorded = {event: one for one, event in events.items()}
        for noisy in varied if events else ():
            for one, event in _matches(occurrences, openings_in(frontend, noisy, _VARIANTS[:3])):
                if event in recorded:
                    shown.append((one, event.label, number, recorded[event]))
    opened = [list(own) for own in pieces]
    cuts.copies.extend(_copies_of_events(clips, opened))
    originals = original_stretches(clips, cuts.copies, opened)
    for one, label, number, source in shown:
        original, hops = originals[number, _hops_of(source, clips[number])]
        piece = pieces[original][hops]
        cuts.instances.append(Instance(one, label, number, piece, is_noisy=one is not source))
    return cuts


def _copies_of_events(clips: Sequence[Clip], opened: Sequence[Sequence[range]]) -> list[Copy]:
    """A long take is searched only where the gate opened, since the rest is never learned."""
    within = [
        own if clip.own_seconds > ONE_EVENT_S else [range(clip.hops)]
        for clip, own in zip(clips, opened, strict=True)
    ]
    return find_copies(clips, within)


def _piece_of(event: Occurrence, clip: Clip, number: int, by_group: bool) -> object:
    """The clip's group; or else the clip, or a fifth of it if it is long."""
    if by_group and clip.group:
        return clip.group
    parts = FOLDS if clip.own_seconds > ONE_EVENT_S else 0
    return number, int(parts * event.start_s / clip.own_end_s)


def _matches(
    occurrences: Sequence[Occurrence], openings: Sequence[Opening]
) -> list[tuple[Opening, Occurrence]]:
    """The strongest opening of each occurrence that has any."""
    times = [(one.start_s, one.end_s) for one in openings]
    pairs = sorted(zip(owners(occurrences, times), openings, strict=True), key=lambda p: p[1].peak)
    return [(one, occurrences[owner]) for owner, one in dict(pairs).items() if owner >= 0]


def _is_knock(opening: Opening, clip: Clip) -> bool:
    """Whether it rings within each hop more than it moves from hop to hop."""
    hops = clip.counts[0][_hops_of(opening, clip)]
    return bool(hops.var(axis=1).mean() > hops.mean(axis=1).var(axis=0).mean())


def _gentler(clip: Clip) -> Iterator[Clip]:
    """A copy of a motion with less force, over the same hiss."""
    counts, random = clip.counts[0], np.random.default_rng(clip.hops)
    rest, hiss = counts[0, 0].astype(float), np.quantile(counts.std(axis=1, ddof=1), 0.25, axis=0)
    noise = random.normal(0, hiss * np.sqrt(1 - _GENTLER**2), counts.shape)
    yield _with_counts(clip, rest + _GENTLER * (counts - rest) + noise)


def _hops_of(opening: Opening, clip: Clip) -> range:
    return range(round(opening.start_s / clip.hop_s), round(opening.end_s / clip.hop_s))


def _with_counts(clip: Clip, counts: NDArray[Any]) -> Clip:
    return replace(clip, counts=(np.clip(np.rint(counts), -32768, 32767).astype(np.int16),))


def _in_noise(clip: Clip, events: Sequence[Opening]) -> Iterator[Clip]:
    """Copies of a sound: the room that the board is in will not be the recordings'."""
    counts, random = clip.counts[0], np.random.default_rng(clip.hops)
    loudness = counts.std(axis=1, dtype=np.float32).max(axis=1)
    peak = np.median([loudness[_hops_of(one, clip)].max() for one in events])
    for hz, radius, db in _NOISES:
        turn = 2 * np.pi * hz * clip.hop_s / counts.shape[1]
        poles = [1, -2 * radius * np.cos(turn), radius**2]
        noise = lfilter([1], poles, random.standard_normal(counts.size, np.float32))
        noise *= peak * 10 ** (-db / 20) / noise.std()
        yield _with_counts(clip, counts + noise.reshape(counts.shape))
