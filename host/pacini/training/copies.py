"""Finding duplicated samples, which would otherwise be both learned and tested on.

A copy may be renamed, trimmed, joined to others or saved with other rounding, so it is told by its
samples alone. Two recordings of one steady machine can be much alike too, but each has noise of its
own. So a block is a copy of another when they differ by far less than their noise.

To avoid comparing all blocks, only those at *landmarks* are looked up. These are a signal's
steepest places, which trimming does not move. Each match is then extended both ways.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import chain, compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree

from ..recordings.clips import Clip
from ..recordings.landmarks import BLOCK, landmarks, signal_of

_BATCH = 128  # This many blocks are compared in one call of NumPy.
_KEY = 16  # A block is looked up by this many of its first frames.
# A copy differs by at most this share of the noise. Separate recordings differ by 1.4 or more.
_NOISE_SHARE = 0.25
_LEAST_S = 1.0  # A shorter match counts only if it covers the whole overlap of the two signals.
_MOST_LANDMARKS = 40_000  # The search's time grows faster than the number of landmarks.
_MOST_ORIGINALS = 64  # A block is compared with at most this many earlier ones that look like it.

_Stretch = tuple[int, range]  # A stretch is a clip's number, and some of its hops.
_Place = tuple[int, int]  # A place is a clip's number, and a frame in it.


class Copy(NamedTuple):
    """Hops `first` to `last` of `clip` repeat those `shift` hops later in the clip `original`."""

    clip: int
    first: float
    last: float
    original: int
    shift: float


def find_copies(
    clips: Sequence[Clip], within: Sequence[Sequence[range]] | None = None
) -> list[Copy]:
    """The stretches that repeat other samples. Of two clips, the longer counts as the original.

    `within` has for each clip the stretches of hops that matter. A copy that lies wholly outside
    them is not looked for.
    """
    within = within or [[range(clip.hops)] for clip in clips]
    sensors = range(len(clips[0].counts))
    return [copy for sensor in sensors for copy in _copies(clips, sensor, within)]


def by_length(clips: Sequence[Clip]) -> list[int]:
    """The clips' numbers, longest first."""
    return sorted(range(len(clips)), key=lambda number: -clips[number].hops)


def origins(clips: Sequence[Clip], copies: Sequence[Copy]) -> dict[Path, Path]:
    """Map each file to a representative, which is the same for all files that share samples."""
    same = DisjointSet(clip.path for clip in clips)
    for copy in copies:
        same.merge(clips[copy.original].path, clips[copy.clip].path)
    return {path: same[path] for path in same}


def original_stretches(
    clips: Sequence[Clip], copies: Sequence[Copy], stretches: Sequence[Sequence[range]]
) -> dict[_Stretch, _Stretch]:
    """Map each stretch of hops to a representative, which is the same for all of its copies.

    Two stretches are copies of each other when they share a third of the longer one's samples.
    """
    order = [(clip, hops) for clip in by_length(clips) for hops in stretches[clip]]
    numbers = {stretch: number for number, stretch in enumerate(order)}
    same = DisjointSet(range(len(order)))
    for clip, first, last, original, shift in copies:
        for own in (hops for hops in stretches[clip] if first < hops.stop and hops.start < last):
            for other in stretches[original]:
                start = max(first, own.start, other.start - shift)
                stop = min(last, own.stop, other.stop - shift)
                if 3 * (stop - start) >= max(len(own), len(other)):
                    same.merge(numbers[clip, own], numbers[original, other])
    return {order[number]: order[min(subset)] for subset in same.subsets() for number in subset}


