"""Motion chips on an SPI bus. Each is described as on I2C, apart from what the bus changes."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from pydantic import NonNegativeInt

from ..chips import Chip
from ..mismatch import mismatch
from ..pins import Bus, Pin, Pins
from .accelerometer import AccelerometerDescription

USUAL_PINS = "--pins sck=18,mosi=19,miso=16,cs=17"
_FASTEST_GYROSCOPE_HZ = 1660
_FASTEST_UNBUFFERED_HZ = 833


class SpiPins(Bus):
    """An SPI bus with one chip on it."""

    bus_name = "SPI"
    byte_s = 1e-6  # A Pico's nearest clock to 10 MHz is 8 MHz.
    pin_keys = ("sck", "mosi", "miso", "cs")
    input_keys = ("miso",)
    bus: NonNegativeInt = 0
    sck: Pin
    mosi: Pin
    miso: Pin
    cs: Pin

    def check_on(self, chip: Chip, gpios: dict[str, Pin]) -> None:
        """An RP2's two controllers have eight pins each in turn, in a fixed order."""
        pins = [pin for key in ("miso", "sck", "mosi") if isinstance(pin := gpios[key], int)]
        places = [(pin % 4, (pin ^ pins[0]) & 8) for pin in pins]
        if chip.has_pio and len(pins) == 3 and places != [(0, 0), (2, 0), (3, 0)]:
            raise ValueError(
                f"on the {chip.label}, miso, sck and mosi must be pins of one SPI controller, such "
                "as 16, 18 and 19, or 8, 10 and 11"
            )


@dataclass(frozen=True, kw_only=True)
class SpiDescription(AccelerometerDescription):
    """Above 833 Hz its driver keeps `fast_frames`, where `buffer_frames` would last too briefly."""

    fast_frames: int
    fast_ram_bytes: int = 0  # That takes this much more heap.
    pio_driver: str = ""  # If it names a module, that one fills the buffer by an RP2's PIO and DMA.

    @classmethod
    def like(cls, on_i2c: AccelerometerDescription, **changes: Any) -> Self:
        """The description of the same chip on SPI, with those further changes."""
        same = {field.name: getattr(on_i2c, field.name) for field in fields(on_i2c)}
        own: dict[str, Any] = {
            "name": f"{on_i2c.name}_spi",
            "rank": on_i2c.rank + 10,
            "bus": SpiPins,
            "addresses": (),
            "runtimes": ("micropython",),
            "fast_frames": on_i2c.buffer_frames,
        }
        return cls(**same | own | changes)

    def title(self, places: Sequence[int]) -> str:
        return f"{super().title(places)} on SPI"

    def is_fast(self, rate_hz: int) -> bool:
        """Whether the driver keeps the larger buffer at that rate."""
        return rate_hz > _FASTEST_UNBUFFERED_HZ

    def needs_pio(self, rate_hz: int) -> bool:
        return bool(self.pio_driver) and self.is_fast(rate_hz)

    def heap_bytes(self, rate_hz: int) -> int:
        return self.ram_bytes + (self.fast_ram_bytes if self.is_fast(rate_hz) else 0)

    def for_driver(self, pins: Pins, rate_hz: int, places: list[int]) -> dict[str, Any]:
        if max(places) >= 3 and rate_hz > _FASTEST_GYROSCOPE_HZ:
            raise mismatch(
                f"Pacini reads the {self.label}'s gyroscope at up to {_FASTEST_GYROSCOPE_HZ} Hz",
                "give --columns x,y,z",
            )
        capacity = self.fast_frames if self.is_fast(rate_hz) else self.buffer_frames
        module = {"module": self.pio_driver} if self.needs_pio(rate_hz) else {}
        return super().for_driver(pins, rate_hz, places) | {"capacity": capacity} | module
