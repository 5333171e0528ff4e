"""Recognising recordings that ran into the end of a range."""

import numpy as np

from ..recordings.clips import Clip

_LEAST_SHARE = 0.002
_FEWEST_SAMPLES = 10
_PILE = 3  # A pure tone also lingers at its peaks, but they are not this much commoner.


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
        # With few values beside it, the extreme is only one of a quiet signal's steps.
        if np.count_nonzero(beside) > 2 and inward[0] >= max(fewest, _PILE * beside.max()):
            return True
    return False
