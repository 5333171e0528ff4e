"""The share of time that a board is awake, and the current that the datasheets give for that."""

from typing import NamedTuple

from pacini_fw import limits

from .battery import look_length_s, threshold_mg
from .boards import Board
from .deployment import Deployment
from .load import sleep_s

# These were measured on the emulated Pico.
_SLEEP_CYCLES = 10_000  # A `machine.lightsleep` costs this many more cycles than a `time.sleep`.
_GLANCE_CYCLES = 40_000  # It takes this many to wake, find no pin raised and sleep again.


class Draw(NamedTuple):
    """What a board draws on average, in one way of running."""

    awake: float  # The processor runs for this share of the time.
    current_ma: float | None  # This includes the sensors. It is None if a figure is missing.


class Power(NamedTuple):
    """What a deployment is expected to draw."""

    running: Draw
    still: Draw | None  # This applies while nothing moves, if the sensor's interrupt is used.
    how: str  # These words say how the board sleeps, and begin the sentence for the user.
    lacking: str | None  # This names the part whose current is not known.

    def __str__(self) -> str:
        text = f"{self.how}, it is awake {_in_words(self.running)}"
        if self.still:
            text += f"; and while nothing moves, {_in_words(self.still)}"
        if self.lacking:
            return f"{text}. There is no figure for the current of {self.lacking}."
        return f"{text} (an estimate, from published currents)."


def power_of(deployment: Deployment) -> Power:
    """Estimate what a deployment draws, from its load and the currents of its parts."""
    board, setup, frontend = deployment.footprint.board, deployment.setup, deployment.model.frontend
    load, battery = deployment.footprint.load, setup.battery
    sampling_ma = [one.sensor.current_ma(one["rate_hz"], one.places) for one in setup.sensors]
    # CircuitPython has no light sleep that leaves the pins in use.
    asleep_ma = board.sleep_ma if board.runtime == "micropython" else board.idle_ma
    unknown = (one.sensor for one, ma in zip(setup.sensors, sampling_ma, strict=True) if not ma)
    lacking = next((f"the {sensor.label} {sensor.kind}" for sensor in unknown), None)
    if not battery or battery["needs_clocks"]:
        running = _draw(board, load, board.idle_ma, sampling_ma)
    else:
        load += _SLEEP_CYCLES / (1e6 * board.clock_mhz) / sleep_s(setup)
        running = _draw(board, load, asleep_ma, sampling_ma)
    still, how = None, "Sleeping between bursts" if battery else "Without --battery"
    glancing = _GLANCE_CYCLES / (1e6 * board.clock_mhz)
    glancing /= limits.POLLING_MS / 1000 if board.polls_pins else limits.LONGEST_SLEEP_MS / 1000
    if battery and battery["interrupt"] is not None:
        settling_s = frontend.hop_s * limits.SETTLING_HOPS + 2 * limits.SETTLING_MS / 1000
        check_s = frontend.window_s + settling_s
        dozing = _draw(board, glancing, asleep_ma, sampling_ma)
        still = _mixed(running, dozing, check_s / (check_s + limits.LONGEST_DOZE_MS / 1000))
        how += f", and until a movement of {threshold_mg(setup.sensors[0]):g} mg"
    if battery and (every_s := battery["look_ms"] / 1000):
        look_s = look_length_s(deployment.model, setup)
        resting = _draw(board, glancing, asleep_ma, [w.sensor.rest_ma for w in setup.sensors])
        running = _mixed(running, resting, look_s / every_s)
        how = f"Looking for {look_s:.1f} s every {every_s:g} s"
    if running.current_ma is None:
        under = " under CircuitPython" if board.runtime == "circuitpython" else ""
        lacking = lacking or f"the {board.title}{under}: see `awake_ma` in docs/reference/boards.md"
    return Power(running, still, how, lacking)


def _draw(
    board: Board, awake: float, otherwise_ma: float | None, sensors_ma: list[float | None]
) -> Draw:
    if board.awake_ma is None or otherwise_ma is None or None in sensors_ma:
        return Draw(awake, None)
    own_ma = awake * board.awake_ma + (1 - awake) * otherwise_ma
    return Draw(awake, own_ma + sum(filter(None, sensors_ma)))


def _mixed(one: Draw, other: Draw, share: float) -> Draw:
    """The mean of drawing `one` for that share of the time, and `other` for the rest."""
    awake = share * one.awake + (1 - share) * other.awake
    if one.current_ma is None or other.current_ma is None:
        return Draw(awake, None)
    return Draw(awake, share * one.current_ma + (1 - share) * other.current_ma)


def _in_words(draw: Draw) -> str:
    share = f"{100 * draw.awake:.2g}% of the time"
    return share if draw.current_ma is None else f"{share} and draws about {draw.current_ma:.2g} mA"
