"""What the firmware's gate cuts out of a clip, and which labelled event each cut is."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pacini_fw.event_pipeline import OTHER
from pacini_fw.features.gated import GatedStream
from pacini_fw.kernels import gate_layout, parts, wide_sums

from ..model.frontend import Frontend
from ..recordings.clips import Clip
from ..recordings.rests import ONE_EVENT_S
from .bursts import Burst, bursts_in
from .jit import compile_kernels

# A cut is no repetition if its power is this many halvings (10 dB) below the take's typical cut.
_REPETITION_OCTAVES = 3.3
# A label that is shorter than this many hops only marks a moment, as one row of a table does.
_MARK_HOPS = 1.5
_NEAR_S = 0.5


class Variant(NamedTuple):
    """A way to vary an event for training. These are the arguments of the firmware's `describe`."""

    start_moved_hops: int = 0
    end_moved_hops: int = 0
    pace_sixteenths: int = parts.HOP


@dataclass(frozen=True, eq=False)
class Opening:
    """One time that the gate opened and closed, timed from the start of its clip.

    `peak` is log2 of the power. `features` has a row for each variant. `rows` has what the gate
    kept of each hop from the event's start to its end.
    """

    start_s: float
    end_s: float
    closed_s: float
    peak: float
    features: NDArray[np.int32]
    rows: np.ndarray

    def hops_in(self, clip: Clip) -> range:
        """The clip's hops from the event's start to its end."""
        return range(round(self.start_s / clip.hop_s), round(self.end_s / clip.hop_s))


class Report(NamedTuple):
    """An event that the firmware reported at `t` in a clip. `label` is None if it was unknown."""

    start_s: float
    end_s: float
    t: float
    label: str | None


_Cut = TypeVar("_Cut", Opening, Burst)
_Timed = TypeVar("_Timed", Opening, Report)


class Occurrence(NamedTuple):
    """One labelled event. It is a `repetition` where it was found within a longer stretch."""

    start_s: float
    end_s: float
    label: str
    repetition: bool = False


def openings_in(frontend: Frontend, clip: Clip, variants: Sequence[Variant] = ()) -> list[Opening]:
    """Run the gate over a clip, from fresh state, and describe each opening in those variants."""
    compile_kernels()
    stream = GatedStream(**frontend.arguments(frontend.streams[0]))
    samples, at, found = array("h", clip.counts[0].tobytes()), 0, []
    while at < len(samples):
        at = stream.feed(samples, at, len(samples))
        if stream.measured:
            found.append(_opening(stream, clip.hop_s, variants))
    return found


def _opening(stream: GatedStream, hop_s: float, variants: Sequence[Variant]) -> Opening:
    features, gate = [], stream.gate
    for variant in variants:
        stream.describe(*variant)
        features.append(stream.features[:])
    ago = stream.hops_since(gate_layout.FIRST), stream.hops_since(gate_layout.END), 0
    start_s, end_s, closed_s = ((stream.hops_done - hops) * hop_s for hops in ago)
    rows = np.reshape(stream.rows, (-1, gate[gate_layout.ROW_SIZE]))
    kept = rows[gate[gate_layout.FIRST] : gate[gate_layout.END]].copy()
    peak = gate[gate_layout.PEAK] / wide_sums.OCTAVE
    return Opening(start_s, end_s, closed_s, peak, np.array(features, np.int32), kept)


def occurrences_in(
    clip: Clip, openings: Sequence[Opening], frontend: Frontend | None = None
) -> list[Occurrence]:
    """The events that a clip's labels stand for.

    A short labelled stretch is one event. A long one has an event for each strong opening. Given
    the gate's `frontend`, it also has one for each repetition that the gate missed.
    """
    missed = _missed(frontend, clip, openings) if frontend else []
    found: list[Occurrence] = []
    for start_s, end_s, label in clip.spans:
        whole = Occurrence(max(start_s, 0), min(end_s, clip.own_end_s), label)
        times = [(one.start_s, one.end_s) for one in _strong(_within(openings, whole))]
        times += ((one.start_s, one.end_s) for one in _within(missed, whole))
        if whole.end_s - whole.start_s > ONE_EVENT_S and len(times) > 1:
            found += (Occurrence(*own, label, True) for own in sorted(times))
        elif whole.start_s < whole.end_s:
            is_mark = whole.end_s - whole.start_s < _MARK_HOPS * clip.hop_s
            found.append(_marked(whole, openings) if is_mark else whole)
    return found


def _missed(frontend: Frontend, clip: Clip, openings: Sequence[Opening]) -> list[Burst]:
    """The repetitions in the clip's long labelled stretches for which the gate never opened."""
    return [
        burst
        for span in clip.spans
        if span.label != OTHER
        and min(span.end_s, clip.own_end_s) - max(span.start_s, 0) > ONE_EVENT_S
        for burst in _strong(bursts_in(frontend, clip, span))
        if not any(one.start_s < burst.end_s and burst.start_s < one.end_s for one in openings)
    ]


def _within(cuts: Sequence[_Cut], whole: Occurrence) -> list[_Cut]:
    return [one for one in cuts if whole.start_s <= (one.start_s + one.end_s) / 2 < whole.end_s]


def _marked(mark: Occurrence, openings: Sequence[Opening]) -> Occurrence:
    """Give a label that marks only a moment the start and end of the strongest opening nearby."""
    near = [o for o in openings if o.start_s - _NEAR_S < mark.start_s < o.end_s + _NEAR_S]
    if not near:
        return mark
    event = max(near, key=lambda one: one.peak)
    return mark._replace(start_s=event.start_s, end_s=event.end_s)


def _strong(cuts: Sequence[_Cut]) -> list[_Cut]:
    """Drop cuts far weaker than the median, which is weighted by amplitude to discount noise."""
    if not cuts:
        return []
    peaks = np.sort([one.peak for one in cuts])
    weights = np.cumsum(np.exp2((peaks - peaks[-1]) / 2))
    usual = peaks[np.searchsorted(weights, weights[-1] / 2)]
    return [one for one in cuts if one.peak >= usual - _REPETITION_OCTAVES]


def by_owner(
    occurrences: Sequence[Occurrence], cuts: Sequence[_Timed]
) -> dict[int | None, list[_Timed]]:
    """The cuts, by the number of the occurrence that each overlaps most, or else under None."""
    starts, ends = np.reshape([one[:2] for one in occurrences], (-1, 2)).T
    found = defaultdict(list)
    for cut in cuts:
        overlaps = np.minimum(ends, cut.end_s) - np.maximum(starts, cut.start_s)
        found[int(overlaps.argmax()) if overlaps.max(initial=0) > 0 else None].append(cut)
    return found
