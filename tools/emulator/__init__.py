"""An emulated Raspberry Pi Pico that runs stock firmware. See docs/internals/emulator.md."""

from .accelerometer import Accelerometer
from .adc import AnalogMicrophone
from .chip import CLOCK_HZ, Cycles
from .drive import mounted
from .errors import BoardError, EmulatorError, PowerCutError
from .firmware import Firmware
from .gpio import Button, Led
from .i2s import I2sMicrophone
from .pico import Pico

__all__ = [
    "CLOCK_HZ",
    "Accelerometer",
    "AnalogMicrophone",
    "BoardError",
    "Button",
    "Cycles",
    "EmulatorError",
    "Firmware",
    "I2sMicrophone",
    "Led",
    "Pico",
    "PowerCutError",
    "mounted",
]
