"""Recognising the recordings that a model was trained on, from digests that it keeps of them.

A digest is of the block of samples at a landmark, so it also finds a copy that was renamed, trimmed
or joined to others. It needs the same counts, and so misses a copy that was rounded or filtered.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..model import Model
from .clips import Clip
from .landmarks import BLOCK, landmarks, signal_of

# More digests recognise shorter copies, but make the model file larger.
_USUAL_DIGESTS = 500  # A model keeps about this many in all.
_FEWEST_DIGESTS = 3  # Each labelled stretch gets about this many, even if the total is exceeded.


def digests_of(clips: Sequence[Clip]) -> tuple[str, ...]:
    """What a model keeps of its training clips: digests from all over each stretch."""
    stretches = [stretch for clip in clips for stretch in _stretches(clip)]
    usual_apart = sum(len(frames) for frames, _ in stretches) // _USUAL_DIGESTS
    found: set[str] = set()
    for frames, rate_hz in stretches:
        apart = min(usual_apart, len(frames) // _FEWEST_DIGESTS)
        # A stretch that is too brief or still for landmarks can be known only as a whole.
        found.update(_at_landmarks(frames, rate_hz, apart) or [_digest(frames)])
    return tuple(sorted(found))


def trained_on(model: Model, clips: Sequence[Clip]) -> list[Path] | None:
    """The files that hold samples which the model learned from; None if it kept no digests."""
    if not (known := set(model.trained_on)):
        return None
    paths = (
        clip.path
        for clip in clips
        for frames, rate_hz in _stretches(clip)
        if known.intersection([_digest(frames), *_at_landmarks(frames, rate_hz)])
    )
    return list(dict.fromkeys(paths))


def _stretches(clip: Clip) -> Iterator[tuple[NDArray[np.int16], float]]:
    """Yield the frames and the rate of each stretch that a model learns from or is scored on.

    These are the labelled stretches. For events the whole recording counts, because a model also
    learns not to fire in unlabelled time.
    """
    labelled = [slice(hops.start, hops.stop) for _, hops in clip.windows_by_span(1) if hops]
    for sensor, counts in enumerate(clip.counts):
        for part in [clip.own_counts(sensor)] if clip.tail_hops else (counts[s] for s in labelled):
            frames = part.reshape(-1, counts.shape[2])
            if (frames != frames[0]).any():  # Silence would match every other silence.
                yield frames, counts.shape[1] / clip.hop_s


def _at_landmarks(frames: NDArray[np.int16], rate_hz: float, apart: int = 0) -> list[str]:
    starts = landmarks(signal_of(frames), rate_hz, BLOCK, apart)
    return [_digest(frames[start : start + BLOCK]) for start in starts]


def _digest(frames: NDArray[np.int16]) -> str:
    return sha256(frames.astype("<i2").tobytes()).hexdigest()[:12]
