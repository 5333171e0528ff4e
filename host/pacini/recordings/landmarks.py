"""Landmarks: a signal's steepest places. Trimming does not move them, so they help find copies."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

BLOCK = 64  # This many frames are compared at each landmark, unless the clips are very short.
# More landmarks find shorter copies, but make the search slower.
_A_SECOND = 4
_FEWEST = 12  # Even a brief signal gets about this many, so that some survive trimming.
_LEAST_REACH = 16  # A landmark is the steepest of at least this many frames.
_PART = 1 << 18  # A long signal is filtered this many frames at a time, to save memory.


def signal_of(counts: NDArray[np.int16]) -> np.ndarray:
    """The sum of the channels, frame by frame."""
    return np.ravel(counts.sum(axis=-1, dtype=np.float32))


def landmarks(signal: np.ndarray, rate_hz: float, size: int, apart: int = 0) -> np.ndarray:
    """The indices of frames that are steeper than those nearby, if the next `size` frames vary.

    A larger `apart`, in frames, gives a subset of the same landmarks that lie about that far apart.
    """
    if len(signal) <= size:
        return np.empty(0, int)
    reach = max(min(round(rate_hz / _A_SECOND), len(signal) // _FEWEST), apart, _LEAST_REACH)
    peaks = np.concatenate(list(_peaks(signal, len(signal) - size, reach)))
    peaks = peaks[np.diff(peaks, prepend=-reach) > reach // 2]  # A tie keeps its first peak.
    # Blocks that hardly change are dropped, since two sensors at rest may flicker alike by chance.
    changes = sliding_window_view(signal[1:] != signal[:-1], size - 1)[peaks].sum(axis=1)
    return np.compress(changes >= size // 3, peaks)


def _peaks(signal: np.ndarray, end: int, reach: int) -> Iterator[np.ndarray]:
    """Yield, part by part, the frames before `end` that are the steepest of `reach` frames."""
    for first in range(0, end, _PART):
        # Parts overlap by more than the two filters see, so the cuts do not move any peak.
        start, stop = max(first - reach, 0), first + _PART + reach
        steepness = gaussian_filter1d(np.abs(np.diff(signal[start:stop])), 1)[: end - start]
        is_peak = (steepness == maximum_filter1d(steepness, reach)) & (steepness > 0)
        yield first + np.flatnonzero(is_peak[first - start :][:_PART])
