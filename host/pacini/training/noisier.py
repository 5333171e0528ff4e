"""Copies of sounds in more of their own noise, from which a tree learns to hear them when faint."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..model.frontend import Frontend
from ..recordings.clips import Clip
from ..recordings.labels import means_nothing
from . import tuning


def has_own_noise(frontend: Frontend, labels: Iterable[str]) -> bool:
    """Whether the recordings are of sound alone, and one of their classes is the background."""
    is_sound = [stream.is_sound for stream in frontend.streams] == [True]
    return is_sound and any(map(means_nothing, labels))


def in_more_noise(clip: Clip) -> Clip:
    """The clip with its background added again: the hops labelled so, or else the quietest third.

    No other recording is drawn on, so nothing that is held out gets into what is learned.
    """
    (counts,) = clip.counts
    is_noise = np.array([bool(label and means_nothing(label)) for label in clip.labels(1)])
    if not is_noise.any():
        levels = counts.std(axis=(1, 2))
        is_noise = levels <= np.quantile(levels, 1 / 3)
    # It is played backwards, so that it never lines up with itself.
    noise = np.resize(
        (counts[is_noise] - counts[is_noise].mean(axis=(0, 1)))[::-1, ::-1], counts.shape
    )
    mixed = np.clip(counts + tuning.MORE_NOISE * noise, -32768, 32767)
    return replace(clip, counts=(mixed.astype(np.int16),))
