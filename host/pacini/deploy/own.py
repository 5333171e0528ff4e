"""A sensor that a user's own driver file reads: its table in a board file, and its description."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, NonNegativeInt, PrivateAttr, model_validator

from ..model import units
from ..model.frontend import Channel
from ..recordings.clips import Input
from .driver_file import PROPERTIES, DriverFile
from .mismatch import mismatch
from .pins import Bus, I2cPins, Pin, Pins
from .sensors.accelerometer import place_of, renumbered
from .sensors.description import Description

_MOTION = ("x", "y", "z", "gx", "gy", "gz")  # `place_of` numbers the axes in this order.
_LONGEST_POLLING_GAP_S = 0.25  # A longer gap counts as lost samples, and is not interpolated.
# The host never runs the user's driver, so the costs below are estimates.
_BUS_VALUE_BYTES = 2.31  # Each value of a frame keeps the bus as long as this many bytes do.
_READ_S = 500e-6  # A call of the file's `read` takes this long, apart from its frames.
_READING_S = 2.5e-3  # A library like Adafruit's takes this long to read one property.
_LIBRARY_BYTES = 8000  # Such a library takes this much heap.
_ADAPTER_BYTES = 4000  # The firmware that runs the file takes this much heap.


class OwnPins(Bus):
    """A table with a `driver`, the path of the file. Any other keys are the user's settings."""

    model_config = ConfigDict(extra="allow")
    bus_name = I2cPins.bus_name
    pin_keys = I2cPins.pin_keys

    driver: str
    bus: NonNegativeInt | None = None
    sda: Pin | None = None
    scl: Pin | None = None
    power: Pin | None = None
    _file: DriverFile = PrivateAttr()

    @model_validator(mode="after")
    def _can_reach_the_board(self) -> Self:
        if "rate_hz" in self.settings:
            raise ValueError("rate_hz is set by --rate or by the model, from the driver's RATES_HZ")
        try:
            json.dumps(self.settings, allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError("a setting cannot be a date, a time, inf or nan") from None
        self._file = DriverFile(Path(self.driver))
        if self.file.uses_i2c and None in (self.sda, self.scl):
            raise ValueError(f"give sda and scl, or put USES_I2C = False in {self.file.name}")
        return self

    @property
    def file(self) -> DriverFile:
        """The driver as it was when the board file was read."""
        return self._file

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that the driver's `start` gets. The board adds `rate_hz` to them."""
        return self.model_dump(exclude={"driver"}, exclude_none=True)


@dataclass(frozen=True, kw_only=True)
class OwnDescription(Description):
    """A user's sensor. Its channels may be anything, and are matched to a model's by name."""

    kind = "sensor"
    blank_hop_s = 0.5

    file: DriverFile

    @property
    def channels(self) -> tuple[Channel, ...]:
        """The channels that the file lists, in its order."""
        return tuple(Channel(name=one.name, unit=one.unit) for one in self.file.channels)

    def scaled_channels(self, pins: Pins) -> tuple[Channel, ...]:
        """The channels, scaled so that a raw step is at most one count and any reading fits."""
        return tuple(
            Channel(name=name, unit=unit, scale_bits=math.floor(-math.log2(step)))
            for name, step, unit in self.file.channels
        )

    def bus_s(self, places: list[int]) -> float:
        """A polled sensor takes one reading for each property that is used."""
        return _READING_S * len(self._polled(places)) if self.is_polled else super().bus_s(places)

    @property
    def bus_read_s(self) -> float:
        """The time in the user's `read` counts as the bus's, whether or not the file uses I2C."""
        return 0 if self.is_polled else _READ_S

    def could_supply(self, wanted: Input) -> bool:
        """Whether the sensor has a separate channel for each one that is wanted."""
        places = {self._place(channel) for channel in renumbered(wanted.channels)}
        return None not in places and len(places) == len(wanted.channels)

    def source_of(self, channel: Channel, pins: Pins) -> tuple[int, float]:
        """The channel's index in a frame, and a raw step in its unit. Raises MismatchError."""
        place = self._place(channel) or 0
        _, step, unit = self.file.channels[place]
        factor = units.factor(unit, channel.unit)
        if not factor or (units.is_known(unit) and not channel.unit):
            raise mismatch(
                f"The model has {channel.name} in {channel.unit or 'no stated unit'}, and "
                f"{self.file.name} gives it in {unit}",
                f"head that column `{channel.name} ({unit})` if that is its unit, and train again",
            )
        return place, step * factor

    def for_driver(self, pins: Pins, rate_hz: int, places: list[int]) -> dict[str, Any]:
        """The driver's settings. They hold the file's text, so `record` need not install it."""
        assert isinstance(pins, OwnPins)
        return {
            "module": "polled" if self.is_polled else "own",
            "file": self.file.name,
            "source": self.file.source,
            "settings": pins.settings,
            "width": len(self.file.channels),
            "capacity": _gap_frames(rate_hz) if self.is_polled else self.buffer_frames,
            **({"poll": self._polled(places)} if self.is_polled else {}),
            **{key: getattr(pins, key) for key in self.bus.model_fields},
        }

    def _polled(self, places: list[int]) -> tuple[tuple[str, int, float], ...]:
        """For each property in use: its name, its first index in a frame, and steps per unit."""
        found = []
        for number in sorted({place // 3 for place in places}):
            name = self.file.poll[number]
            _, step, unit = PROPERTIES[name][0]
            found.append((name, 3 * number, 1 / units.base(unit)[1] / step))
        return tuple(found)

    def _place(self, channel: Channel) -> int | None:
        """The channel's index in a frame, by its name or a common one, such as `accX` for `x`."""
        names = [one.name.casefold() for one in self.file.channels]
        axis = place_of(channel)
        for name in (channel.name.casefold(), None if axis is None else _MOTION[axis]):
            if name in names:
                return names.index(name)
        return None


def description_of(name: str, pins: OwnPins) -> OwnDescription:
    """The sensor of that name and table in a board file."""
    file, is_polled = pins.file, bool(pins.file.poll)
    frames = _gap_frames(max(file.rates_hz)) if is_polled else file.buffer_frames
    # There are two buffers of 16-bit values: the sensor's raw readings, and the model's counts.
    buffer_bytes = 2 * 2 * frames * len(file.channels)
    library_bytes = _LIBRARY_BYTES if is_polled else 0
    return OwnDescription(
        name=name,
        label=name,
        bus=I2cPins if file.uses_i2c else Bus,
        file=file,
        unit=file.channels[0].unit,
        rates_hz=tuple(sorted(file.rates_hz)),
        usual_hz=file.rates_hz[0],
        is_polled=is_polled,
        own_clock=not is_polled,
        needs_clocks=is_polled or not file.uses_i2c,  # Only an I2C chip is known to have a FIFO.
        rate_tolerance=0.03 if is_polled else 0.12,
        buffer_frames=frames,
        ram_bytes=_ADAPTER_BYTES + library_bytes + buffer_bytes + 2 * len(file.source),
        bus_frame_bytes=_BUS_VALUE_BYTES * len(file.channels),
    )


def _gap_frames(rate_hz: int) -> int:
    return math.ceil(_LONGEST_POLLING_GAP_S * rate_hz)
