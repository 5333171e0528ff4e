"""Sound files."""

from pathlib import Path

import numpy as np
import soundfile

from ..errors import PaciniError
from .recording import ReadOptions, Recording

FULL_SCALE = 32768


def read_sound(path: Path, _: ReadOptions) -> Recording:
    """Samples come in 16-bit counts whatever the file's depth, as a board's microphone gives."""
    try:
        with path.open("rb") as file:
            samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise PaciniError(
            f"{path} is not a readable sound file: {error.error_string} Export it again as WAV."
        ) from None
    if not len(samples) or not np.isfinite(samples).all():
        raise PaciniError(f"{path} is empty, or holds non-numbers. Export it again as WAV.")
    samples *= FULL_SCALE
    count = samples.shape[1]
    names = ("sound",) if count == 1 else tuple(f"sound{n + 1}" for n in range(count))
    return Recording(path, rate, samples, names, ("",) * count, named=False)
