"""All that the host may ask about a sensor."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from ...compiler.target import Runtime
from ...model.frontend import Channel
from ..pins import Pins

if TYPE_CHECKING:  # --help reads descriptions, and must not wait for numpy
    from ...recordings.clips import Input


@dataclass(frozen=True, kw_only=True)
class Description(ABC):
    """One sensor. Each kind of sensor is a subclass, which matches it to a model's channels."""

    kind: ClassVar[str]  # a board reads one sensor of each kind at a time
    # For a board that has no trained model: its hop, and how many of the channels it uses.
    blank_hop_s: ClassVar[float]
    blank_channels: ClassVar[int | None] = None

    name: str  # in board files and --sensor, and of its driver: pacini_fw/sensors/NAME.py
    label: str  # as people write it
    rank: int = 100  # where a board has several of one kind, the lowest is chosen
    pins: type[Pins]  # its table in a board file, which its driver gets as `wiring`
    unit: str  # of its recordings

    rates_hz: tuple[int, ...]
    usual_hz: int
    own_clock: bool  # whether its rate must be measured, since the board's crystal does not set it
    rate_tolerance: float  # how far a model's rate may be from one of `rates_hz`, as a share

    buffer_frames: int  # its driver's `capacity`
    is_polled: bool = False  # if so, it has no buffer, and that is the longest gap that is bridged
    ram_bytes: int  # of heap, for its driver and buffers
    # The processor waits for a bus, whatever its clock.
    bus_frame_s: float = 0
    bus_read_s: float = 0
    read_cycles: int = 0  # for checks that other drivers do not make
    bytecode_value_cycles: int = 0  # to unpack one value, where the kernels are not native code
    esp32_frame_cycles: int = 0  # for work that a Pico leaves to DMA

    # Typical supply currents from its datasheet. `current_ma` reads the first.
    sampling_ma: Mapping[int, float] = field(default_factory=dict)  # by rate
    rest_ma: float | None = None  # once its driver has stopped it

    runtimes: tuple[Runtime, ...] = ("micropython", "circuitpython")
    helpers: tuple[str, ...] = ()  # the modules beside its driver that only such drivers import
    uses_dma: bool = False  # on an RP2040 or RP2350

    def title(self, places: Sequence[int]) -> str:
        """Such as "LIS3DH accelerometer", where the values at these places of a frame are read."""
        return f"{self.label} {self.kind}"

    @property
    def can_wake(self) -> bool:
        """Whether Pacini can have it raise a pin on movement."""
        return False

    @property
    def has_choice_of_rate(self) -> bool:
        """Whether --rate applies to it."""
        return len(self.rates_hz) > 1

    @property
    @abstractmethod
    def channels(self) -> tuple[Channel, ...]:
        """The values in one of its frames, as `record` saves them."""

    def scaled_channels(self, pins: Pins) -> tuple[Channel, ...]:
        """The same, at a scale that keeps its resolution in 16 bits, as `pins` set it up."""
        return self.channels

    @property
    def ranges(self) -> dict[str, tuple[int, ...]]:
        """The keys of its table that set a range, each with its choices from the narrowest up."""
        return {}

    def ranges_set(self, pins: Pins, places: Sequence[int]) -> dict[str, str]:
        """Each range that has been stated or chosen and that serves these places, in words."""
        return {}

    def noise(self, pins: Pins, rate_hz: float) -> dict[str, float]:
        """For each unit of its channels, the RMS of its noise and rounding, where that is known."""
        return {}

    def bus_s(self, places: list[int]) -> float:
        """How long one frame keeps the bus busy, where the values at these places are read."""
        return self.bus_frame_s

    def current_ma(self, rate_hz: int, places: Sequence[int]) -> float | None:
        """What it draws while the values at these places are sampled, where that is known."""
        return self.sampling_ma.get(rate_hz)

    def for_driver(self, pins: Pins, rate_hz: int, places: list[int]) -> dict[str, Any]:
        """What its driver must be told, besides the rate and the channels at those places."""
        return dict(pins)

    @abstractmethod
    def could_supply(self, wanted: "Input") -> bool:
        """Whether a model's input may have come from a sensor of this kind."""

    def doubt(self, wanted: "Input") -> tuple[str, str] | None:
        """Why it should supply `wanted` only if the user names it, and when they should; if so."""
        return None

    @abstractmethod
    def source_of(self, channel: Channel, pins: Pins) -> tuple[int, float]:
        """The channel's place in a frame, and the size of one digit in the channel's unit.

        `pins` is the sensor's table in the board file. Raises MismatchError for an unfit unit.
        """
