"""What all accelerometers share, with a gyroscope or without."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from pydantic import Field, create_model

from ...model import units
from ...model.frontend import Channel
from ..mismatch import mismatch
from ..pins import Bus, Pin, Pins
from .description import Description

if TYPE_CHECKING:
    from ...recordings.clips import Input

_TOO_FAST_HZ = 4000  # Recordings at this rate or more are taken not to be of motion.
_WAKE_MG = 32  # Unless the user says otherwise, a movement of this size wakes a sleeping board.
RANGE_UNITS = {"range_g": "g", "range_dps": "deg/s"}  # These are in the order of a frame's values.


class _Part(NamedTuple):
    """Three axes of one quantity."""

    prefix: str  # A channel's name is this and its axis, as in `gx`.
    unit: str
    title: str
    pattern: re.Pattern[str]  # This matches the names that recordings give to these channels.


_ACCELERATION = _Part(
    "",
    "mg",
    "acceleration",
    re.compile(r"(?:linear)?(?:a|ac+|accel\w*?|gf)?([xyz])(?:acc\w*|axis)?|column([123])"),
)
_ROTATION = _Part("g", "deg/s", "rotation", units.ROTATION_NAME)


class AccelerometerPins(Pins):
    """What a chip's table holds besides its bus. Its description adds the ranges that it has."""

    range_g: int
    interrupt: Pin | None = None  # The chip's first interrupt output is wired to this pin.
    wake_mg: int | None = Field(default=None, ge=1, le=1000)  # Every range reaches 1000 mg.


