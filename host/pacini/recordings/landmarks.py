"""The places by which a signal is recognised: its steepest ones, which trimming does not move."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

BLOCK = 64  # frames that are compared at a time, unless the clips are very short
_A_SECOND = 4
_FEWEST = 12  # about, in one signal
_LEAST_REACH = 16


def signal_of(counts: NDArray[np.int16]) -> NDArray[Any]:
    """The sum of the channels, frame by frame."""
    return np.ravel(counts.sum(axis=-1, dtype=np.float32))


def landmarks(signal: NDArray[Any], rate_hz: float, size: int, apart: int = 0) -> NDArray[Any]:
    """The frames that are steepest of those around them, and start a lively block of that `size`.

    A brief signal has several, so that some survive trimming. Asking for them to lie about `apart`
    frames from each other gives fewer of the same.
    """
    if len(signal) <= size:
        return np.empty(0, int)
    reach = max(min(round(rate_hz / _A_SECOND), len(signal) // _FEWEST), apart, _LEAST_REACH)
    steepness = gaussian_filter1d(np.abs(np.diff(signal)), 1)[: len(signal) - size]
    peaks = np.flatnonzero((steepness == maximum_filter1d(steepness, reach)) & (steepness > 0))
    peaks = peaks[np.diff(peaks, prepend=-reach) > reach // 2]  # of equal ones, the first
    # A sensor at rest flickers by a count now and then, and may do so alike by chance.
    changes = np.count_nonzero(np.diff(signal[peaks[:, None] + np.arange(size)]), axis=1)
    return np.compress(changes >= size // 3, peaks)
