"""NOIZEUS (Y. Hu and P. Loizou) as streams of noise and noisy speech, with computed labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from pacini.recordings.recording import Recording, Span, Take

FOLDER = "noizeus"
RATE_HZ = 8000
FRAME_S = 0.1
LABELS = ("noise", "voice")
CONTEXTS = ("street", "exhibition", "train", "babble")
# Each speaker has five sentences. One man and one woman are kept for testing.
UNSEEN = (*range(6, 11), *range(16, 21))
LEARNED = tuple(number for number in range(1, 31) if number not in UNSEEN)

_FRAME = round(RATE_HZ * FRAME_S)
_VOICE_RANGE_DB = 25


def take(folder: Path, context: str, sentences: tuple[int, ...], snr_db: int) -> Take:
    """Each sentence in its noise, after a pause filled with the next one's noise."""
    speeches = [_frames(folder / "clean" / f"sp{n:02}.wav") for n in sentences]
    mixes = [_frames(folder / f"{context}_0dB" / f"sp{n:02}_{context}_sn0.wav") for n in sentences]
    noises = [(mix - own) / 10 ** (snr_db / 20) for mix, own in zip(mixes, speeches, strict=True)]
    frames: list[NDArray[Any]] = []
    spans: list[Span] = []
    for number, (speech, noise) in enumerate(zip(speeches, noises, strict=True)):
        pause = noises[(number + 1) % len(noises)]
        for frame, label in _turn(pause * noise.std() / pause.std(), speech, noise):
            if label:
                spans.append(Span(len(frames) * FRAME_S, (len(frames) + 1) * FRAME_S, label))
            frames.append(frame)
    counts = np.rint(frames).clip(-32768, 32767).reshape(-1, 1)
    recording = Recording(Path(context, f"{snr_db}dB"), RATE_HZ, counts, ("sound",), ("",), True)
    return Take((recording,), tuple(spans), context=context)


def _turn(
    pause: NDArray[Any], speech: NDArray[Any], noise: NDArray[Any]
) -> Iterator[tuple[NDArray[Any], str | None]]:
    """The quiet frames of a sentence are neither voice nor noise."""
    yield from ((frame, "noise") for frame in pause)
    powers = np.square(speech).mean(axis=1)
    voiced = powers > powers.max() / 10 ** (_VOICE_RANGE_DB / 10)
    for frame, loud in zip(speech + noise, voiced, strict=True):
        yield frame, "voice" if loud else None


def _frames(path: Path) -> NDArray[Any]:
    counts, _ = soundfile.read(path, dtype="int16")
    return np.array(counts[: len(counts) - len(counts) % _FRAME], float).reshape(-1, _FRAME)