@dataclass(frozen=True, kw_only=True)
class AccelerometerDescription(Description):
    """A chip with the channels x, y and z; and, with a gyroscope, gx, gy and gz."""

    kind = "accelerometer"
    blank_hop_s = 0.5
    blank_channels = 3  # The gyroscope stays off, since it draws many times the current.

    addresses: tuple[int, ...] = ()  # `flash` and `check` look for the chip at these I2C addresses.
    identity_register: int = 0
    identities: Mapping[int, str] = field(default_factory=dict)  # Each value names a chip.
    # These give one step of a raw reading at each `range_g`, and at each gyroscope `range_dps`.
    milli_g: Mapping[int, float]
    deg_s: Mapping[int, float] = field(default_factory=dict)
    usual_range_g: int = 4
    usual_range_dps: int = 1000
    # At each `range_g`, the threshold of the chip's interrupt is set in steps of this size.
    wake_step_mg: Mapping[int, float] = field(default_factory=dict)
    noise_ug: float = 0  # This and the gyroscope's figure are noise densities, per √Hz.
    gyro_noise_mdps: float = 0
    gyro_ma: float | None = None  # The whole chip draws this while its gyroscope is on.
    unit: str = "mg"
    own_clock: bool = True
    needs_clocks: bool = False

    @cached_property
    def pins(self) -> type[Bus]:
        usual = {"range_g": self.usual_range_g, "range_dps": self.usual_range_dps}
        ranges: dict[str, Any] = {k: (Literal[each], usual[k]) for k, each in self.ranges.items()}
        table: Any = create_model("ChipPins", __base__=(AccelerometerPins, self.bus), **ranges)
        table.pin_keys = (*self.bus.pin_keys, "interrupt")
        table.input_keys = (*self.bus.input_keys, "interrupt")
        return cast(type[Bus], table)

    def title(self, places: Sequence[int]) -> str:
        parts = (("accelerometer", "gyroscope")[place // 3] for place in sorted(places))
        return f"{self.label} {' and '.join(dict.fromkeys(parts))}"

    @property
    def can_wake(self) -> bool:
        """Waking needs `wake_step_mg`, and a second driver: pacini_fw/sensors/NAME_waking.py."""
        return bool(self.wake_step_mg and find_spec(f"pacini_fw.sensors.{self.name}_waking"))

    @property
    def channels(self) -> tuple[Channel, ...]:
        axes = product(self._parts, "xyz")
        return tuple(Channel(name=part.prefix + axis, unit=part.unit) for part, axis in axes)

    def scaled_channels(self, pins: Pins) -> tuple[Channel, ...]:
        found = []
        for channel in self.channels:
            digit, reach = self._scale(channel.unit, pins)
            bits = 0 if digit % 1 == 0 else math.floor(math.log2(32767 / reach))
            found.append(channel.model_copy(update={"scale_bits": bits}))
        return tuple(found)

    def could_supply(self, wanted: "Input") -> bool:
        places = [place_of(channel) for channel in renumbered(wanted.channels)]
        has_all = all(place is not None and place < len(self.channels) for place in places)
        # A chip that is made for bearings also suits the faster recordings of their test rigs.
        is_for_bearings = 2 * max(self.rates_hz) > _TOO_FAST_HZ and wanted.channels[0].unit
        suits_rate = wanted.rate_hz < _TOO_FAST_HZ or bool(is_for_bearings)
        return has_all and len(set(places)) == len(places) and suits_rate

    def source_of(self, channel: Channel, pins: Pins) -> tuple[int, float]:
        place = place_of(channel) or 0
        part = self._parts[place // 3]
        factor = channel.unit and units.factor(part.unit, channel.unit)
        if not factor:
            raise mismatch(
                f"The model has {channel.name} in {channel.unit or 'no stated unit'}, and the "
                f"{self.label} measures {part.title}",
                "train again with --unit g, mg or m/s2; with a gyroscope, as in --unit g,deg/s",
            )
        return place, self._scale(part.unit, pins)[0] * factor

    @property
    def ranges(self) -> dict[str, tuple[int, ...]]:
        steps = zip(RANGE_UNITS, (self.milli_g, self.deg_s), strict=True)
        return {key: tuple(sorted(by_range)) for key, by_range in steps if by_range}

    def ranges_set(self, pins: Pins, places: Sequence[int]) -> dict[str, str]:
        used = {list(RANGE_UNITS)[place // 3] for place in places} & pins.model_fields_set
        return {
            key: f"{getattr(pins, key)} {RANGE_UNITS[key]}" for key in self.ranges if key in used
        }

    def noise(self, pins: Pins, rate_hz: float) -> dict[str, float]:
        densities = {"mg": self.noise_ug / 1000, "deg/s": self.gyro_noise_mdps / 1000}
        found = {}
        for part in self._parts:
            rounding = self._scale(part.unit, pins)[0] ** 2 / 12
            found[part.unit] = math.sqrt(densities[part.unit] ** 2 * rate_hz / 2 + rounding)
        return found

    def for_driver(self, pins: Pins, rate_hz: int, places: list[int]) -> dict[str, Any]:
        assert isinstance(pins, AccelerometerPins)
        return dict(pins) | {"wake_mg": pins.wake_mg or _WAKE_MG}

    def bus_s(self, places: list[int]) -> float:
        return super().bus_s(places) * len({place // 3 for place in places})

    def current_ma(self, rate_hz: int, places: Sequence[int]) -> float | None:
        is_turning = any(place >= 3 for place in places)
        return self.gyro_ma if is_turning else super().current_ma(rate_hz, places)

    @property
    def _parts(self) -> tuple[_Part, ...]:
        return (_ACCELERATION, _ROTATION) if self.deg_s else (_ACCELERATION,)

    def _scale(self, unit: str, pins: Pins) -> tuple[float, float]:
        """One step of a raw reading, and the largest reading, which may exceed the range."""
        table = dict(pins)
        if unit == _ROTATION.unit:
            return self.deg_s[table["range_dps"]], 32768 * self.deg_s[table["range_dps"]]
        return self.milli_g[table["range_g"]], 1020 * table["range_g"]


def renumbered(channels: Sequence[Channel]) -> list[Channel]:
    """The channels, where three with no names are x, y and z, whatever columns came before them."""
    numbers = [int(c.name[6:]) for c in channels if re.fullmatch(r"column\d+", c.name)]
    if not len(numbers) == len(channels) == 3:
        return list(channels)
    names = (f"column{sorted(numbers).index(number) + 1}" for number in numbers)
    return [c.model_copy(update={"name": name}) for c, name in zip(channels, names, strict=True)]


def place_of(channel: Channel) -> int | None:
    """A channel's index in a frame: 0 to 2 for acceleration, 3 to 5 for rotation, or None."""
    name = re.sub(r"[\W_]", "", channel.name.casefold())
    is_turning = channel.measures == "rotation"
    for first, part in ((0, _ACCELERATION), (3, _ROTATION)):
        # Some loggers call a gyroscope's axes plain `x`, `y` and `z`.
        if found := part.pattern.fullmatch(name):
            axis = "xyz123".index(found[1] or found[2]) % 3
            return axis + (3 if is_turning else first)
    return None
