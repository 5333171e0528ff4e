"""Recordings as their files hold them."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import PaciniError

if TYPE_CHECKING:  # the command imports this module as it starts
    from numpy.typing import NDArray

MOST_VALUE = 1e18  # far beyond any sensor, and its square still fits a float32
FEWEST_FRAMES = 8  # a file with fewer was cut off as it began
NO_LABEL_COLUMN = "none"
GROUP_BY_PATH = ("", "folder", "file")  # any other word names a column


class PassedOver(NamedTuple):
    """A file that was not used."""

    path: Path
    reason: str  # reads on from the file's name


class UnusableError(PaciniError):
    """A file with no samples to give. Among other files it is passed over; alone, refused."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.file = PassedOver(path, reason)

    def __str__(self) -> str:
        return f"{self.file.path} {self.file.reason}"


class Span(NamedTuple):
    """A labelled stretch of a recording."""

    start_s: float
    end_s: float
    label: str


class Gap(NamedTuple):
    """Where sampling resumes: at which frame, and how long after the file's first."""

    frame: int
    start_s: float


@dataclass(frozen=True)
class Recording:
    """One sensor's samples, evenly spaced between any gaps: a row a frame, a column a channel."""

    path: Path
    rate_hz: float
    samples: "NDArray[Any]"
    channels: tuple[str, ...]
    units: tuple[str, ...]
    named: bool  # whether the file names its channels; if not, they match by position
    gaps: tuple[Gap, ...] = ()
    notes: tuple[str, ...] = ()  # what was guessed or changed; each reads on from the file's name
    given_unit: str = ""  # the user's word for the channels that state none
    label_column: str = ""  # where `labels` are from
    labels: tuple[Span, ...] = ()
    groups: tuple[Span, ...] = ()  # from the column that --group-by names; a gap parts each two
    is_overruled: bool = False  # its times state their unit, and the user's rate was another

    @property
    def seconds(self) -> float:
        """How long its samples last, gaps left out."""
        return len(self.samples) / self.rate_hz

    @property
    def end_s(self) -> float:
        """When it ends, gaps included."""
        frame, start_s = self.gaps[-1] if self.gaps else (0, 0.0)
        return start_s + (len(self.samples) - frame) / self.rate_hz


@dataclass(frozen=True)
class Take:
    """What was recorded at one time, with no gap: a recording for each sensor, and its labels.

    A file with gaps gives several takes of one `path`.
    """

    recordings: tuple[Recording, ...]
    spans: tuple[Span, ...] = ()  # timed from `start_s`
    start_s: float = 0.0  # after the file's first sample
    context: str = ""
    notes: tuple[str, ...] = ()  # its recordings', and any on its labels
    group: str = ""  # such as its speaker: validation holds out all of a group together
    passed_over: frozenset[PassedOver] = frozenset()  # of the folder that it was read from

    @property
    def path(self) -> Path:
        """That of its first recording."""
        return self.recordings[0].path


@dataclass(frozen=True)
class ReadOptions:
    """What files leave open, and the user settles."""

    rate_hz: float | None = None  # of tables, whatever their times say
    columns: tuple[str, ...] = ()  # where given, faults in other columns do not matter
    label_column: str = ""  # a heading, a position from 1, or NO_LABEL_COLUMN
    window_per_line: int | None = None  # the number of axes, where each line holds a window
    group_by: str = ""  # one of GROUP_BY_PATH, or a column
    # When this is set, digits in file names are ignored, and `take1.csv` gets this label.
    numbered_as: str = ""
    start_only: bool = False  # Only the first rows of a text table are read.

    def __post_init__(self) -> None:
        if self.rate_hz is not None and not 0 < self.rate_hz < math.inf:
            raise PaciniError(f"The rate must be above zero, not {self.rate_hz}.")
        axes = self.window_per_line
        if axes is not None and not (isinstance(axes, int) and axes > 0):
            raise PaciniError(f"--window-per-line takes the number of axes, not {axes!r}.")

    def wants(self, channel: str) -> bool:
        """Whether the user or a model named this channel."""
        return channel.casefold() in map(str.casefold, self.columns)
