"""Saving a board's samples as files that Pacini and other programs read."""

import io
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from pydantic import ValidationError

from ..errors import PaciniError
from ..files import write_whole
from ..model.frontend import Channel
from ..model.origin import Recorder

_UNFIT = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^[.\s]|^~\$|^__MACOSX|[.\s]$|^$')


def class_folder(data: Path, label: str) -> Path:
    """The folder in `data` for a class's recordings. Refuses a label that cannot name a folder."""
    if _UNFIT.search(label) or len(label.encode(errors="replace")) > 200:
        raise PaciniError(
            f"The label {label!r} cannot name a folder on every system. Leave out slashes and "
            ':*?"<>|, and any dot or space at its ends.'
        )
    return data / label


def write_take(
    folder: Path,
    sensors: Sequence[tuple[tuple[Channel, ...], float, NDArray[np.int16]]],
    recorder: Recorder | None = None,
) -> list[Path]:
    """Write a file for each sensor's channels, rate and counts, under the next free stem."""
    taken = {path.name.partition(".")[0].casefold() for path in folder.glob("*")}
    stem = next(name for number in count(1) if (name := f"take{number:03}") not in taken)
    paths = []
    for channels, rate_hz, samples in sensors:
        file = io.BytesIO()
        is_sound = channels[0].measures == "sound"
        if is_sound:
            with soundfile.SoundFile(file, "w", round(rate_hz), 1, "PCM_16", format="WAV") as wav:
                wav.comment = f"unit: {channels[0].unit}"
                wav.write(samples)
        else:
            heading = ",".join(["time (s)", *(f"{c.name} ({c.unit})" for c in channels)])
            values = samples / np.exp2([channel.scale_bits for channel in channels])
            table = np.column_stack([np.arange(len(samples)) / rate_hz, values])
            formats = ["%.6f"] + ["%.15g"] * len(channels)
            np.savetxt(file, table, formats, ",", header=heading, comments="")
        paths.append(folder / f"{stem}.{'wav' if is_sound else 'csv'}")
        write_whole(paths[-1], file.getvalue())
    if recorder:
        write_whole(_note_beside(paths[0]), recorder.model_dump_json().encode())
    return paths


def recorder_noted(path: Path) -> Recorder | None:
    """The sensor that made a recording, if `record` noted it and that note is still there."""
    try:
        return Recorder.model_validate_json(_note_beside(path).read_bytes())
    except (OSError, ValidationError):
        return None


def _note_beside(path: Path) -> Path:
    """The sensor is noted in a hidden file, so that other programs can still read the table."""
    return path.with_name(f".{path.stem}.sensor")
