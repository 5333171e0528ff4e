"""Reading files straight into the form that a trained model takes."""

from collections.abc import Sequence
from pathlib import Path

from .conform import Clip, Input, conform_all
from .folder import read_folder
from .recording import ReadOptions
from .takes import read_takes


def read_clip(path: Path, inputs: Sequence[Input], hops: int, rate_hz: float | None) -> list[Clip]:
    """A clip for each piece between the file's gaps."""
    return conform_all(read_takes(path, _options(inputs, rate_hz), len(inputs)), inputs, hops)


def read_clips(
    data: Path, inputs: Sequence[Input], hops: int, rate_hz: float | None, contexts: bool = False
) -> list[Clip]:
    return conform_all(read_folder(data, _options(inputs, rate_hz), contexts), inputs, hops)


def _options(inputs: Sequence[Input], rate_hz: float | None) -> ReadOptions:
    return ReadOptions(rate_hz, tuple(c.name for wanted in inputs for c in wanted.channels))
