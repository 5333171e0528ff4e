"""What the pins of each microcontroller can do.

The sources are the GPIO summaries of ESP-IDF's programming guide, and MicroPython 1.28's
machine_pin.h and machine_pin.c for each port. A pin that only some modules use for themselves,
such as one for PSRAM, is left to the board file.
"""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Chip:
    """A microcontroller, with its pins as GPIO numbers."""

    label: str
    identity: str | None = None  # This pattern matches the runtime's name for such a machine.
    pins: tuple[int, ...]
    flash_pins: tuple[int, ...] = ()
    serial_pins: tuple[int, ...] = ()  # These carry the REPL, on a chip that has no USB.
    input_only_pins: tuple[int, ...] = ()
    analogue_pins: tuple[int, ...] = ()  # Pacini's driver can read a microphone on these.
    # The chip has this many controllers for each bus. A bus that is not listed is not checked.
    controllers: dict[str, int] = field(default_factory=lambda: {"I2C": 2, "I2S": 2})
    has_pio: bool = False  # If so, I2S runs on a PIO block, and needs adjacent clock pins.


def _span(first: int, last: int) -> tuple[int, ...]:
    return tuple(range(first, last + 1))


_RP2350_CONTROLLERS = {"I2C": 2, "I2S": 3}
CHIPS = {
    "rp2040": Chip(
        label="RP2040",
        identity=r"with RP2040$",
        pins=_span(0, 29),
        analogue_pins=_span(26, 29),
        has_pio=True,
    ),
    # The runtime calls both packages of the RP2350 by one name, so neither has an `identity`.
    "rp2350a": Chip(
        label="RP2350A",
        pins=_span(0, 29),
        analogue_pins=_span(26, 29),
        controllers=_RP2350_CONTROLLERS,
        has_pio=True,
    ),
    "rp2350b": Chip(
        label="RP2350B", pins=_span(0, 47), controllers=_RP2350_CONTROLLERS, has_pio=True
    ),
    "esp32": Chip(
        label="ESP32",
        identity=r"with ESP32(-PICO.*)?$",
        pins=_span(0, 23) + _span(25, 27) + _span(32, 39),
        flash_pins=_span(6, 11),
        serial_pins=(1, 3),
        input_only_pins=_span(34, 39),
    ),
    "esp32s3": Chip(
        label="ESP32-S3",
        identity=r"with ESP32-?S3",
        pins=_span(0, 21) + _span(26, 48),
        flash_pins=_span(27, 32),
    ),
    "esp32c3": Chip(
        label="ESP32-C3",
        identity=r"with ESP32-?C3",
        pins=_span(0, 21),
        flash_pins=_span(14, 17),  # Only a flash chip with four data lines also takes 12 and 13.
        controllers={"I2C": 1, "I2S": 1},
    ),
}


def chip_in(machine: str) -> str | None:
    """The key in CHIPS for a runtime's machine name, such as "Pico with RP2040", if any."""
    for key, chip in CHIPS.items():
        if chip.identity and re.search(chip.identity, machine):
            return key
    return None
