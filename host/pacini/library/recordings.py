"""Recordings from files and from arrays."""

import math
import warnings
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..errors import PaciniError
from ..model import units
from ..recordings.channels import with_unit
from ..recordings.clips import Clip, passed_over
from ..recordings.folder import read_folder
from ..recordings.recording import MOST_VALUE, PassedOver, ReadOptions, Recording, Span, Take


def load_recordings(
    folder: str | Path,
    *,
    rate_hz: float | None = None,
    columns: Sequence[str] = (),
    unit: str = "",
    contexts: bool = False,
    label_column: str | int = "",
    window_per_line: int | None = None,
    group_by: str | int = "",
    alarm: bool = False,
) -> list[Take]:
    """Read a folder with a subfolder for each class, as `pacini train` does.

    `rate_hz` is for files that carry no times, and `unit` for channels that state none.
    Faults outside `columns` are passed over. With `contexts`, the first level of folders names
    the context. The rest work as the command's options do. Files that are passed over raise a
    warning, and are in each take's `passed_over`.

    A folder of files such as `on1.csv`, `on2.csv` and `off.csv` is refused, since it could hold two
    classes or three. `alarm` settles that, because an alarm ignores the numbers in file names.
    """
    options = ReadOptions(rate_hz, tuple(columns), str(label_column), window_per_line)
    options = replace(options, group_by=str(group_by), ignores_numbers=alarm)
    takes = read_folder(Path(folder), options, contexts)
    _warn_of(sorted(takes[0].passed_over) if takes else [])
    return with_unit(takes, unit)


def takes_of(recordings: Iterable[Take]) -> list[Take]:
    """A user's recordings as a list. A path in their place is an easy mistake, and is refused."""
    if isinstance(recordings, str | Path):
        raise PaciniError(f"Give recordings, as from load_recordings({str(recordings)!r}).")
    return list(recordings)


def warn_of_short(takes: Sequence[Take], clips: Sequence[Clip]) -> None:
    """Warn of the takes' files that were too short to give a clip."""
    known = frozenset().union(*{take.passed_over for take in takes})
    _warn_of([file for file in passed_over(clips) if file not in known])


def _warn_of(files: Sequence[PassedOver]) -> None:
    if files:
        lines = "".join(f"\n  {path} {reason}" for path, reason in files)
        warnings.warn(f"Passed over {len(files)} of the files:{lines}", stacklevel=3)


def from_array(
    samples: ArrayLike,
    rate_hz: float,
    label: str | None = None,
    *,
    name: str | None = None,
    channels: Sequence[str] = (),
    unit: str = "",
    context: str = "",
    group: str = "",
) -> Take:
    """A recording of evenly spaced samples: a row for each frame, a column for each channel.

    Validation keeps recordings of one `name` together, and those of one `group`. By default the
    name is made from the samples.
    """
    frames = np.array(samples, float)
    name = name or f"array {zlib.crc32(frames.tobytes()):08x}"
    frames = frames[:, None] if frames.ndim == 1 else frames
    if frames.ndim != 2 or not frames.size or len(channels) not in (0, frames.shape[1]):
        raise PaciniError(
            f"{name} has the shape {frames.shape}. Give a row for each frame, "
            "and a column for each channel."
        )
    if not (np.abs(frames) <= MOST_VALUE).all():
        raise PaciniError(f"{name} has samples that are missing or infinite. Fill or cut them.")
    if not 0 < rate_hz < math.inf:
        raise PaciniError(f"The rate must be above zero, not {rate_hz}.")
    names = tuple(channels) or tuple(f"channel {n + 1}" for n in range(frames.shape[1]))
    # As with --unit, a second unit after a comma is for the channels of a gyroscope.
    first, _, turning = unit.partition(",")
    all_units = tuple(
        units.normal(turning if turning and units.names_rotation(name) else first) for name in names
    )
    recording = Recording(Path(name), rate_hz, frames, names, all_units, named=bool(channels))
    spans = () if label is None else (Span(0, math.inf, str(label)),)
    return Take((recording,), spans, context=context, group=group)
