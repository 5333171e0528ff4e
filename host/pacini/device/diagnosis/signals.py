"""Examining a second of samples from a still sensor: its rate, noise, gravity, bias or sound."""

import base64
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...compiler.bundle import PACKAGE
from ...deploy import wiring
from ...deploy.boards import Board
from ...deploy.pins import Pins
from ...deploy.sensors.description import Description
from ...model import units
from ...model.frontend import Channel
from ..repl import Repl
from .findings import Finding, fault, note, ok

# These limits are not fitted to data. A tighter one finds more faults, and blames more good chips.
_GRAVITY_TOLERANCE = 0.3  # This is in g. A good chip's offset may reach a quarter of a g.
_MOST_BIAS_DEG_S = 20
_NOISE_MARGIN = 10  # Noise may be this many times the datasheet's, since a desk trembles too.
_LIVELY_STEPS = 3  # If one axis varies by this many steps, an axis that never changes is stuck.
_OFF_CENTRE = 0.5  # An analogue microphone may rest this far from mid-supply; 1 is the limit.
_ADC_NOISE = 32  # An analogue microphone is silent below this level, which is two ADC steps.
_MOST_CLIPPED = 0.05  # At most this share of a microphone's samples may be at full scale.

_FULL_SCALE = 32768  # Sound is in 16-bit counts.
_STILL = "Lay the board still, away from fans and motors, and check again."


class Heard(NamedTuple):
    """About a second of one sensor's samples."""

    channels: tuple[Channel, ...]
    set_hz: int
    status: dict[str, Any]  # The firmware's `Source.status` gives this.
    frames: np.ndarray  # The values are in the channels' units.


def examine_signal(repl: Repl, board: Board, name: str) -> Iterator[Finding]:
    """Run all channels of the named sensor at its usual rate. The board needs the firmware."""
    wanted = wiring.native_input(name, None, 1, board)
    (wired,) = wiring.wire([wanted], board, [name])
    repl.run(f"from {PACKAGE}.service import listen")
    status, data = repl.value(f"listen({wired!a})")
    counts = np.frombuffer(base64.b64decode(data), "<i2").reshape(-1, len(wanted.channels))
    frames = counts / [2.0**channel.scale_bits for channel in wanted.channels]
    heard = Heard(wanted.channels, wired["rate_hz"], status, frames)
    yield from judge_signal(wired.sensor, board.sensors[name], heard)


def judge_signal(sensor: Description, pins: Pins, heard: Heard) -> Iterator[Finding]:
    """Judge the rate, and then a microphone's sound or any other sensor's mean and noise."""
    if heard.status["problem"] or not len(heard.frames):
        yield _dead(pins, heard.status["problem"] or "no samples came")
        return
    yield from _judge_rate(sensor, heard)
    if sensor.kind == "microphone":
        yield _judge_sound(sensor, pins, heard)
        return
    for unit in dict.fromkeys(channel.unit for channel in heard.channels):
        channels = tuple(channel for channel in heard.channels if channel.unit == unit)
        frames = heard.frames[:, [channel.unit == unit for channel in heard.channels]]
        part = heard._replace(channels=channels, frames=frames)
        yield _judge_mean(part)
        yield from _judge_noise(sensor, pins, part)


def _dead(pins: Pins, problem: str) -> Finding:
    if "data line" in problem:
        remedy = f"Check its supply and {_pins(pins)}, and tie L/R to ground."
    elif "output is stuck" in problem:
        remedy = _analogue_wires(pins)
    elif "MicroPython 1." in problem:
        remedy = "Install a later MicroPython."
    else:
        where = f" ({_pins(pins)})" if pins.taken() else ""
        remedy = f"Check its supply and wiring{where}, and any line of your driver that is named."
    return fault(f"It is not working: {problem.rstrip('.')}.", remedy)


def _judge_rate(sensor: Description, heard: Heard) -> Iterator[Finding]:
    rate_hz, lost, late = heard.status["rate_hz"], heard.status["lost"], heard.status.get("late")
    error = rate_hz / heard.set_hz - 1
    text = f"Rate {rate_hz:.4g} Hz, set to {heard.set_hz} Hz ({error:+.1%})."
    if abs(error) > sensor.rate_tolerance:
        yield fault(
            f"{text} It should be within {sensor.rate_tolerance:.0%}.",
            "Check that its supply is 3.3 V. If it is, the chip is faulty or a copy: try another.",
        )
    else:
        yield ok(text)
    if lost:
        yield fault(
            f"{lost} samples were lost, with no model running.",
            "Stop any timers or threads that boot.py starts. For I2C, use pins that one of the "
            "board's controllers reaches: other pins are slower.",
        )
    if late:
        yield note(f"{late} samples were read late.", "Poll it at a lower rate.")


