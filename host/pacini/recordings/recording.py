"""Recordings as their files hold them."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import PaciniError
from ..model.units import measures

if TYPE_CHECKING:  # The command imports this module as it starts, and must not wait for NumPy.
    from numpy.typing import NDArray

MOST_VALUE = 1e18  # This is far beyond any sensor's values, and its square fits a float32.
FEWEST_FRAMES = 8  # A file with fewer frames is taken to have been cut off as it began.
NO_LABEL_COLUMN = "none"
GROUP_BY_PATH = ("", "folder", "file")  # Any other value of --group-by names a column.


class PassedOver(NamedTuple):
    """A file that was not used."""

    path: Path
    reason: str  # The reason continues a sentence that starts with the file's name.


class UnusableError(PaciniError):
    """A file has no usable samples. It is passed over in a folder, and refused if named alone."""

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
    """The frame at which sampling resumes, and its time after the file's first frame."""

    frame: int
    start_s: float


@dataclass(frozen=True)
class Recording:
    """One sensor's samples, with a row for each frame. They are evenly spaced between any gaps."""

    path: Path
    rate_hz: float
    samples: "NDArray[Any]"
    channels: tuple[str, ...]
    units: tuple[str, ...]
    named: bool  # If the file does not name its channels, they are matched by position.
    gaps: tuple[Gap, ...] = ()
    notes: tuple[str, ...] = ()  # These tell the user what was guessed or changed.
    given_unit: str = ""  # This is the unit that the user gave for channels that state none.
    label_column: str = ""  # This is the title of the column that `labels` came from.
    labels: tuple[Span, ...] = ()
    groups: tuple[Span, ...] = ()  # These come from --group-by's column. Each new one starts a gap.
    is_overruled: bool = False  # The file's times state their unit, but --rate disagreed and won.

    @property
    def is_sound(self) -> bool:
        """Whether all its channels measure sound, so that they may be mixed down."""
        return set(map(measures, self.channels, self.units)) == {"sound"}

    @property
    def seconds(self) -> float:
        """How long the samples last, without the gaps."""
        return len(self.samples) / self.rate_hz

    @property
    def end_s(self) -> float:
        """When the recording ends, counting the gaps."""
        frame, start_s = self.gaps[-1] if self.gaps else (0, 0.0)
        return start_s + (len(self.samples) - frame) / self.rate_hz

    def with_channels(
        self, samples: "NDArray[Any]", channels: list[tuple[str, str]], *notes: str
    ) -> "Recording":
        """A copy with other samples, a (name, unit) for each of their columns, and more notes."""
        names, units = zip(*channels, strict=True)
        return replace(self, samples=samples, channels=names, units=units, notes=self.notes + notes)


@dataclass(frozen=True)
class Take:
    """What was recorded at one time, with no gap: a recording for each sensor, and its labels.

    A file with gaps gives several takes of one `path`.
    """

    recordings: tuple[Recording, ...]
    spans: tuple[Span, ...] = ()
    start_s: float = 0.0  # The take starts this far into its file. `spans` are timed from here.
    context: str = ""
    notes: tuple[str, ...] = ()  # These are the recordings' notes, and any about the labels.
    group: str = ""  # Validation holds out a group, such as one speaker's takes, all together.
    passed_over: frozenset[PassedOver] = frozenset()  # These files of its folder were not used.
    # The job may not be known while files are read, so the next two fields leave choices to it.
    is_grouped_by_file: bool = False  # The user gave `--group-by file`.
    # The label comes from the file's name, in a folder where some files' names have digits.
    is_numbered: bool = False

    @property
    def path(self) -> Path:
        """The path of the first recording."""
        return self.recordings[0].path

    def relabelled(self, names: dict[str, str], *notes: str) -> "Take":
        """A copy in which each label that is in `names` has its new name, with these notes."""
        spans = (span._replace(label=names.get(span.label, span.label)) for span in self.spans)
        return replace(self, spans=tuple(spans), notes=(*self.notes, *notes))


@dataclass(frozen=True)
class ReadOptions:
    """The user's options for what a file does not state, such as its rate."""

    rate_hz: float | None = None  # This is the rate of tables, and overrules their times.
    columns: tuple[str, ...] = ()  # If any are named, faults in other columns do not matter.
    label_column: str = ""  # This is a heading, a position from 1, or NO_LABEL_COLUMN.
    window_per_line: int | None = None  # If set, each line holds a window of this many axes.
    group_by: str = ""  # This is one of GROUP_BY_PATH, or names a column.
    ignores_numbers: bool = False  # If set, `on1.csv` and `on2.csv` are both of the class `on`.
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
