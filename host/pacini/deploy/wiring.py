"""Matching a model's channels, units and rates to a board's sensors."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..errors import PaciniError
from ..model import Model, units
from ..model.frontend import Channel
from ..recordings.clips import RATE_TOLERANCE, Input
from .boards import Board
from .mismatch import mismatch
from .sensors import SENSORS
from .sensors.accelerometer import renumbered
from .sensors.description import Description
from .sensors.spi import USUAL_PINS, SpiPins

_MOST_GAIN = 1 << 14  # A 16-bit sample times a gain must stay within the kernels' 30 bits.
# Recordings within this share of a sensor's rate are resampled to that rate, even if it is higher.
_NEAR_RATE = 0.12


class Wiring(dict[str, Any]):
    """The table from which the firmware's Source is built, with the description of its `sensor`.

    It has the sensor's name as "driver", "rate_hz", and the keys of its table in the board file.
    Its "channels" has three numbers for each channel: an index in the frame, a gain and a shift.
    """

    sensor: Description
    places: list[int]  # These are the indices of the model's channels in the sensor's frame.
    ranges: dict[str, str]  # These are for messages, as in {"range_g": "8 g"}.


def sensor_names(text: str | None, board: Board) -> list[str] | None:
    """The board's sensors that --sensor names. None leaves the choice to Pacini."""
    if text is None or text.strip().lower() == "none":
        return None if text is None else []
    firsts = {board.described(name).kind: name for name in reversed(board.sensors)}
    names = {firsts.get(word, word) for word in words_of(text)}
    if not board.sensors:
        raise PaciniError(f"The {board.title} has no sensors. Leave --sensor out.")
    if any(name in SENSORS and SENSORS[name].bus is SpiPins for name in names - {*board.sensors}):
        raise PaciniError(f"--sensor {text} needs MicroPython, and its pins, as in {USUAL_PINS}.")
    for name in names:
        if f"{name}_spi" in set(board.named) - names and name not in board.named:
            raise PaciniError(
                f"--sensor {name} is on I2C, but the board has pins for SPI. "
                f"Give --sensor {name}_spi, or a --board without those pins."
            )
    # There are fewer kinds than names if a name is unknown, or if two sensors are of one kind.
    if len({board.described(name).kind for name in names & board.sensors.keys()}) < len(names):
        kinds = [sensor.kind for sensor in SENSORS.values()]
        rivals = sorted({kind for kind in kinds if kinds.count(kind) > 1})
        raise PaciniError(
            f"--sensor {text} does not suit the {board.title}. Choose from "
            f"{', '.join([*board.sensors, 'none'])}, with one {' and one '.join(rivals)} at most."
        )
    return [name for name in board.sensors if name in names]


def leaves_chip_open(text: str | None) -> bool:
    """Whether --sensor leaves it to Pacini to find which accelerometer is there."""
    return text is None or "accelerometer" in words_of(text)


def words_of(text: str) -> list[str]:
    """The names in --sensor."""
    return [word.strip().lower() for word in text.split(",")]


def native_input(
    name: str, rate_hz: float | None, hop_s: float, board: Board | None = None
) -> Input:
    """What a sensor gives in its own unit, at `rate_hz` (from --rate) or at its usual rate.

    With no `board` to say how it is set up, one count is one whole unit.
    """
    sensor = board.described(name) if board else SENSORS[name]
    channels = sensor.scaled_channels(board.sensors[name]) if board else sensor.channels
    if not rate_hz or len(sensor.rates_hz) == 1:  # A sensor with only one rate ignores --rate.
        rate_hz = sensor.usual_hz
    if rate_hz not in sensor.rates_hz:
        rates = ", ".join(map(str, sensor.rates_hz))
        remedy = f"Give --rate from {rates}{_by_spi(rate_hz, sensor)}"
        raise PaciniError(f"The {name} has no rate of {rate_hz:g} Hz. {remedy}.")
    return Input(channels, rate_hz, round(hop_s * rate_hz))


def with_only(inputs: list[Input], names: Sequence[str]) -> list[Input]:
    """The inputs, cut to the channels that --columns names. An input with none stays whole."""
    wanted = set(map(str.casefold, names))
    known = [channel.name for one in inputs for channel in one.channels]
    if unknown := wanted - set(map(str.casefold, known)):
        raise PaciniError(f"There is no channel {min(unknown)!r}. Choose from {', '.join(known)}.")
    cut = []
    for one in inputs:
        kept = tuple(channel for channel in one.channels if channel.name.casefold() in wanted)
        cut.append(replace(one, channels=kept or one.channels))
    return cut


def wire(inputs: Sequence[Input], board: Board, chosen: list[str] | None) -> list[Wiring]:
    """A wiring for each input, from the `chosen` sensors or any. Raises MismatchError."""
    if chosen == [] or (chosen is None and not board.sensors):
        return []
    wirings = [_wire(wanted, sensor_for(wanted, board, chosen), board) for wanted in inputs]
    if len({wiring.sensor.kind for wiring in wirings}) < len(wirings):
        raise mismatch("The model needs two sensors of one kind")
    return wirings


def describe(wirings: Sequence[Wiring]) -> str:
    """Which sensors were chosen, as a sentence for the user."""
    if not wirings:
        return "It reads no sensor: your own program feeds it samples."
    parts = (f"the {one.sensor.title(one.places)} at {one['rate_hz']} Hz" for one in wirings)
    ranges = " and ".join(text for one in wirings for text in one.ranges.values())
    return f"It reads {' and '.join(parts)}." + (f" Its range is {ranges}." if ranges else "")