def _judge_mean(heard: Heard) -> Finding:
    unit, means = heard.channels[0].unit, heard.frames.mean(axis=0)
    each = _each(heard, means)
    if len(heard.channels) == 3 and (to_g := unit and units.factor(unit, "g")):
        gravity = float(np.linalg.norm(means)) * to_g
        text = f"Gravity {gravity:.2f} g: {each}."
        if abs(gravity - 1) > _GRAVITY_TOLERANCE:
            scale = "Half or twice 1 g means a chip or driver with another scale."
            remedy = f"{_STILL} {scale} Otherwise the chip is damaged."
            return fault(f"{text} It should be near 1 g.", remedy)
    elif to_deg_s := unit and units.factor(unit, "deg/s"):
        text = f"Gyroscope bias: {each}."
        if np.abs(means).max() * to_deg_s > _MOST_BIAS_DEG_S:
            remedy = f"{_STILL} If it remains, replace the sensor, or use only --columns x,y,z."
            return fault(f"{text} It should be within {_MOST_BIAS_DEG_S} deg/s.", remedy)
    else:
        text = f"Mean: {each}."
    return ok(text)


def _judge_noise(sensor: Description, pins: Pins, heard: Heard) -> Iterator[Finding]:
    first, frames = heard.channels[0], heard.frames
    noise, digit = frames.std(axis=0), sensor.source_of(first, pins)[1]
    expected = sensor.noise(pins, heard.set_hz).get(first.unit)
    text = f"Noise: {_each(heard, noise)} RMS"
    text += f"; about {expected:.2g} is usual." if expected else "."
    if expected and noise.max() > _NOISE_MARGIN * expected:
        yield fault(text, f"{_STILL} If it remains, give the sensor a cleaner supply.")
    else:
        yield ok(text)

    # A coarse sensor at rest may rightly give one value for ever. So a constant axis counts as
    # stuck only if another axis moves, or if the chip's own noise should exceed its step.
    steps = np.concatenate([np.diff(np.unique(axis)) for axis in frames.T])
    is_shaken = len(steps) > 0 and noise.max() >= _LIVELY_STEPS * steps.min()
    if is_shaken or (expected or 0) >= digit:
        for channel, values in zip(heard.channels, frames.T, strict=True):
            if not np.ptp(values):
                yield fault(
                    f"{channel.name} is stuck at {values[0]:.4g} {channel.unit}.",
                    "Unplug the board for a moment. If it remains, replace the sensor.",
                )


def _judge_sound(sensor: Description, pins: Pins, heard: Heard) -> Finding:
    sound = heard.frames[:, 0]
    level, offset = float(sound.std()), float(sound.mean()) / _FULL_SCALE
    text = f"Level {level:.0f} counts RMS"
    if sensor.unit == "adc":
        text += f", resting at {(offset + 1) / 2:.0%} of the supply"
        wires = _analogue_wires(pins)
        if abs(offset) > _OFF_CENTRE:
            return fault(f"{text}: it should rest near half.", wires)
        if level < _ADC_NOISE:
            return fault(f"{text}: it is silent.", f"Turn up its gain, and hum. {wires}")
    elif not level:
        return fault(f"{text}: it is silent.", f"Check {_pins(pins)}, and tie L/R to ground.")
    if np.mean(np.abs(sound) > 0.99 * _FULL_SCALE) > _MOST_CLIPPED:
        return fault(
            f"{text}: it clips.",
            f"Check again in a quiet room. If it remains, lower any gain and check {_pins(pins)}.",
        )
    return ok(f"{text}.")


def _each(heard: Heard, values: np.ndarray) -> str:
    """Each channel's name and value, rounded so that the largest has three significant digits."""
    largest = float(np.abs(values).max())
    places = max(0, 2 - math.floor(math.log10(largest))) if largest else 0
    names = (channel.name for channel in heard.channels)
    parts = (f"{name} {value:z.{places}f}" for name, value in zip(names, values, strict=True))
    return f"{', '.join(parts)} {heard.channels[0].unit}".rstrip()


def _analogue_wires(pins: Pins) -> str:
    return f"Check its 3.3 V and ground, and that its output goes to {_pins(pins)}."


def _pins(pins: Pins) -> str:
    return ", ".join(f"{key} {pin}" for key, pin in pins.taken())
