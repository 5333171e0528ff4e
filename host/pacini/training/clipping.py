"""Recognising recordings whose peaks were cut flat."""

import numpy as np

_LEAST_SHARE = 0.002
_FEWEST_SAMPLES = 10
# A clipped value is at least this many times as common as any near it, unlike a sine's peak.
_PILE = 3


def is_clipped(samples: np.ndarray) -> bool:
    """Whether a channel's lowest or highest value is far commoner than the values near it."""
    tally = np.bincount(samples.ravel().astype(np.int32) - samples.min())
    fewest = max(_FEWEST_SAMPLES, _LEAST_SHARE * samples.size)
    for inward in (tally, tally[::-1]):
        beside = inward[1 : len(tally) // 4]
        # A quiet signal takes only a few values, so its extremes are common without any clipping.
        if np.count_nonzero(beside) > 2 and inward[0] >= max(fewest, _PILE * beside.max()):
            return True
    return False