def _copies(
    clips: Sequence[Clip], sensor: int, within: Sequence[Sequence[range]]
) -> Iterator[Copy]:
    hop_frames = clips[0].counts[sensor].shape[1]
    rate_hz = hop_frames / clips[0].hop_s
    # Leave out the padding around events: it is generated, and so would look like a copy.
    signals = {number: signal_of(clips[number].own_counts(sensor)) for number in by_length(clips)}
    size = min(max(min(map(len, signals.values())) // 2, _KEY), BLOCK)
    least = max(round(_LEAST_S * rate_hz), size)
    for clip, original in _identical(signals):
        del signals[clip]
        lead = clips[clip].lead_hops
        yield Copy(clip, lead, lead + len(signals[original]) / hop_frames, original, 0)
    wanted = [set(chain.from_iterable(stretches)) for stretches in within]
    apart = sum(map(len, signals.values())) // _MOST_LANDMARKS
    places = [
        (number, int(frame))
        for number, signal in signals.items()
        for frame in landmarks(signal, rate_hz, size, apart)
        if clips[number].lead_hops + frame // hop_frames in wanted[number]
    ]
    seen: dict[tuple[int, int, int], list[range]] = defaultdict(list)
    for (clip, frame), twins in _twins(signals, places, size):
        # A signal that repeats itself exactly at short intervals is a generated tone.
        is_tone = any(other == clip and frame - place < 2 * least for other, place in twins)
        for original, place in twins[:_MOST_ORIGINALS]:
            shift = place - frame
            runs = seen[clip, original, shift]
            if (is_tone and original == clip) or any(frame in run for run in runs):
                continue
            start, stop = max(-shift, 0), min(len(signals[clip]), len(signals[original]) - shift)
            pair = signals[clip][start:stop], signals[original][start + shift : stop + shift]
            first, last = (start + edge for edge in _run_around(frame - start, *pair, size))
            runs.append(range(first, last))
            # The block at each end of a run may match only in part, so those two do not count.
            if last - first >= min(least + 2 * size, stop - start):
                begin, end = (clips[clip].lead_hops + at / hop_frames for at in (first, last))
                yield Copy(clip, begin, end, original, shift / hop_frames)


def _identical(signals: dict[int, np.ndarray]) -> list[tuple[int, int]]:
    """Pair each signal with an earlier one that equals it, so that it needs no landmarks."""
    firsts: dict[bytes, int] = {}
    moving = (number for number, signal in signals.items() if np.ptp(signal))
    pairs = [(n, firsts.setdefault(sha256(signals[n].data).digest(), n)) for n in moving]
    return [(number, first) for number, first in pairs if number != first]


def _twins(
    signals: dict[int, np.ndarray], places: Sequence[_Place], size: int
) -> Iterator[tuple[_Place, list[_Place]]]:
    """Landmarks, each with the earlier ones whose block is the same as its own."""
    if not places:
        return
    blocks = np.array([signals[number][frame : frame + size] for number, frame in places])
    slack, tree = _NOISE_SHARE * _noise(blocks), KDTree(blocks[:, :_KEY])
    for at, block in enumerate(blocks):
        near = tree.query_ball_point(block[:_KEY], slack[at] * np.sqrt(_KEY))
        if earlier := sorted(other for other in near if other < at):
            alike = (blocks[earlier] - block).std(axis=1) <= slack[at]
            yield places[at], [places[other] for other in compress(earlier, alike)]


def _run_around(frame: int, one: np.ndarray, other: np.ndarray, size: int) -> tuple[int, int]:
    """The start and end of the run around `frame` in which two aligned signals are the same."""
    ahead = _frames_alike(one[frame:], other[frame:], size)
    if not ahead:
        return frame, frame
    behind = _frames_alike(one[:frame][::-1], other[:frame][::-1], size)
    # The first block that differs may still be the same in part.
    return max(frame - behind - size, 0), min(frame + ahead + size, len(one))


def _frames_alike(one: np.ndarray, other: np.ndarray, size: int) -> int:
    """How far two signals are the same from their start, in whole blocks."""
    end = len(one) // size * size
    for start in range(0, end, _BATCH * size):
        batch = slice(start, min(start + _BATCH * size, end))
        blocks = one[batch].reshape(-1, size)
        apart = (blocks - other[batch].reshape(-1, size)).std(axis=1)
        if apart.any() and (differs := apart > _NOISE_SHARE * _noise(blocks)).any():
            return start + size * int(differs.argmax())
    return end


def _noise(blocks: np.ndarray) -> Any:
    """Each block's noise (its unpredictable part), from the geometric mean of its spectrum."""
    taper = np.hanning(blocks.shape[-1])
    spectra = np.abs(np.fft.rfft(taper * (blocks - blocks.mean(axis=-1, keepdims=True))))
    typical = np.exp(np.log(spectra[..., 1:] + 1e-9).mean(axis=-1) + np.euler_gamma / 2)
    return typical / np.linalg.norm(taper)
