"""An emulated Raspberry Pi Pico that runs stock firmware. See docs/emulator.md."""

from .chip import CLOCK_HZ, Cycles
from .errors import BoardError, EmulatorError, PowerCutError
from .firmware import Firmware
from .pico import Pico

__all__ = ["CLOCK_HZ", "BoardError", "Cycles", "EmulatorError", "Firmware", "Pico", "PowerCutError"]
