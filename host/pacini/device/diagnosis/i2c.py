"""Examining an I2C bus, and the identities of the chips on it."""

from collections.abc import Generator, Iterator, Sequence
from typing import Literal

from pacini_fw import limits

from ...deploy.boards import Board
from ...deploy.pins import I2cPins, Pin
from ..detect import Answer, chips_of
from ..repl import Repl
from .findings import Finding, fault, note, ok

_PULL_UPS = "4.7 kOhm from SDA and from SCL to 3.3 V"
_OWN_DRIVER = "For another chip, see docs/guides/own-sensor.md."


def state_of(repl: Repl, pin: Pin) -> Literal["pulled up", "floating", "held low"]:
    """What holds a line. The board must have run its probe script."""
    # An external pull-up is found by whether the line rises by itself. Reading it against the
    # board's pull-down would fail on an nRF52, where the two are about equally strong.
    if not repl.value(f"level({pin!a}, True)"):
        return "held low"
    return "pulled up" if repl.value(f"rises({pin!a})") else "floating"


def examine_bus(repl: Repl, bus: I2cPins, needed: bool) -> Generator[Finding, None, list[int]]:
    """Judge the lines, and return the addresses that answer. Silence is a fault if `needed`."""
    sda, scl, power = bus.sda, bus.scl, bus.power
    if power is not None:  # The pin is kept in a variable, or CircuitPython would release it.
        repl.run(f"_supply = drive_high({power!a}); time.sleep({limits.POWER_UP_MS / 1000})")
    where, addresses = f"SDA {sda}, SCL {scl}", []
    lines = {"SDA": state_of(repl, sda), "SCL": state_of(repl, scl)}
    low = [name for name, state in lines.items() if state == "held low"]
    floating = [name for name, state in lines.items() if state == "floating"]
    # A low line is not scanned, since every address would seem to answer, or would time out.
    if len(low) == 2:
        yield fault(
            f"{where}: both lines are held low.",
            "A sensor with no power does that: check its 3.3 V. Otherwise look for a short.",
        )
    elif low:
        yield fault(
            f"{where}: {low[0]} is held low.",
            "Unplug the board for a moment, since a chip may be stuck in mid-transfer. If it "
            f"remains, look for a short from {low[0]} to ground.",
        )
    elif addresses := repl.value(f"scan({sda!a}, {scl!a})"):
        yield ok(f"{where}: {_listed(addresses)} answered.")
        if floating:
            yield fault(
                f"There is no pull-up on {' or '.join(floating)}. The board's own are too weak "
                "for 400 kHz.",
                f"Fit {_PULL_UPS}.",
            )
    elif swapped := repl.value(f"scan({scl!a}, {sda!a})"):
        yield fault(
            f"SDA and SCL are swapped: {_listed(swapped)} answered only with SDA {scl}, SCL {sda}.",
            f"Swap the two wires, or give --pins sda={scl},scl={sda}.",
        )
    elif len(floating) == 2 and not needed:
        yield note(f"{where}: nothing is fitted.")
    elif len(floating) == 2:
        yield fault(
            f"{where}: nothing answers, and there are no pull-ups. The sensor has no power, or "
            "is on other pins.",
            "Check its 3.3 V and ground, and that its header is soldered. Name other pins with "
            f"--pins. A bare chip needs {_PULL_UPS}.",
        )
    elif floating:
        yield fault(
            f"{where}: nothing answers, and there is no pull-up on {floating[0]}.",
            f"The {floating[0]} wire is loose, or on another pin. Check both its ends.",
        )
    else:
        yield (fault if needed else note)(
            f"{where}: both lines are pulled up, but nothing answers.",
            "Check the sensor's ground and supply. If it has a CS pin, tie that to 3.3 V, or it "
            "speaks SPI.",
        )
    return addresses


def judge_identities(
    board: Board, addresses: Sequence[int], answers: Sequence[Answer], needed: bool
) -> Iterator[Finding]:
    """Name the chips that a scan found. Unknown ones are faults if a `needed` chip is missing."""
    known = {answer.address: answer for answer in answers if answer.chip}
    for answer in known.values():
        text = f"{answer.chip} at {answer.address:#04x}, identity {answer.identity:#04x}."
        yield ok(text).about(answer.sensor)
    verdict, chips = fault if needed and not known else note, chips_of(board)
    for address in (one for one in addresses if one not in known):
        asked = [answer for answer in answers if answer.address == address]
        for answer in asked:
            sensor = chips[answer.sensor]
            usual = " or ".join(f"{value:#04x} ({n})" for value, n in sensor.identities.items())
            yield verdict(
                f"The chip at {address:#04x} has the identity {answer.identity:#04x} in register "
                f"{sensor.identity_register:#04x}, not {usual}.",
                "" if known else f"Read the marking on the chip itself. {_OWN_DRIVER}",
            )
        if not asked and any(address in sensor.addresses for sensor in chips.values()):
            yield verdict(
                f"The chip at {address:#04x} answers at 100 kHz, but gives no identity at 400 kHz.",
                f"Use shorter wires, and fit {_PULL_UPS}.",
            )
        elif not asked and needed and not known:
            yield fault(
                f"No sensor that Pacini knows has the address {address:#04x}.",
                f"It has drivers for {', '.join(chips)}. {_OWN_DRIVER}",
            )


def _listed(addresses: Sequence[int]) -> str:
    return ", ".join(f"{address:#04x}" for address in addresses)
