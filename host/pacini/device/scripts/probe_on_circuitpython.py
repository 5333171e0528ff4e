"""`check` runs this on CircuitPython to look at pins and I2C. The board needs no Pacini."""

# The stubs give `__exit__` too few parameters.
# mypy: disable-error-code="call-arg"

import time

import bitbangio
from digitalio import DigitalInOut, Pull

import board


def drive_high(pin: str) -> DigitalInOut:
    """Power a chip from this pin."""
    supply = DigitalInOut(getattr(board, pin))
    supply.switch_to_output(True)
    return supply


def level(pin: str, pulled_up: bool) -> int:
    """What the pin reads against the board's own weak pull, up or down."""
    with DigitalInOut(getattr(board, pin)) as line:
        line.switch_to_input(Pull.UP if pulled_up else Pull.DOWN)
        time.sleep(0.001)
        return int(line.value)


def rises(pin: str) -> int:
    """Whether a line that was pulled low comes up by itself."""
    with DigitalInOut(getattr(board, pin)) as line:
        line.switch_to_output(False)
        line.switch_to_input()
        return int(line.value)


def scan(sda: str, scl: str) -> "list[int]":
    """The addresses that answer. I2C in software takes any two pins, either way round."""
    with bitbangio.I2C(getattr(board, scl), getattr(board, sda), frequency=100_000) as bus:
        bus.try_lock()
        return bus.scan()
