"""What the pins of each microcontroller can do.

The sources are the GPIO summaries of ESP-IDF's programming guide, and MicroPython 1.28's
machine_pin.h and machine_pin.c for each port. A pin that only some modules use for themselves,
such as one for PSRAM, is left to the board file.
"""

from collections.abc import Collection
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Chip:
    """A microcontroller, with its pins as GPIO numbers."""

    label: str
    pins: Collection[int]
    identity: str | None = None  # This pattern matches the runtime's name for such a machine.
    flash_pins: Collection[int] = ()
    serial_pins: Collection[int] = ()  # These carry the REPL, on a chip that has no USB.
    input_only_pins: Collection[int] = ()
    analogue_pins: Collection[int] = ()  # Pacini's driver can read a microphone on these.
    # The chip has this many controllers for each bus. A bus that is not listed is not checked.
    controllers: dict[str, int] = field(default_factory=lambda: {"I2C": 2, "I2S": 2})
    has_pio: bool = False  # If so, I2S runs on a PIO block, and needs adjacent clock pins.


_RP2350 = {"I2C": 2, "I2S": 3}
CHIPS = {
    "rp2040": Chip("RP2040", range(30), r"with RP2040$", analogue_pins=range(26, 30), has_pio=True),
    # The runtime calls both packages of the RP2350 by one name, so neither has an `identity`.
    "rp2350a": Chip(
        "RP2350A", range(30), analogue_pins=range(26, 30), controllers=_RP2350, has_pio=True
    ),
    "rp2350b": Chip("RP2350B", range(48), controllers=_RP2350, has_pio=True),
    "esp32": Chip(
        "ESP32",
        {*range(24), 25, 26, 27, *range(32, 40)},
        r"with ESP32(-PICO.*)?$",
        flash_pins=range(6, 12),
        serial_pins=(1, 3),
        input_only_pins=range(34, 40),
    ),
    "esp32s3": Chip(
        "ESP32-S3", {*range(22), *range(26, 49)}, r"with ESP32-?S3", flash_pins=range(27, 33)
    ),
    # Only a flash chip with four data lines also takes the C3's pins 12 and 13.
    "esp32c3": Chip(
        "ESP32-C3",
        range(22),
        r"with ESP32-?C3",
        flash_pins=range(14, 18),
        controllers={"I2C": 1, "I2S": 1},
    ),
}
