"""Samples as a file holds them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray


@dataclass(frozen=True)
class Recording:
    """One sensor's evenly spaced samples: a row a frame, a column a channel."""

    path: Path
    rate_hz: float
    samples: NDArray[Any]
    channels: tuple[str, ...]
    units: tuple[str, ...]
    named: bool  # whether the file names its channels; if not, they match by position

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate_hz


class Span(NamedTuple):
    start_s: float
    end_s: float
    label: str


@dataclass(frozen=True)
class Take:
    """What was recorded at one time: a recording for each sensor, and what they are of."""

    recordings: tuple[Recording, ...]
    spans: tuple[Span, ...] = ()

    @property
    def path(self) -> Path:
        return self.recordings[0].path


@dataclass(frozen=True)
class ReadOptions:
    rate_hz: float | None = None  # for files that carry no times
    columns: tuple[str, ...] = ()  # where given, faults in other columns do not matter
