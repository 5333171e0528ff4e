"""Reading files straight into the form that a trained model takes."""

from collections.abc import Sequence
from pathlib import Path

from .conform import Clip, Input, conform
from .folder import read_folder, read_take
from .recording import ReadOptions


def read_clip(path: Path, inputs: Sequence[Input], hops: int, rate_hz: float | None) -> Clip:
    return conform(read_take(path, _options(inputs, rate_hz), len(inputs)), inputs, hops)


def read_clips(data: Path, inputs: Sequence[Input], hops: int, rate_hz: float | None) -> list[Clip]:
    return [conform(take, inputs, hops) for take in read_folder(data, _options(inputs, rate_hz))]


def _options(inputs: Sequence[Input], rate_hz: float | None) -> ReadOptions:
    return ReadOptions(rate_hz, tuple(c.name for wanted in inputs for c in wanted.channels))
