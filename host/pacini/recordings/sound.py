"""Sound files."""

import io
import re
import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile

from ..errors import PaciniError
from ..model import units
from .recording import MOST_VALUE, ReadOptions, Recording, UnusableError

FULL_SCALE = 32768
MOST_SAMPLES = 1 << 29  # A small FLAC file can unpack to more than fits in memory.
MONO = "sound"
_SILENT = 1000  # A side is silent if the other one swings this many times as far.
_STREAMED = 0xFFFFFFFF  # A WAV header with this size means "up to the end of the file".


def read_sound(path: Path, options: ReadOptions) -> Recording:
    """Read a sound as 16-bit counts, as a board's microphone gives, whatever the file's depth."""
    try:
        source, notes = _with_true_size(path)
        with source, soundfile.SoundFile(source) as sound:
            if sound.frames * sound.channels > MOST_SAMPLES:
                raise PaciniError(
                    f"{path} is over the limit of {MOST_SAMPLES:,} samples. Split it."
                )
            samples = sound.read(sound.frames, dtype="float32", always_2d=True)
            rate_hz, stated = sound.samplerate, re.fullmatch(r"unit:(.+)", sound.comment.strip())
            # A cut MP3 is shorter than it states. For a cut Ogg file, libsndfile logs a warning.
            if len(samples) < 0.95 * sound.frames or "lacks an end-of-stream" in sound.extra_info:
                notes += (f"it was cut off after {len(samples) / rate_hz:.3g} s.",)
    except soundfile.LibsndfileError as error:
        raise UnusableError(
            path, f"is not a readable sound file: {error.error_string} Export it again as WAV."
        ) from None
    if not len(samples) or not max(samples.max(), -samples.min()) < MOST_VALUE / FULL_SCALE:
        raise UnusableError(
            path, "is empty, or holds values that are no sound. Export it again as WAV."
        )
    samples *= FULL_SCALE
    if samples.shape[1] == 2 and not (options.wants(f"{MONO}1") or options.wants(f"{MONO}2")):
        ranges = [np.ptp(side) for side in samples.T]
        if _SILENT * min(ranges) < max(ranges):
            samples = samples[:, [np.argmax(ranges)]]
            notes += ("one side is silent, and was left out.",)
    count, unit = samples.shape[1], units.normal(stated[1]) if stated else ""
    names = (MONO,) if count == 1 else tuple(f"{MONO}{n + 1}" for n in range(count))
    return Recording(path, rate_hz, samples, names, (unit,) * count, named=False, notes=notes)


def _with_true_size(path: Path) -> tuple[BinaryIO, tuple[str, ...]]:
    """Open a sound, with a note if it is a WAV file whose header has the wrong size.

    A board writes the header first, and may stop before it can correct the size. A size that is too
    small is mended in memory, so that all of the sound is read.
    """
    with path.open("rb") as file:
        name, size, is_wav = b"", 0, file.read(12).startswith(b"RIFF")
        while is_wav and name != b"data" and len(header := file.read(8)) == 8:
            name, size = struct.unpack("<4sI", header)
            start = file.tell()
            file.seek(size + size % 2, io.SEEK_CUR)
        following = file.read(4096)
    if name != b"data" or size == _STREAMED:
        return path.open("rb"), ()
    there = path.stat().st_size - start
    note = f"it was not finished: its header says {size} bytes of sound, and it has {there}."
    if size > there:
        return path.open("rb"), (note,)
    is_chunk = re.match(rb"\0?(ID3|TAG|[\w ]{4}...\0)", following, re.DOTALL)
    if is_chunk or (size and len(following.strip(b"\0")) < 64):
        return path.open("rb"), ()
    mended = io.BytesIO(path.read_bytes())
    for at, value in ((4, start + there - 8), (start - 4, there)):
        struct.pack_into("<I", mended.getbuffer(), at, min(value, _STREAMED))
    return mended, (note,)


def mixed_down(recording: Recording) -> Recording:
    """The mean of a sound's channels. A recording of anything else is returned as it is."""
    if not recording.is_sound or len(recording.channels) == 1:
        return recording
    mean, mono = recording.samples.mean(axis=1, keepdims=True), (MONO, recording.units[0])
    return recording.with_channels(mean, [mono], "the channels were mixed down to one.")
