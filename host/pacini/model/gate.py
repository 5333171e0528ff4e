"""The gate of a model of events. The firmware's `kernels.gate_layout` explains its settings."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from pacini_fw.kernels import parts, wide_sums

from .record import Record

MOST_CHANNELS = 12
MOST_HOPS = 500  # The gate never stays open for longer than this.
MOST_PART_HOPS = 32
FEWEST_QUIET_HOPS = 5
MOST_LOG = 100 * wide_sums.OCTAVE

Log = Annotated[int, Field(ge=-MOST_LOG, le=MOST_LOG)]


class GateSpec(Record):
    """A gate's settings. Levels such as `least` are logarithms of a power in the base unit.

    Adding `unit` to the logarithm of a power in counts gives it in that base unit.
    """

    least: Log
    unit: Log
    quiet_hops: int = Field(ge=FEWEST_QUIET_HOPS)
    most_hops: int = Field(le=MOST_HOPS)
    part_hops: int = Field(ge=1, le=MOST_PART_HOPS)
    has_path: bool
    shifts: tuple[Annotated[int, Field(ge=0, le=12)], ...] = Field(max_length=MOST_CHANNELS)

    @model_validator(mode="after")
    def _can_close(self) -> Self:
        if self.most_hops <= self.quiet_hops:
            raise ValueError("the gate cannot close")
        return self

    def row_size(self, lanes: int) -> int:
        """How many values a row holds, where each channel has that many lanes."""
        return lanes - 1 + (len(self.shifts) if self.has_path else 0)

    def settings(self, hop_frames: int, lanes: int) -> tuple[int, ...]:
        """The values that the firmware's array for the gate starts with, in its order."""
        path_channels = len(self.shifts) if self.has_path else 0
        shape = hop_frames, lanes, len(self.shifts), path_channels
        times = self.quiet_hops, self.most_hops, self.part_hops
        return (*shape, self.least, *times, self.row_size(lanes), self.unit)

    def feature_names(self, channels: Sequence[str], bands: int) -> list[str]:
        """The names of an event's features: each band in each part of its time, then any path's."""
        spectrum, path = range(1, parts.SPECTRUM_PARTS + 1), range(1, parts.PATH_PARTS + 1)
        names = [f"band {band + 2} in part {part}" for band in range(bands) for part in spectrum]
        if self.has_path:
            names += [f"{name} in part {part}" for name in channels for part in path]
            names += ["length", "size"]
        return names
