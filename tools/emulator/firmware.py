"""Stock firmware images, and what differs between the two runtimes."""

import os
from pathlib import Path

from rp2040py.device.load_flash import UF2_BLOCK_SIZE, decode_block
from rp2040py.memory_map import FLASH_START_ADDRESS

from .chip import Chip
from .errors import EmulatorError
from .filesystems import Fat, LittleFs
from .flash import FLASH_BYTES

_SPIN_S = 1.3
_LEAP_S = 0.002
_BETWEEN_LEAPS_S = 20e-6


class Firmware:
    """A stock runtime, from its UF2 file."""

    def __init__(self, uf2: Path) -> None:
        self.flash = _flashed(uf2)
        self.is_circuitpython = b"Adafruit CircuitPython" in self.flash
        self.filesystem = Fat() if self.is_circuitpython else LittleFs()

    @classmethod
    def micropython(cls) -> "Firmware":
        """The image that PACINI_PICO_IMAGE names."""
        return cls(_named_by("PACINI_PICO_IMAGE", "MicroPython"))

    @classmethod
    def old_micropython(cls) -> "Firmware":
        """The image that PACINI_OLD_PICO_IMAGE names."""
        return cls(_named_by("PACINI_OLD_PICO_IMAGE", "MicroPython 1.25"))

    @classmethod
    def circuitpython(cls) -> "Firmware":
        """The image that PACINI_CIRCUITPYTHON_IMAGE names."""
        return cls(_named_by("PACINI_CIRCUITPYTHON_IMAGE", "CircuitPython"))

    def start(self, chip: Chip) -> None:
        """Skip the wait in which a starting CircuitPython looks for a second press of reset.

        No user code runs during that wait, and emulating it would take the host half a minute.
        """
        while self.is_circuitpython and chip.seconds + _LEAP_S < _SPIN_S:
            chip.step(_BETWEEN_LEAPS_S)
            chip.stall(_LEAP_S)


def _named_by(variable: str, runtime: str) -> Path:
    path = Path(os.environ.get(variable, ""))
    if not path.is_file():
        raise EmulatorError(f"Set {variable} to the path of {runtime}'s UF2 file for the Pico.")
    return path


def _flashed(uf2: Path) -> bytes:
    flash, data = bytearray(b"\xff" * FLASH_BYTES), uf2.read_bytes()
    refusal = EmulatorError(f"{uf2} is not a UF2 file for the Pico.")
    if not data or len(data) % UF2_BLOCK_SIZE:
        raise refusal
    for at in range(0, len(data), UF2_BLOCK_SIZE):
        try:
            block = decode_block(data[at : at + UF2_BLOCK_SIZE])
        except ValueError:
            raise refusal from None
        start = block.flash_address - FLASH_START_ADDRESS
        if not 0 <= start <= FLASH_BYTES - len(block.payload):
            raise refusal
        flash[start : start + len(block.payload)] = block.payload
    return bytes(flash)
