"""How a board on a battery may sleep, and still miss nothing."""

import math
from copy import copy
from dataclasses import replace

from pacini_fw import limits
from pacini_fw.kernels.wide_sums import OCTAVE

from ..compiler.model.source import Setup
from ..errors import PaciniError
from ..model import Model, units
from .boards import Board
from .sensors.accelerometer import AccelerometerDescription
from .wiring import Wiring

_MG = units.base("mg")[1]
# An accelerometer starts quickly. Any other sensor is given as long as an I2S microphone needs.
_ACCELEROMETER_START_S, _SLOWEST_START_S = 0.1, 0.6
# The faintest class of events peaks at 7.7 times the gate's lowest threshold, or at 4.5 times on
# each of three axes. Half of that, for a margin, is taken as a faint event's peak on one axis.
_PEAK_OVER_GATE = 2.2
_LEAD_HOPS = 2  # The gate needs this many hops from before a movement, to measure the background.


def on_battery(
    model: Model, board: Board, setup: Setup, look_s: float | None
) -> tuple[Setup, list[str]]:
    """Add the sleep settings to `setup`. Returns it and notes for the user. Raises PaciniError."""
    if not setup.sensors:
        option = "--look-every" if look_s else "--battery"
        raise PaciniError(f"{option} needs a sensor that Pacini reads. Leave it out, or name one.")
    if look_s:
        _check_looks(model, setup, look_s)
    clocked = [
        one.sensor
        for one in setup.sensors
        if one.sensor.needs_clocks or one.sensor.needs_pio(one["rate_hz"])
    ]
    if clocked and not look_s:
        raise PaciniError(
            f"The {clocked[0].label} {clocked[0].kind} stops when the board's clocks do, so "
            "--battery would save nothing. Leave it out; or, for an alarm, give --look-every."
        )
    first, news = setup.sensors[0], []
    pin = first.get("interrupt")
    is_trusted = getattr(board.sensors[first.sensor.name], "wake_mg", None) is not None
    if pin is not None and (reason := _why_not_to_doze(model, board, setup, is_trusted)):
        pin, news = None, [f"The sensor's interrupt is not used: {reason}."]
    # The firmware's Battery is built from these settings.
    settings = {
        "look_ms": round(1000 * (look_s or 0)),  # This is --look-every; zero means never pause.
        "interrupt": pin,  # If this is given, the board may sleep until the sensor raises the pin.
        "needs_clocks": bool(clocked),  # If so, the sensor would stop in light sleep.
        # During these classes, all but the stillest, the board must not wait for the interrupt.
        "moving": () if pin is None else tuple(_by_shaking(model))[1:],
        "is_trusted": is_trusted,  # If so, the user chose `wake_mg`, and accepts what it misses.
    }
    if pin is not None:
        first = copy(first)
        first["module"] = f"{first.sensor.name}_waking"
    return replace(setup, sensors=[first, *setup.sensors[1:]], battery=settings), news


def look_length_s(model: Model, setup: Setup) -> float:
    """How long an alarm must stay awake to confirm that its machine is as it was."""
    is_quick = all(one.sensor.kind == "accelerometer" for one in setup.sensors)
    starting_s = _ACCELEROMETER_START_S if is_quick else _SLOWEST_START_S
    further_hops = limits.SETTLING_HOPS + limits.FEWEST_WINDOWS_A_LOOK - 1
    return starting_s + model.frontend.window_s + further_hops * model.frontend.hop_s


def threshold_mg(wiring: Wiring) -> float:
    """The movement that raises a chip's interrupt: `wake_mg`, rounded up to the chip's step."""
    assert isinstance(wiring.sensor, AccelerometerDescription)
    step = wiring.sensor.wake_step_mg[wiring["range_g"]]
    return step * math.ceil(float(wiring["wake_mg"]) / step)


def _check_looks(model: Model, setup: Setup, look_s: float) -> None:
    if not model.can_watch:
        raise PaciniError(
            "--look-every needs a model trained with --alarm, or a blank board: any other would "
            "miss what happens between looks. Give --battery instead."
        )
    if look_s < (least_s := math.ceil(2 * look_length_s(model, setup))):
        raise PaciniError(f"--look-every must be at least {least_s} s, twice the length of a look.")


def _why_not_to_doze(model: Model, board: Board, setup: Setup, is_trusted: bool) -> str | None:
    wiring = setup.sensors[0]
    if not wiring.sensor.can_wake:
        return f"Pacini cannot have the {wiring.sensor.label} raise it"
    if model.job == "alarm":
        return "to an alarm, a machine that stands still may be the fault"
    if setup.sensors[1:]:
        return "it would not tell of a sound"
    if model.job == "events":
        kept_s = wiring.sensor.buffer_frames / wiring["rate_hz"]
        polling_s = limits.POLLING_MS / 1000 if board.polls_pins else 0
        needed_s = _LEAD_HOPS * model.frontend.hop_s + polling_s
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
        is_missed = faintest_mg < limit_mg
        return f"faint events may stay under its {limit_mg:g} mg" if is_missed else None
    if not model.labels:
        return f"a taught state may stay under its {limit_mg:g} mg"
    shaking = _by_shaking(model)
    if shaking.keys() != set(model.labels):
        return "the model does not say how much each class shakes, until it is trained again"
    # The RMS is compared, though a sine peaks 1.4 times higher, to leave room for a weaker run.
    still = [label for label, rms in shaking.items() if rms < limit_mg * _MG]
    if still[1:]:
        return f"{still[0]} and {still[1]} may both stay under its {limit_mg:g} mg"
    return None


def _by_shaking(model: Model) -> dict[str, float]:
    """The RMS acceleration of each class, the stillest first. A model of events has none."""
    shaking = model.origin.shaking if model.origin and model.job != "events" else {}
    return dict(sorted(shaking.items(), key=lambda item: item[1]))
