"""Fitting the gate's settings to the events in some recordings."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import numpy as np

from pacini_fw.event_pipeline import OTHER
from pacini_fw.kernels.parts import SPECTRUM_PARTS
from pacini_fw.kernels.wide_sums import OCTAVE

from ...hosted.openings import Occurrence, Opening, by_owner, occurrences_in, openings_in
from ...model import units
from ...model.frontend import Frontend
from ...model.gate import MOST_HOPS, MOST_LOG, MOST_PART_HOPS
from ...recordings.clips import Clip, Input
from ...recordings.recording import Span
from ...recordings.rests import ONE_EVENT_S
from ...training import tuning
from ...training.gate import hops_for, quiet_hops_for, usual_frontend

# With a longer quiet time than this, a result would not come within a second of its event.
_LONGEST_QUIET_S = 0.8
_SHORTEST_QUIET_S = 0.2
# Events count as having a pause inside, as a double knock does, only if the usual gate cuts them
# into this many pieces on average. It is below two, since not every pause closes the gate.
_PIECES_A_GROUP = 1.2


def fitted_frontend(wanted: Input, clips: Sequence[Clip], span_s: float | None) -> Frontend:
    """A front end whose gate suits the clips. Its features span `span_s`, if that is given."""
    usual = usual_frontend(wanted, _evening_shifts(wanted, clips))
    assert usual.gate
    frontend, hop_s = _with(usual, most_hops=MOST_HOPS), usual.hop_s
    # Only motion must reach a minimum level, since a sound's level depends on its distance.
    if usual.gate.has_path:
        peaks: dict[str, list[float]] = defaultdict(list)
        for label, openings in _events(_with(frontend, least=-MOST_LOG), clips):
            peaks[label] += [max(one.peak for one in openings)] if openings else []
        weakest = min((np.median(found) for found in peaks.values() if found), default=0)
        least = round(OCTAVE * (weakest - math.log2(tuning.UNDER_THE_PEAK)))
        frontend = _with(frontend, least=least)
    frontend = _with_best_quiet(frontend, clips)
    cuts = [one for _, openings in _events(frontend, clips) for one in openings]
    open_s = np.quantile([one.closed_s - one.start_s for one in cuts] or [0], 0.98)
    length_s = np.median([one.end_s - one.start_s for one in cuts] or [0])
    part_hops = usual.gate.part_hops
    while 2 * part_hops <= MOST_PART_HOPS and length_s > 1.5 * SPECTRUM_PARTS * part_hops * hop_s:
        part_hops *= 2
    if span_s:
        part_hops = hops_for(span_s / SPECTRUM_PARTS, hop_s, 1, MOST_PART_HOPS)
    most_hops = hops_for(1.5 * float(open_s), hop_s, usual.gate.most_hops, MOST_HOPS)
    return _with(frontend, most_hops=most_hops, part_hops=part_hops)


def _with_best_quiet(frontend: Frontend, clips: Sequence[Clip]) -> Frontend:
    """Choose the quiet time: long if events pause inside, and short if they follow fast."""
    clips = [_with_groups_labelled(frontend, clip) for clip in clips]

    def cut_once(tried: Frontend) -> float:
        are_whole = [len(openings) == 1 for _, openings in _events(tried, clips)]
        return fmean(are_whole) if are_whole else 0

    best, score = frontend, cut_once(frontend) + tuning.CLEAR_GAIN
    for seconds in (_LONGEST_QUIET_S, _SHORTEST_QUIET_S) if score < 1 else ():
        if (found := cut_once(tried := _with_quiet(frontend, seconds))) > score:
            best, score = tried, found
    return best


def _with_groups_labelled(frontend: Frontend, clip: Clip) -> Clip:
    """Where a long take goes knock-knock, pause, knock-knock, label each group as one event."""
    if clip.own_seconds <= ONE_EVENT_S:
        return clip
    pieces, wholes = (
        occurrences_in(clip, openings_in(tried, clip))
        for tried in (frontend, _with_quiet(frontend, _LONGEST_QUIET_S))
    )
    spans: list[Span] = []
    for span in clip.spans:
        own_pieces, own = (
            [o for o in found if o.repetition and span.start_s <= o.start_s < span.end_s]
            for found in (pieces, wholes)
        )
        spans += [Span(*one[:3]) for one in own] if _are_groups(own, own_pieces) else [span]
    return replace(clip, spans=tuple(spans))


def _are_groups(wholes: Sequence[Occurrence], pieces: Sequence[Occurrence]) -> bool:
    """Whether the `pieces` (cut with a short quiet time) are parts of events, the `wholes`.

    The wholes must be of similar length, with clear pauses between them. Separate events that
    merely came fast would merge into wholes of uneven length.
    """
    if len(wholes) < 3 or len(pieces) < _PIECES_A_GROUP * len(wholes):
        return False
    gaps = np.array([after.start_s - one.end_s for one, after in pairwise(pieces)])
    within, between = np.split(np.sort(gaps), [len(pieces) - len(wholes)])
    short_s, long_s = np.quantile([one.end_s - one.start_s for one in wholes], [0.2, 0.8])
    return bool(np.median(between) > 2 * np.median(within) and long_s < 1.7 * short_s)


def _with_quiet(frontend: Frontend, seconds: float) -> Frontend:
    return _with(frontend, quiet_hops=quiet_hops_for(seconds, frontend.hop_s))


def _events(frontend: Frontend, clips: Sequence[Clip]) -> list[tuple[str, list[Opening]]]:
    """The label and the openings of each event that should fire."""
    found = []
    for clip in clips:
        openings = openings_in(frontend, clip)
        events = [one for one in occurrences_in(clip, openings) if one.label != OTHER]
        owned = by_owner(events, openings)
        found += [(event.label, owned[number]) for number, event in enumerate(events)]
    return found


def _evening_shifts(wanted: Input, clips: Sequence[Clip]) -> list[float]:
    """The bits by which to scale each channel down, so that each x, y, z triple has equal power.

    No shifts are needed if the units are known, since those already balance the sensors.
    """
    if all(units.is_known(c.unit) for c in wanted.channels):
        return []
    scales = [4.0**-channel.scale_bits for channel in wanted.channels]
    powers = np.mean([clip.counts[0].var(axis=(0, 1)) for clip in clips], axis=0) * scales
    sensors = np.arange(len(powers)) // 3
    bits = [math.log2(powers[sensors == sensor].mean() + 1e-30) / 2 for sensor in sensors]
    return [float(np.clip(round(own - bits[0]), -12, 12)) for own in bits]


def _with(frontend: Frontend, **settings: int) -> Frontend:
    assert frontend.gate
    gate = frontend.gate.model_copy(update=settings)
    stream = frontend.streams[0].model_copy(update={"gate": gate})
    return frontend.model_copy(update={"streams": (stream,)})
