"""What the gate cuts out of the recordings, labelled, varied for training and dealt into folds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import lfilter

from pacini_fw.event_pipeline import OTHER

from ...hosted.openings import Occurrence, Opening, Variant, by_owner, occurrences_in, openings_in
from ...model.frontend import Frontend
from ...progress import each
from ...recordings.clips import Clip
from ...recordings.rests import ONE_EVENT_S
from ...training import tuning
from ...training.copies import Copy, original_stretches
from ...training.folds import FOLDS, in_folds
from ...training.windows import Windows, joined

# Each event is also learned with its ends moved, and at a slower or faster pace.
_VARIANTS = (
    Variant(),
    Variant(start_moved_hops=2, end_moved_hops=2),
    Variant(start_moved_hops=-2, end_moved_hops=-2),
    Variant(start_moved_hops=2, pace_sixteenths=14),
    Variant(end_moved_hops=-2, pace_sixteenths=14),
    Variant(end_moved_hops=2, pace_sixteenths=18),
    Variant(start_moved_hops=-2, pace_sixteenths=18),
)


@dataclass(frozen=True)
class Instance:
    """One opening of the gate, and the class that it should get."""

    opening: Opening
    label: str
    clip: int
    piece: object  # All instances with the same piece go into the same fold.
    is_varied: bool = False  # Cuts from a noisier or gentler copy are learned but never scored.


@dataclass(frozen=True)
class Cuts:
    """Each clip's labelled events, and the instances that the gate cut from all the clips."""

    occurrences: list[list[Occurrence]]
    instances: list[Instance]

    def counts(self) -> Counter[str]:
        """How many events of each class the gate cut out of the recordings themselves."""
        return Counter(one.label for one in self.instances if not one.is_varied)

    def labelled(self) -> Counter[str]:
        """How many events of each class but OTHER there are, according to the labels."""
        return Counter(one.label for own in self.occurrences for one in own if one.label != OTHER)

    def windows(self, labels: Sequence[str]) -> Windows:
        """A row for each variant of each instance. A row's source is its instance's number."""
        pieces = defaultdict(list)
        for number, one in enumerate(self.instances):
            rows = Windows.of(one.opening.features, labels.index(one.label), number)
            pieces[one.piece].append(rows)
        return in_folds([joined(parts) for parts in pieces.values()], len(labels))


def cut(frontend: Frontend, clips: Sequence[Clip], copies: Sequence[Copy]) -> Cuts:
    """Run the gate over the clips. An opening outside a labelled event gets the class OTHER."""
    cuts, by_group = Cuts([], []), len({clip.group for clip in clips}) > 1
    # Each item is an opening, its label, its clip, and the recorded opening that it was made from.
    shown: list[tuple[Opening, str, int, Opening]] = []
    pieces: list[dict[range, object]] = [{} for _ in clips]
    for number, clip in enumerate(each(clips, "Cutting")):
        openings = openings_in(frontend, clip, _VARIANTS)
        occurrences = occurrences_in(clip, openings, frontend)
        cuts.occurrences.append(occurrences)
        events = dict(_matches(occurrences, openings))
        for one in openings:
            event = events.get(one, Occurrence(one.start_s, one.end_s, OTHER))
            pieces[number][one.hops_in(clip)] = _piece_of(event, clip, number, by_group)
            shown.append((one, event.label, number, one))
        assert frontend.gate
        if frontend.gate.has_path:
            # Only knocks are made gentler, since a gesture's size helps to tell it from handling.
            events = {one: event for one, event in events.items() if _is_knock(one, clip)}
        varied = _gentler(clip) if frontend.gate.has_path else _in_noise(clip, list(events))
        recorded = {event: one for one, event in events.items()}
        for counts in varied if events else ():
            other = replace(clip, counts=(np.rint(counts).clip(-32768, 32767).astype(np.int16),))
            for one, event in _matches(occurrences, openings_in(frontend, other, _VARIANTS[:3])):
                if event in recorded:
                    shown.append((one, event.label, number, recorded[event]))
    # An event that is a copy goes into the same fold as its original.
    originals = original_stretches(clips, copies, [list(own) for own in pieces])
    for one, label, number, source in shown:
        original, hops = originals[number, source.hops_in(clips[number])]
        piece = pieces[original][hops]
        cuts.instances.append(Instance(one, label, number, piece, is_varied=one is not source))
    return cuts


def _piece_of(event: Occurrence, clip: Clip, number: int, by_group: bool) -> object:
    """The unit that validation holds out whole: a group, a clip, or a fifth of a long clip."""
    if by_group and clip.group:
        return clip.group
    parts = FOLDS if clip.own_seconds > ONE_EVENT_S else 0
    return number, int(parts * event.start_s / clip.own_end_s)


def _matches(
    occurrences: Sequence[Occurrence], openings: Sequence[Opening]
) -> list[tuple[Opening, Occurrence]]:
    """The strongest opening of each occurrence that has any."""
    owned = by_owner(occurrences, sorted(openings, key=lambda one: one.peak))
    return [(own[-1], occurrences[owner]) for owner, own in owned.items() if owner is not None]


def _is_knock(opening: Opening, clip: Clip) -> bool:
    """Whether the event is a knock: it varies more within each hop than from hop to hop."""
    hops = clip.counts[0][opening.hops_in(clip)]
    return bool(hops.var(axis=1).mean() > hops.mean(axis=1).var(axis=0).mean())


def _gentler(clip: Clip) -> Iterator[np.ndarray]:
    """Yield a weaker copy of a motion, with noise added to keep the sensor's noise level."""
    counts, random = clip.counts[0], np.random.default_rng(clip.hops)
    rest, hiss = counts[0, 0].astype(float), np.quantile(counts.std(axis=1, ddof=1), 0.25, axis=0)
    noise = random.normal(0, hiss * np.sqrt(1 - tuning.GENTLER**2), counts.shape)
    yield rest + tuning.GENTLER * (counts - rest) + noise


def _in_noise(clip: Clip, events: Sequence[Opening]) -> Iterator[np.ndarray]:
    """Copies of a sound in several noises, since the board will listen in another room."""
    counts, random = clip.counts[0], np.random.default_rng(clip.hops)
    loudness = counts.std(axis=1, dtype=np.float32).max(axis=1)
    peak = np.median([loudness[one.hops_in(clip)].max() for one in events])
    for hz, radius, db in tuning.NOISES:
        turn = 2 * np.pi * hz * clip.hop_s / counts.shape[1]
        poles = [1, -2 * radius * np.cos(turn), radius**2]
        noise = lfilter([1], poles, random.standard_normal(counts.size, np.float32))
        noise *= peak * 10 ** (-db / 20) / noise.std()
        yield counts + noise.reshape(counts.shape)
