"""`check` runs this on MicroPython to look at pins and I2C. The board needs no Pacini."""

import time

from machine import Pin, SoftI2C


def drive_high(pin: "int | str") -> None:
    """Power a chip from this pin."""
    Pin(pin, Pin.OUT).value(1)


def level(pin: "int | str", pulled_up: bool) -> int:
    """What the pin reads against the board's own weak pull, up or down."""
    line = Pin(pin, Pin.IN, Pin.PULL_UP if pulled_up else Pin.PULL_DOWN)
    time.sleep_ms(1)
    return line.value()


def rises(pin: "int | str") -> int:
    """Whether a line that was pulled low comes up by itself."""
    # A pull of None turns the pull off. That must happen while the line is held low: an ESP32
    # releases a line before it changes the pull, so the pull-up would charge an open line.
    Pin(pin, Pin.OUT, None).value(0)  # type: ignore[arg-type]
    return Pin(pin, Pin.IN, None).value()  # type: ignore[arg-type]


def scan(sda: "int | str", scl: "int | str") -> "list[int]":
    """The addresses that answer. I2C in software takes any two pins, either way round."""
    data, clock = Pin(sda, Pin.IN, Pin.PULL_UP), Pin(scl, Pin.IN, Pin.PULL_UP)
    return list(SoftI2C(sda=data, scl=clock, freq=100_000).scan())
