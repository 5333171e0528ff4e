"""Finding the repetitions in a take without the gate, so that those it misses can be counted.

The gate decides hop by hop, and ignores what is far weaker than the trained events. Here the whole
take is at hand, so a level is averaged over many hops, and compared with the background around it.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from pacini_fw.kernels.filters import KEEP_ALL

from ..model.frontend import Frontend
from ..model.gate import GateSpec
from ..recordings.clips import Clip
from ..recordings.recording import Span

_SMOOTHING_S = 0.15
_BACKGROUND_S = 4  # The background is measured anew for each stretch of about this length.
# At least this share of a take is assumed quiet, so this quantile is the background's power.
_QUIET_SHARE = 0.3
_LEAST_RISE = 0.7  # A burst is this many octaves of power, or 2 dB, above the background.
# A burst must rise this many times further above the background than the power dips below it. With
# a lower factor, babble and street noise count as words; with a higher one, faint words are lost.
_CLEAR_DIPS = 6
# This is the power of rounding noise. Adding it keeps digital silence from having a power of zero.
_ROUNDING_POWER = 1 / 12
_FADED = 1 / 30  # A burst begins and ends at this share of its peak power, as the gate's events do.


class Burst(NamedTuple):
    """A rise above the background, timed from the start of its clip."""

    start_s: float
    end_s: float
    peak: float  # The peak is log2 of the most power that the burst adds to the background.


def bursts_in(frontend: Frontend, clip: Clip, span: Span) -> list[Burst]:
    """The bursts in a labelled stretch of a clip. The stretch must last for some seconds."""
    assert frontend.gate
    first = max(round(span.start_s / clip.hop_s), clip.lead_hops)
    counts = clip.counts[0][first : round(min(span.end_s, clip.own_end_s) / clip.hop_s)]
    power = uniform_filter1d(_powers(frontend, counts), round(_SMOOTHING_S / clip.hop_s))
    power += _ROUNDING_POWER
    # The background may drift, so it is measured in parts and interpolated between them.
    times = np.arange(len(power))
    parts = np.array_split(times, max(len(power) // round(_BACKGROUND_S / clip.hop_s), 1))
    quiet = [np.quantile(power[part], _QUIET_SHARE) for part in parts]
    background = np.interp(times, [part.mean() for part in parts], quiet)
    rise, added = np.log2(power / background), power - background
    # Events only add power, so the dips show how far the background swings by itself.
    dip = -np.quantile(rise, _QUIET_SHARE / 2)
    is_clear = rise > max(_LEAST_RISE, _CLEAR_DIPS * dip)
    is_faded = added < _FADED * maximum_filter1d(added, 2 * frontend.gate.quiet_hops + 1)
    return [
        Burst(
            start_s=float(first + hops[0]) * clip.hop_s,
            end_s=float(first + hops[-1] + 1) * clip.hop_s,
            peak=math.log2(added[hops].max()),
        )
        for hops in _events_among(np.flatnonzero(is_clear & ~is_faded), frontend.gate)
    ]


def _events_among(loud: np.ndarray, gate: GateSpec) -> Iterator[np.ndarray]:
    """Group loud hops into events. A short pause splits an event only if it is too long whole."""
    for hops in _parted(loud, gate.quiet_hops):
        yield from _parted(hops, 1) if hops[-1] - hops[0] > gate.most_hops else [hops]


def _parted(hops: np.ndarray, step: int) -> list[np.ndarray]:
    """The hops, split wherever the next one is more than `step` later."""
    return np.split(hops, np.flatnonzero(np.diff(hops) > step) + 1) if len(hops) else []


def _powers(frontend: Frontend, counts: NDArray[np.int16]) -> np.ndarray:
    """Each hop's power in the gate's band, with the channels weighed as the gate weighs them."""
    from scipy.signal import lfilter  # This is slow to import, and seldom needed.

    assert frontend.gate
    # Single precision halves the memory that a long take needs.
    frames = counts.reshape(-1, counts.shape[2]) / np.exp2(frontend.gate.shifts, dtype=np.float32)
    keep = frontend.streams[0].keeps[0] / KEEP_ALL
    high_pass = np.array([[keep, -keep], [1, -keep]], np.float32)
    passed = lfilter(*high_pass, frames - frames[0], axis=0)
    return np.ravel(np.square(passed).reshape(len(counts), -1).mean(axis=1, dtype=float))
