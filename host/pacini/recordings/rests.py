"""Adding quiet (a "rest") around a recording, so that a gate can find an event that fills it."""

import numpy as np
from numpy.typing import NDArray

from ..model.frontend import FAST_RATE_HZ

LEAD_HOPS = 10  # The rest before a recording lets the gate learn the background.
SPARE_HOPS = 10  # The rest after a recording has this many extra hops, for filters to settle.
ONE_EVENT_S = 3  # A recording or a labelled stretch up to this long holds one event.
# The figures below are not from measurements. Too loud a rest hides an event from the gate, and too
# faint a rest makes the recording's own background open the gate.
_QUIET_SHARE = 0.1  # This quantile of the hops' levels is a recording's quiet level.
_CLEAR = 4  # If the peak is this many times the quiet level, the quiet part is background.
_BURST = 6  # A burst is this many times as loud as the quietest third of a recording.
_FAINT = 1 / 32  # With no background to go by, a rest is at most this share of the peak.


def with_rests(
    counts: NDArray[np.int16], rate_hz: float, hop_frames: int, rest_hops: int
) -> NDArray[np.int16]:
    """The frames with a rest before and after: a steady value, and noise like their background."""
    is_fast = rate_hz >= FAST_RATE_HZ
    levels = np.sqrt(_powers(counts, hop_frames))  # Each channel has its own level.
    quiet, peak = np.quantile(levels, _QUIET_SHARE, axis=0), levels.max(axis=0)
    is_clear = is_fast and _CLEAR * quiet.max() < peak.max()
    has_background = len(counts) > ONE_EVENT_S * rate_hz or is_clear
    hiss = quiet if has_background else np.minimum(quiet, _FAINT * peak)
    random = np.random.default_rng(0)

    def rest(held: np.ndarray, length: int) -> NDArray[np.int16]:
        noisy = held + random.normal(0, hiss, (length * hop_frames, len(held)))
        return np.array(np.clip(np.rint(noisy), -32768, 32767), np.int16)

    first, last = (counts.mean(axis=0),) * 2 if is_fast else (counts[0], counts[-1])
    return np.vstack([rest(first, LEAD_HOPS), counts, rest(last, rest_hops + SPARE_HOPS)])


def comes_in_bursts(counts: NDArray[np.int16], rate_hz: float) -> bool:
    """Whether a recording is quiet for a third of the time, and far louder three times or more."""
    levels = levels_of(counts, max(round(0.25 * rate_hz), 2))
    loud = levels > _BURST * np.quantile(levels, 1 / 3) if len(levels) else levels > 0
    return bool(np.count_nonzero(loud[1:] & ~loud[:-1]) >= 3)


def rises_and_falls(counts: NDArray[np.int16]) -> bool:
    """Whether the loudest eighth of a short recording is far louder than its quietest."""
    levels = levels_of(counts, max(len(counts) // 8, 2))
    return bool(len(levels) and levels.max() > _CLEAR * levels.min())


def levels_of(samples: np.ndarray, frames: int) -> np.ndarray:
    """The standard deviation of each run of that many frames, as an RMS over the channels."""
    return np.asarray(np.sqrt(_powers(samples, frames).mean(axis=1)))


def _powers(samples: np.ndarray, frames: int) -> np.ndarray:
    runs = samples[: len(samples) // frames * frames].reshape(-1, frames, samples.shape[1])
    # A variance copies its input, so a long recording is taken a million values at a time.
    parts = np.array_split(runs, 1 + (runs.size >> 20))
    return np.concatenate([part.var(axis=1, dtype=np.float32) for part in parts])
