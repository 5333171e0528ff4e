"""Asking a board about its pins, its bus and its sensors' signals. Nothing here judges."""

import base64
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...compiler.bundle import PACKAGE
from ...compiler.target import Runtime
from ...deploy import wiring
from ...deploy.boards import Board
from ...deploy.pins import PanelPins, Pin
from ...model.frontend import Channel
from ..repl import Repl, script

Line = Literal["pulled up", "floating", "held low"]


class I2cLines(NamedTuple):
    """The pins of one I2C bus."""

    sda: Pin
    scl: Pin
    power: Pin | None


@dataclass(frozen=True)
class BusSeen:
    """The state of an I2C bus's lines, and the addresses that answer on them."""

    sda: Pin
    scl: Pin
    lines: tuple[Line, Line]  # The state of SDA comes first.
    addresses: list[int]
    addresses_if_swapped: list[int]


@dataclass(frozen=True)
class Heard:
    """About a second of one sensor's samples."""

    channels: tuple[Channel, ...]
    set_hz: int
    status: dict[str, Any]  # The firmware's `Source.status` gives this.
    frames: NDArray[np.float64]  # The values are in the channels' units.

    def in_unit(self, unit: str) -> Self:
        """Only those of the channels that have this unit."""
        columns = [at for at, channel in enumerate(self.channels) if channel.unit == unit]
        channels = tuple(self.channels[at] for at in columns)
        return replace(self, channels=channels, frames=self.frames[:, columns])


def look_at_bus(repl: Repl, runtime: Runtime, sda: Pin, scl: Pin, power: Pin | None) -> BusSeen:
    """Look at both lines and scan the bus; and, if nothing answers, scan it the other way round."""
    repl.run(script(f"probe_on_{runtime}"))
    if power is not None:
        repl.run(f"switch_on({power!a})")
    lines = _line(repl, sda), _line(repl, scl)
    if "held low" in lines:  # In a scan, every address would seem to answer, or would time out.
        return BusSeen(sda, scl, lines, [], [])
    addresses = repl.value(f"scan({sda!a}, {scl!a})")
    swapped = [] if addresses else repl.value(f"scan({scl!a}, {sda!a})")
    return BusSeen(sda, scl, lines, addresses, swapped)


def is_pressed(repl: Repl, runtime: Runtime, panel: PanelPins) -> bool:
    """Whether the firmware would take the button to be pressed."""
    repl.run(script(f"probe_on_{runtime}"))
    level: int = repl.value(f"level({panel.button!a}, {not panel.pressed_level})")
    return level == panel.pressed_level


def listen(repl: Repl, board: Board, name: str) -> Heard:
    """Run all channels of the named sensor at its usual rate. The board needs the firmware."""
    wanted = wiring.native_input(name, None, 1, board)
    (wired,) = wiring.wire([wanted], board, [name])
    repl.run(f"from {PACKAGE}.service import listen")
    status, data = repl.value(f"listen({wired!a})")
    counts = np.frombuffer(base64.b64decode(data), "<i2").reshape(-1, len(wanted.channels))
    scales = np.array([2.0**channel.scale_bits for channel in wanted.channels])
    return Heard(tuple(wanted.channels), wired["rate_hz"], status, counts / scales)


def _line(repl: Repl, pin: Pin) -> Line:
    # An external pull-up is found by whether the line rises by itself. Reading it against the
    # board's pull-down would fail on an nRF52, where the two are about equally strong.
    if not repl.value(f"level({pin!a}, True)"):
        return "held low"
    return "pulled up" if repl.value(f"rises({pin!a})") else "floating"
