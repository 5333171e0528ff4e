"""All that the host may ask about a sensor."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from ...compiler.target import Runtime
from ...model.frontend import Channel
from ..pins import Bus, Pins

if TYPE_CHECKING:  # --help reads descriptions, and must not wait for numpy to load.
    from ...recordings.clips import Input


@dataclass(frozen=True, kw_only=True)
class Description(ABC):
    """One sensor. Each kind of sensor is a subclass, which matches it to a model's channels.

    `places` are the indices, in the sensor's frame, of the channels that are used. A "digit" is one
    step of the sensor's raw reading (its LSB).
    """

    kind: ClassVar[str]  # A board reads one sensor of each kind at a time.
    blank_hop_s: ClassVar[float]  # A board with no trained model has hops of this length.
    blank_channels: ClassVar[int | None] = None  # Such a board uses this many channels, or all.

    name: str  # Board files and --sensor use this name. The driver is pacini_fw/sensors/NAME.py.
    label: str  # Messages call the sensor this, such as "MPU-6050".
    rank: int = 100  # Of several sensors of one kind, the one of lowest rank is preferred.
    bus: type[Bus]
    unit: str  # Its recordings are saved in this unit.

    rates_hz: tuple[int, ...]
    usual_hz: int
    own_clock: bool  # If its own oscillator paces the sensor, the true rate must be measured.
    rate_tolerance: float  # A model's rate may differ from one of `rates_hz` by this share.

    buffer_frames: int  # This equals the driver's `capacity`.
    is_polled: bool = False  # If so, `buffer_frames` is the longest gap that is interpolated.
    needs_clocks: bool = True  # If so, sampling stops while the board is in light sleep.
    ram_bytes: int  # The driver and its buffers take this much heap.
    # Each frame, and each read apart from its frames, keeps the bus as long as this many bytes do.
    # The figures include addressing and the pauses between transfers, so they need not be whole.
    bus_frame_bytes: float = 0
    bus_read_bytes: float = 0
    read_cycles: int = 0  # Each read takes this many more cycles than most drivers' reads.
    bytecode_value_cycles: int = 0  # Without native kernels, unpacking a value takes this many.
    esp32_frame_cycles: int = 0  # An ESP32 spends this many on a frame that a Pico moves by DMA.
    esp32_system_bytes: int = 0  # An ESP32 keeps buffers of this size outside its heap.

    # These are typical supply currents from the datasheet: at each rate, and when stopped.
    sampling_ma: Mapping[int, float] = field(default_factory=dict)
    rest_ma: float | None = None

    runtimes: tuple[Runtime, ...] = ("micropython", "circuitpython")
    helpers: tuple[str, ...] = ()  # The driver imports these modules, which not every board needs.
    uses_dma: bool = False  # If so, the driver leaves DMA running on an RP2040 or RP2350.

    @property
    def pins(self) -> type[Bus]:
        """The sensor's table in a board file: the pins of its bus, and any settings of its own."""
        return self.bus

    def title(self, places: Sequence[int]) -> str:
        """A title such as "LIS3DH accelerometer", naming only the parts that are used."""
        return f"{self.label} {self.kind}"

    @property
    def can_wake(self) -> bool:
        """Whether Pacini can have the sensor raise a pin on movement."""
        return False

    @property
    @abstractmethod
    def channels(self) -> tuple[Channel, ...]:
        """The values in one of its frames, as `record` saves them."""

    def scaled_channels(self, pins: Pins) -> tuple[Channel, ...]:
        """The channels, scaled to keep their resolution in 16 bits at the ranges in `pins`."""
        return self.channels

    @property
    def ranges(self) -> dict[str, tuple[int, ...]]:
        """The keys of its table that set a range, each with its choices from the narrowest up."""
        return {}

    def ranges_set(self, pins: Pins, places: Sequence[int]) -> dict[str, str]:
        """The ranges that `pins` sets explicitly for the channels in use, such as "8 g"."""
        return {}

    def noise(self, pins: Pins, rate_hz: float) -> dict[str, float]:
        """For each unit of its channels, the RMS of its noise and rounding, where that is known."""
        return {}

    def heap_bytes(self, rate_hz: int) -> int:
        """The heap that the driver and its buffers take at that rate."""
        return self.ram_bytes

    def bus_s(self, places: list[int]) -> float:
        """How long one frame keeps the bus busy, where the values at these places are read."""
        return self.bus_frame_bytes * self.bus.byte_s

    def needs_pio(self, rate_hz: int) -> bool:
        """Whether only an RP2's PIO can keep up with that rate. It then also does the waiting."""
        return False

    @property
    def bus_read_s(self) -> float:
        """How long one read keeps the bus busy, apart from its frames."""
        return self.bus_read_bytes * self.bus.byte_s

    def current_ma(self, rate_hz: int, places: Sequence[int]) -> float | None:
        """The sensor's current while the values at these places are sampled, if it is known."""
        return self.sampling_ma.get(rate_hz)

    def for_driver(self, pins: Pins, rate_hz: int, places: list[int]) -> dict[str, Any]:
        """What its driver must be told, besides the rate and the channels at those places."""
        return dict(pins)

    @abstractmethod
    def could_supply(self, wanted: "Input") -> bool:
        """Whether a model's input may have come from a sensor of this kind."""

    @abstractmethod
    def source_of(self, channel: Channel, pins: Pins) -> tuple[int, float]:
        """The channel's place in a frame, and the size of one digit in the channel's unit.

        `pins` is the sensor's table in the board file. Raises MismatchError for an unfit unit.
        """
