"""Sound files."""

import re
from dataclasses import replace
from pathlib import Path

import soundfile

from ..errors import PaciniError
from . import units
from .recording import MOST_VALUE, ReadOptions, Recording

FULL_SCALE = 32768
MOST_SAMPLES = 1 << 29  # a small FLAC file can hold more than memory does
MONO = "sound"


def read_sound(path: Path, _: ReadOptions) -> Recording:
    """Samples come in 16-bit counts whatever the file's depth, as a board's microphone gives."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            if sound.frames * sound.channels > MOST_SAMPLES:
                raise PaciniError(
                    f"{path} is over the limit of {MOST_SAMPLES:,} samples. Split it."
                )
            samples = sound.read(sound.frames, dtype="float32", always_2d=True)
            rate_hz, stated = sound.samplerate, re.fullmatch(r"unit:(.+)", sound.comment.strip())
    except soundfile.LibsndfileError as error:
        raise PaciniError(
            f"{path} is not a readable sound file: {error.error_string} Export it again as WAV."
        ) from None
    if not len(samples) or not max(samples.max(), -samples.min()) < MOST_VALUE / FULL_SCALE:
        raise PaciniError(
            f"{path} is empty, or holds values that are no sound. Export it again as WAV."
        )
    samples *= FULL_SCALE
    count, unit = samples.shape[1], units.normal(stated[1]) if stated else ""
    names = (MONO,) if count == 1 else tuple(f"{MONO}{n + 1}" for n in range(count))
    return Recording(path, rate_hz, samples, names, (unit,) * count, named=False)


def is_sound(recording: Recording) -> bool:
    return not recording.named and recording.channels[0].startswith(MONO)


def mixed_down(recording: Recording) -> Recording:
    """A sound of several channels as their mean. Anything else as it is."""
    if not is_sound(recording) or len(recording.channels) == 1:
        return recording
    return replace(
        recording,
        samples=recording.samples.mean(axis=1, keepdims=True),
        channels=(MONO,),
        units=recording.units[:1],
        notes=(*recording.notes, "the channels were mixed down to one."),
    )