def rate_news(wirings: Sequence[Wiring], model: Model) -> list[str]:
    """Warn where a sensor's nominal rate is far from the model's, with no board to measure it."""
    return [
        f"The model is for {stream.rate_hz:g} Hz, and the {one.sensor.label}'s nominal rate is "
        f"{one['rate_hz']} Hz. Unless yours runs that far off, train with --sensor {one['driver']}."
        for one, stream in zip(wirings, model.frontend.streams, strict=False)
        if abs(stream.rate_hz / one["rate_hz"] - 1) > RATE_TOLERANCE
        and model.meant_for != one["driver"]
    ]


def sensor_for(wanted: Input, board: Board, chosen: list[str] | None = None) -> Description:
    """The first of the `chosen` sensors, or of the board's, that could supply an input."""
    offered = chosen or list(board.sensors)
    names = ", ".join(channel.name for channel in wanted.channels)
    need = f"The model needs {names} at {wanted.rate_hz:g} Hz"
    sensor = next((one for one in map(board.described, offered) if one.could_supply(wanted)), None)
    if not sensor:
        if not chosen and _needs_spi(wanted):
            remedy = f"train with --sensor lsm6ds_spi, and wire that as in {USUAL_PINS}"
            raise mismatch(f"{need}, which the {board.title}'s sensors cannot supply", remedy)
        listed = " and ".join(", ".join(offered).rsplit(", ", 1))
        raise mismatch(
            f"{need}, which the {board.title}'s {listed} cannot supply",
            "use a chip with a gyroscope or train with --columns x,y,z"
            if any(units.names_rotation(channel.name) for channel in wanted.channels)
            else "train with --columns for an accelerometer's axes or for one channel of sound",
        )
    first = wanted.channels[0]
    # Only a sound file's fractions are known to be of a microphone's full scale.
    is_counts = first.unit or not first.scale_bits or first.name.startswith("sound")
    if not chosen and sensor.kind == "microphone" and not (first.measures == "sound" and is_counts):
        cause = f"{need}, which is too fast for an accelerometer and not known to be sound"
        raise mismatch(cause, f"give --sensor {sensor.name} if it is sound in 16-bit counts")
    return sensor


def rate_for(
    wanted: Input, board: Board, chosen: list[str] | None = None, recorder: str = ""
) -> float:
    """The rate at which to train for this board. `recorder` names the sensor that recorded.

    Recordings by the board's own sensor keep their rate, since `record` measured it.
    """
    sensor = sensor_for(wanted, board, chosen)
    rates = sensor.rates_hz
    nearest = min(rates, key=lambda rate: abs(math.log(rate / wanted.rate_hz)))
    off = abs(wanted.rate_hz / nearest - 1)
    if off > max(sensor.rate_tolerance, _NEAR_RATE):
        return max((rate for rate in rates if rate < wanted.rate_hz), default=min(rates))
    seems_own = wanted.channels[0].unit == sensor.unit and (not chosen or wanted.rate_hz % 1 > 0)
    is_own = recorder == sensor.name if recorder else seems_own
    keeps_its_rate = is_own and sensor.own_clock and off <= sensor.rate_tolerance
    return wanted.rate_hz if keeps_its_rate else nearest


def _wire(wanted: Input, sensor: Description, board: Board) -> Wiring:
    pins = board.sensors[sensor.name]
    rate_hz = min(sensor.rates_hz, key=lambda rate: abs(rate - wanted.rate_hz))
    if abs(wanted.rate_hz / rate_hz - 1) > sensor.rate_tolerance:
        raise mismatch(
            f"The model is for {wanted.rate_hz:g} Hz, and the nearest rate of the {sensor.name} is "
            f"{rate_hz} Hz",
            f"train again with --model-rate {rate_hz}{_by_spi(wanted.rate_hz, sensor)}",
        )
    plan: list[int] = []
    for channel in renumbered(wanted.channels):
        place, units_a_digit = sensor.source_of(channel, pins)
        plan += (place, *_gain(units_a_digit, channel))
    table = sensor.for_driver(pins, rate_hz, places := plan[::3])
    wiring = Wiring(driver=sensor.name, rate_hz=rate_hz, **table, channels=tuple(plan))
    wiring.sensor, wiring.places, wiring.ranges = sensor, places, sensor.ranges_set(pins, places)
    return wiring


def _needs_spi(wanted: Input) -> bool:
    able = [one for one in SENSORS.values() if one.could_supply(wanted)]
    return bool(able) and all(one.bus is SpiPins for one in able)


def _by_spi(rate_hz: float, tried: Description) -> str:
    """A further remedy, if a chip on SPI has a rate that is too high for the `tried` sensor."""
    on_spi = (one for one in SENSORS.values() if one.bus is SpiPins)
    able = (
        one.name
        for one in on_spi
        for rate in one.rates_hz
        if abs(rate_hz / rate - 1) < RATE_TOLERANCE
    )
    name = next(able, None) if rate_hz > max(tried.rates_hz) else None
    return f", or wire the {name} as in {USUAL_PINS}" if name else ""


def _gain(units_a_digit: float, channel: Channel) -> tuple[int, int]:
    """The multiplier and right shift that turn a raw reading into the model's counts."""
    counts = units_a_digit * 2.0**channel.scale_bits
    shift = math.floor(math.log2(_MOST_GAIN / counts))
    if not 0 <= shift <= 24:
        raise mismatch(
            f"One step of the sensor would be {counts:.3g} of the model's counts of {channel.name}",
            "check the recordings' unit",
        )
    return round(counts * 2**shift), shift
