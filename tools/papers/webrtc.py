"""WebRTC's voice detector, scored on the frames that the trees are."""

import numpy as np
import webrtcvad

from pacini.recordings.clips import Clip
from pacini.scores import balanced_accuracy

from .noizeus import RATE_HZ

MODES = range(4)  # from the readiest to hear a voice to the strictest
_PARTS = 5  # it takes 20 ms at a time, and most of them decide a frame


def accuracy(clip: Clip, mode: int) -> float:
    detector, (frames,) = webrtcvad.Vad(mode), clip.counts
    parts = frames.reshape(len(frames) * _PARTS, -1)
    votes = np.reshape(
        [detector.is_speech(part.tobytes(), RATE_HZ) for part in parts], (-1, _PARTS)
    )
    guesses = np.where(votes.mean(axis=1) > 0.5, "voice", "noise")
    labels = clip.labels(1)
    labelled = labels.astype(bool)
    return balanced_accuracy(labels[labelled], guesses[labelled])
