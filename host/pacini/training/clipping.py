"""Recognising recordings whose peaks were cut flat."""

import numpy as np

from ..recordings.clips import Clip

_LEAST_SHARE = 0.002
_FEWEST_SAMPLES = 10
# A clipped value is at least this many times as common as any near it. A sine's peak is not.
_PILE = 3


def is_clipped(clip: Clip) -> bool:
    """Whether any channel's peaks were cut flat, by the sensor or by the model's scale."""
    channels = (counts[:, :, at] for counts in clip.counts for at in range(counts.shape[2]))
    return any(map(piles_up, channels))


def piles_up(samples: np.ndarray) -> bool:
    """Whether an extreme is far commoner than any other value in its quarter of the range."""
    tally = np.bincount(samples.ravel().astype(np.int32) - samples.min())
    fewest = max(_FEWEST_SAMPLES, _LEAST_SHARE * samples.size)
    for inward in (tally, tally[::-1]):
        beside = inward[1 : len(tally) // 4]
        # A quiet signal takes only a few values, so its extremes are common without any clipping.
        if np.count_nonzero(beside) > 2 and inward[0] >= max(fewest, _PILE * beside.max()):
            return True
    return False
