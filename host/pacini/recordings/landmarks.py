"""Landmarks are a signal's steepest places. Trimming does not move them, so they find copies."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

BLOCK = 64  # This many frames are compared at each landmark, unless the clips are very short.
# More landmarks find shorter copies, but make the search slower.
_A_SECOND = 4
_FEWEST = 12  # Even a brief signal gets about this many, so that some survive trimming.
_LEAST_REACH = 16  # A landmark is the steepest of at least this many frames.


def signal_of(counts: NDArray[np.int16]) -> NDArray[Any]:
    """The sum of the channels, frame by frame."""
    return np.ravel(counts.sum(axis=-1, dtype=np.float32))


def landmarks(signal: NDArray[Any], rate_hz: float, size: int, apart: int = 0) -> NDArray[Any]:
    """The frames that are steeper than those around them, and start `size` frames that vary.

    A larger `apart`, in frames, gives a subset of the same landmarks that lie about that far apart.
    """
    if len(signal) <= size:
        return np.empty(0, int)
    reach = max(min(round(rate_hz / _A_SECOND), len(signal) // _FEWEST), apart, _LEAST_REACH)
    steepness = gaussian_filter1d(np.abs(np.diff(signal)), 1)[: len(signal) - size]
    peaks = np.flatnonzero((steepness == maximum_filter1d(steepness, reach)) & (steepness > 0))
    peaks = peaks[np.diff(peaks, prepend=-reach) > reach // 2]  # A tie keeps its first peak.
    # Blocks that hardly change are dropped, since two sensors at rest may flicker alike by chance.
    changes = np.count_nonzero(np.diff(signal[peaks[:, None] + np.arange(size)]), axis=1)
    return np.compress(changes >= size // 3, peaks)
