"""Refusing a board that could not be left alone as the user asks."""

from ..compiler.source import Setup
from ..compiler.target import Target
from ..errors import PaciniError
from ..model import Model
from .boards import Board

# In these versions, a write to a USB port whose computer sleeps never returns. Pacini holds its own
# lines back, but one `print` in a user's program would still stop the board with its pins set.
_FIRST_HANGING, _FIRST_MENDED = (1, 24, 0), (1, 26, 1)
_TINYUSB_PORTS = ("rp2", "esp32", "samd", "mimxrt", "nrf", "renesas-ra", "alif")
_CHIPS_WITHOUT_TINYUSB = ("esp32", "esp32c3")
# Only these can pause a watchdog. On others, such as the nRF52840 and STM32s, it takes a reset.
_PLATFORMS_THAT_PAUSE = ("rp2", "RP2040", "RP2350", "Espressif")


def check_unattended(model: Model, board: Board, setup: Setup, target: Target | None) -> None:
    """Raise PaciniError if the board could hang on watch, or its watchdog would block `flash`."""
    if target and setup.must_watch(model):
        _check_output(board, target)
    platform = target.platform if target else ""
    if setup.watchdog and not (board.gpio.chip or platform in _PLATFORMS_THAT_PAUSE):
        raise PaciniError(
            f"Pacini cannot pause a watchdog on the {board.title}, so it could not be flashed "
            "again. --watchdog needs an RP2040, an RP2350, or an ESP32, S3 or C3; a board file "
            "names its chip as gpio.chip."
        )


def _check_output(board: Board, target: Target) -> None:
    if target.runtime != "micropython" or board.gpio.chip in _CHIPS_WITHOUT_TINYUSB:
        return
    version = target.version or ()
    if target.platform.startswith(_TINYUSB_PORTS) and _FIRST_HANGING <= version < _FIRST_MENDED:
        raise PaciniError(
            f"The board has MicroPython {'.'.join(map(str, version))}, which stops for good if it "
            "prints while its computer sleeps or its cable is out. An alarm cannot be left on it. "
            "Install MicroPython 1.26.1 or later."
        )
