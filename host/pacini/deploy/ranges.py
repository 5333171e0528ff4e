"""Choosing the range of an accelerometer or gyroscope, so that it reads as the recordings did.

A range that is too narrow cuts the peaks flat. One that is too wide has coarser steps, which change
how a quiet class reads. Either can make a trained class unknown.
"""

import math
from collections.abc import Sequence

from ..model import Model, units
from ..model.origin import levels_of
from ..words import two_digits
from .boards import Board
from .pins import Pins
from .sensors.accelerometer import RANGE_UNITS, AccelerometerDescription
from .wiring import Wiring

_OVERSHOOT = 1.03  # A chip's largest reading may lie this far past its nominal range.
_HEADROOM = 1.25  # A class may be this much stronger in use than it was in its recordings.
# Earlier releases scaled samples to peak between these counts, so their scale shows the peak.
_RELEASED_PEAK_COUNTS = 2048, 4096


class _Range:
    """One setting of one chip, such as the `range_g` of a LIS3DH."""

    def __init__(self, sensor: AccelerometerDescription, pins: Pins, key: str) -> None:
        self.sensor, self.pins, self.key = sensor, pins, key
        self.choices = sensor.ranges[key]
        self.default: int = sensor.pins.model_fields[key].default
        # `model.origin` gives levels in `quantity` (m/s2 or rad/s). One g or deg/s is `size` of it.
        self.quantity, self.size = units.base(RANGE_UNITS[key])

    def noise_at(self, choice: int, rate_hz: float) -> float:
        """The chip's noise at that range and rate, in the unit `quantity`."""
        pins = self.pins.model_copy(update={self.key: choice})
        return levels_of(self.sensor.noise(pins, rate_hz))[self.quantity]


def with_ranges(board: Board, model: Model) -> Board:
    """The board with a range for the model on each chip, wherever the user has stated none."""
    sensors = dict(board.sensors)
    for name, pins in board.sensors.items():
        unstated = (one for one in _ranges_of(board, name) if one.key not in pins.model_fields_set)
        sensors[name] = pins.model_copy(update={one.key: _best(one, model) for one in unstated})
    return board.model_copy(update={"sensors": sensors})


def range_news(board: Board, model: Model, wirings: Sequence[Wiring]) -> list[str]:
    """What to tell the user of any range that will clip, or that is not the chip's default."""
    return [
        text
        for wiring in wirings
        for one in _ranges_of(board, wiring.sensor.name)
        if one.key in wiring.ranges and (text := _news_of(one, model))
    ]


def _ranges_of(board: Board, name: str) -> list[_Range]:
    sensor = board.described(name)
    if not isinstance(sensor, AccelerometerDescription):
        return []
    return [_Range(sensor, board.sensors[name], key) for key in sensor.ranges]


def _best(setting: _Range, model: Model) -> int:
    """The range of the recordings if that is known, or else one that holds their peaks.

    Only the recordings' own range may be narrower than the default, which leaves room for a
    board that is turned over, a louder fault or a class that is taught later.
    """
    if recorded := _as_recorded(setting, model):
        return recorded
    peak = _peak(setting, model)
    allowed = [choice for choice in setting.choices if choice >= setting.default]
    holding = [choice for choice in allowed if peak <= choice * _OVERSHOOT] or allowed[-1:]
    origin = model.origin
    if holding[1:] and peak * _HEADROOM > holding[0] and origin and origin.peaks:
        # Headroom is worth its coarser steps only if the quietest class stands above them.
        noise = setting.noise_at(holding[1], model.frontend.streams[0].rate_hz)
        if noise < origin.quietest.get(setting.quantity, 0):
            return holding[1]
    return holding[0]


def _as_recorded(setting: _Range, model: Model) -> int | None:
    """The range at which the recordings were made, if they tell it and this chip has it."""
    if not (origin := model.origin):
        return None
    recorder = origin.recorder
    if recorder and recorder.sensor == setting.sensor.name:
        # `record` notes the chip's noise. That tells the range, if the ranges differ in their step.
        noted = recorder.noise.get(setting.quantity, 0)
        alike = {
            choice
            for choice in setting.choices
            for rate_hz in setting.sensor.rates_hz
            if math.isclose(setting.noise_at(choice, rate_hz), noted)
        }
        if len(alike) == 1:
            return alike.pop()
    if setting.quantity not in origin.clipped:
        return None
    # The recordings clipped, and the model learned that, so choose the range that clips alike.
    peak = _peak(setting, model)
    return next((c for c in setting.choices if c / _OVERSHOOT <= peak <= c * _OVERSHOOT), None)


def _peak(setting: _Range, model: Model) -> float:
    """The recordings' peak in the setting's unit, or zero if it is not known."""
    if model.origin and model.origin.peaks:
        return model.origin.peaks.get(setting.quantity, 0) / setting.size
    least, most = (level / setting.size for level in _bounds_on_peak(model, setting.quantity))
    # A model that states no peak gets the default range, unless that is sure to clip.
    return min(most, max(setting.choices)) if least > setting.default * _OVERSHOOT else 0


def _bounds_on_peak(model: Model, quantity: str) -> tuple[float, float]:
    """The least and the likely most that the peak was, for a model whose file does not state it."""
    for stream in model.frontend.streams:
        coarsest = min(stream.channels, key=lambda channel: channel.scale_bits)
        own_quantity, size = units.base(coarsest.unit)
        # The scale tells of the peak only if all channels, which share it, have one unit. Samples
        # that were whole numbers were not scaled at all.
        has_one_unit = len({channel.unit for channel in stream.channels}) == 1
        if own_quantity == quantity and has_one_unit and coarsest.scale_bits:
            least, most = (n * size / 2.0**coarsest.scale_bits for n in _RELEASED_PEAK_COUNTS)
            return least, most
    shaking = model.origin.shaking.values() if model.origin and quantity == "m/s2" else ()
    sines_peak = math.sqrt(2) * max(shaking, default=0)
    return sines_peak, 2 * sines_peak


def _news_of(setting: _Range, model: Model) -> str | None:
    key, label, unit = setting.key, setting.sensor.label, RANGE_UNITS[setting.key]
    chosen, best, peak = getattr(setting.pins, key), _best(setting, model), _peak(setting, model)
    about = "" if model.origin and model.origin.peaks else "up to about "
    peaks = f"The recordings peak at {about}{two_digits(peak)} {unit}"
    if peak > chosen * _OVERSHOOT:
        remedy = f"Leave {key} out to get {best}" if best > chosen else "It has no wider range"
        return (
            f"{peaks}, so the {label} will clip at {key} = {chosen}, and strong classes may be "
            f"unknown. {remedy}."
        )
    if chosen != best or chosen == setting.default:
        return None
    if _as_recorded(setting, model):
        return f"The recordings were made at a range of {chosen} {unit}, so the {label} has that."
    return f"{peaks}, so the {label} has a range of {chosen} {unit}."
