"""What all microphones share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...compiler.target import Runtime
from ...model.frontend import FAST_RATE_HZ, Channel
from ..pins import Pins
from .description import Description

if TYPE_CHECKING:
    from ...recordings.clips import Input


@dataclass(frozen=True, kw_only=True)
class MicrophoneDescription(Description):
    """A sensor of one channel of sound. Its `unit` is one of `units.SOUND_UNITS`."""

    kind = "microphone"
    blank_hop_s = 0.25

    counts_a_digit: int  # A raw reading times this fills 16 bits at full scale.
    own_clock: bool = False
    rate_tolerance: float = 0.03
    runtimes: tuple[Runtime, ...] = ("micropython",)  # Sound is too fast without native code.

    @property
    def channels(self) -> tuple[Channel, ...]:
        return (Channel(name="sound", unit=self.unit),)

    def could_supply(self, wanted: "Input") -> bool:
        fits = len(wanted.channels) == 1 and wanted.rate_hz >= FAST_RATE_HZ
        return fits and wanted.channels[0].unit in ("", "wav", self.unit)

    def source_of(self, channel: Channel, pins: Pins) -> tuple[int, float]:
        return 0, self.counts_a_digit
