"""Reading files straight into the form that a trained model takes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .channels import with_unit
from .clips import Clip, Input, clips_of
from .folder import read_folder
from .recording import ReadOptions
from .takes import read_takes


def read_clip(
    path: Path, inputs: Sequence[Input], hops: int, options: ReadOptions | None, unit: str = ""
) -> list[Clip]:
    """Read one file, giving a clip for each piece between its gaps."""
    takes = read_takes(path, _for(inputs, options), len(inputs))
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


def _for(inputs: Sequence[Input], options: ReadOptions | None) -> ReadOptions:
    columns = tuple(channel.name for wanted in inputs for channel in wanted.channels)
    return replace(options or ReadOptions(), columns=columns)
