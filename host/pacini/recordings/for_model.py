"""Reading files into the form that a trained model takes, and timing its results as in the file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .channels import with_unit
from .clips import Clip, Input, clips_of
from .folder import read_folder
from .formats import recordings_among
from .listing import namesakes_in
from .recording import ReadOptions
from .takes import read_together, split_at_gaps


def read_clip(
    path: Path, inputs: Sequence[Input], hops: int, options: ReadOptions | None, unit: str = ""
) -> list[Clip]:
    """Read one file, giving a clip for each piece between its gaps."""
    paths = [path]
    if len(inputs) > 1 and path.is_file():  # The other sensors' files have the same stem.
        paths += [p for p in recordings_among(namesakes_in(path.parent)[path.stem]) if p != path]
    return read_clips_of(paths, inputs, hops, options, unit)


def read_clips_of(
    paths: list[Path], inputs: Sequence[Input], hops: int, options: ReadOptions | None, unit: str
) -> list[Clip]:
    """Read one take, which has a file for each sensor."""
    takes = split_at_gaps(read_together(paths, _for(inputs, options)))
    return clips_of(with_unit(takes, unit), inputs, hops)


def read_clips(
    data: Path,
    inputs: Sequence[Input],
    hops: int,
    options: ReadOptions | None,
    unit: str = "",
    contexts: bool = False,
) -> list[Clip]:
    """A clip for each labelled piece in the folder `data` that holds a window of `hops`."""
    takes = read_folder(data, _for(inputs, options), contexts)
    return clips_of(with_unit(takes, unit), inputs, hops)


def later(message: Mapping[str, Any], seconds: float) -> dict[str, Any]:
    """A result or a notice, with `seconds` added to any time in it, such as a clip's start."""
    moved = dict(message)
    for key in moved.keys() & {"t", "start", "end"}:
        moved[key] = round(max(moved[key] + seconds, 0), 3)
    if "t_ms" in moved:
        moved["t_ms"] += round(1000 * seconds)
    return moved


def _for(inputs: Sequence[Input], options: ReadOptions | None) -> ReadOptions:
    columns = tuple(channel.name for wanted in inputs for channel in wanted.channels)
    return replace(options or ReadOptions(), columns=columns)
