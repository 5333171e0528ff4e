"""How a board on a battery may sleep, and still miss nothing."""

import math
from copy import copy
from dataclasses import replace
from typing import NamedTuple, TypedDict

from pacini_fw.kernels.wide_sums import OCTAVE
from pacini_fw.ui.battery_limits import FEWEST_WINDOWS, OLDEST_RP2, SETTLING_HOPS

from ..compiler.source import Setup
from ..compiler.target import Target
from ..errors import PaciniError
from ..model import Model, units
from .boards import Board
from .pins import Pin
from .sensors.accelerometer import AccelerometerDescription
from .wiring import Wiring

POLLING_S = 0.1  # of the pins, on a board that they cannot wake
_MG = units.base("mg")[1]
_STARTING_S = {"accelerometer": 0.1}  # any other sensor may take as long as a microphone
_SLOWEST_START_S = 0.6
# The faintest class of events peaks at 7.7 times the least that opens the gate. Spread over three
# axes that is 4.5 times, and one event may be half as strong as the next.
_PEAK_OVER_GATE = 2.2
_LEAD_HOPS = 2  # before a movement, from which the gate takes its floor


class Settings(TypedDict):
    """What the firmware's Battery is built from."""

    look_ms: int  # from one of an alarm's looks to the next; zero for one that never looks away
    interrupt: Pin | None  # of the sensor, if the board may sleep until that rises
    needs_clocks: bool  # whether the sensor stops when the board's clocks do
    moving: tuple[str, ...]  # the classes during which it must not await the interrupt
    is_trusted: bool  # whether the user chose `wake_mg`, and so what may be missed


class OnBattery(NamedTuple):
    """A setup that sleeps, and what to tell the user of it."""

    setup: Setup
    news: list[str]


def on_battery(
    model: Model, board: Board, setup: Setup, look_s: float | None, target: Target | None
) -> OnBattery:
    """`setup`, sleeping as much as is safe. Raises PaciniError where it could not sleep."""
    if not setup.sensors:
        option = "--look-every" if look_s else "--battery"
        raise PaciniError(f"{option} needs a sensor that Pacini reads. Leave it out, or name one.")
    if look_s:
        _check_looks(model, setup, look_s)
    clocked = [one.sensor for one in setup.sensors if one.sensor.needs_clocks]
    if clocked and not look_s:
        raise PaciniError(
            f"The {clocked[0].label} {clocked[0].kind} stops when the board's clocks do, so "
            "--battery would save nothing. Leave it out; or, for an alarm, give --look-every."
        )
    if target:
        _check_port(target)
    first, news = setup.sensors[0], []
    pin, is_trusted = first.get("interrupt"), _is_trusted(first, board)
    if pin is not None and (reason := _why_not_to_doze(model, board, setup, is_trusted)):
        pin, news = None, [f"The sensor's interrupt is not used: {reason}."]
    settings = Settings(
        look_ms=round(1000 * (look_s or 0)),
        interrupt=pin,
        needs_clocks=bool(clocked),
        moving=() if pin is None else tuple(_by_shaking(model))[1:],
        is_trusted=is_trusted,
    )
    if pin is not None:
        first = copy(first)
        first["module"] = f"{first.sensor.name}_waking"
    return OnBattery(
        replace(setup, sensors=[first, *setup.sensors[1:]], battery=dict(settings)), news
    )


def look_length_s(model: Model, setup: Setup) -> float:
    """How long an alarm needs to find its machine as it was."""
    starting_s = max(_STARTING_S.get(one.sensor.kind, _SLOWEST_START_S) for one in setup.sensors)
    return (
        starting_s
        + model.frontend.window_s
        + (SETTLING_HOPS + FEWEST_WINDOWS - 1) * model.frontend.hop_s
    )


def threshold_mg(wiring: Wiring) -> float:
    """What raises a chip's interrupt: `wake_mg`, rounded up to its step."""
    assert isinstance(wiring.sensor, AccelerometerDescription)
    step = wiring.sensor.wake_step_mg[wiring["range_g"]]
    steps: int = math.ceil(wiring["wake_mg"] / step)
    return step * steps


def _is_trusted(wiring: Wiring, board: Board) -> bool:
    return getattr(board.sensors[wiring.sensor.name], "wake_mg", None) is not None


def _check_looks(model: Model, setup: Setup, look_s: float) -> None:
    if not model.can_watch:
        raise PaciniError(
            "--look-every needs a model trained with --alarm, or a blank board: any other would "
            "miss what happens between looks. Give --battery instead."
        )
    if look_s < (least_s := math.ceil(2 * look_length_s(model, setup))):
        raise PaciniError(f"--look-every must be at least {least_s} s, twice the length of a look.")


def _check_port(target: Target) -> None:
    if target.runtime == "circuitpython":
        return
    if target.platform == "rp2" and (target.version or ()) < OLDEST_RP2:
        found = ".".join(map(str, target.version or ()))
        raise PaciniError(
            f"--battery needs MicroPython 1.26 or later, and the board has {found}, where light "
            "sleep stops USB or ends early. Install a later one."
        )


def _why_not_to_doze(model: Model, board: Board, setup: Setup, is_trusted: bool) -> str | None:
    wiring = setup.sensors[0]
    if not wiring.sensor.can_wake:
        return f"Pacini cannot have the {wiring.sensor.label} raise it"
    if model.alarm:
        return "to an alarm, a machine that stands still may be the fault"
    if setup.sensors[1:]:
        return "it would not tell of a sound"
    if model.frontend.gate:
        kept_s = wiring.sensor.buffer_frames / wiring["rate_hz"]
        needed_s = _LEAD_HOPS * model.frontend.hop_s + POLLING_S * board.polls_pins
        if kept_s < needed_s:
            return (
                f"its buffer keeps {1000 * kept_s:.0f} ms, and the start of an event needs "
                f"{1000 * needed_s:.0f}. Train with a lower --model-rate"
            )
    if is_trusted or not (doubt := _what_it_may_miss(model, wiring)):
        return None
    return f"{doubt}. To sleep all the same, give wake_mg in --pins or a board file"


def _what_it_may_miss(model: Model, wiring: Wiring) -> str | None:
    if max(wiring.places) >= 3:
        return "it does not tell of a turn, which the model reads"
    limit_mg = threshold_mg(wiring)
    if gate := model.frontend.gate:
        faintest_mg = _PEAK_OVER_GATE * 2 ** (gate.least / OCTAVE / 2) / _MG
        return (
            f"faint events may stay under its {limit_mg:g} mg" if faintest_mg < limit_mg else None
        )
    if not model.labels:
        return f"a taught state may stay under its {limit_mg:g} mg"
    shaking = _by_shaking(model)
    if shaking.keys() != set(model.labels):
        return "the model does not say how much each class shakes, until it is trained again"
    # A sine's peak is 1.4 times its RMS, which leaves room for a weaker run of the same class.
    still = [label for label, rms in shaking.items() if rms < limit_mg * _MG]
    if still[1:]:
        return f"{still[0]} and {still[1]} may both stay under its {limit_mg:g} mg"
    return None


def _by_shaking(model: Model) -> dict[str, float]:
    """A model of states' classes, the stillest first."""
    shaking = model.origin.shaking if model.origin and not model.frontend.gate else {}
    return dict(sorted(shaking.items(), key=lambda item: item[1]))
