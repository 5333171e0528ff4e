"""Checking the package's files before MicroPython imports any of them.

A truncated `.mpy` file hangs its import, deaf to Ctrl-C, whereas damaged source only raises an
exception. So the host copies this module into `__init__`, and ships that one file as source.
"""

from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Pins = list[tuple[int | str, int]]  # Each pin comes with the level that means an alarm.


def check_files(folder: str, alarm_pins: "Pins") -> None:
    """Raise the alarm, and OSError, if a file is not as it was flashed.

    The first line of `__init__.py` is a comment with a word `NAME:CRC` for each file. Unlike a
    constant, a comment takes no heap.
    """
    with open(folder + "/__init__.py") as file:
        words = file.readline().split()[1:]
    for word in words:
        name, checksum = word.split(":")
        if _checksum_of(folder + "/" + name) != int(checksum):
            _raise_alarm(alarm_pins)
            raise OSError("pacini_fw/" + name + " is damaged; `pacini flash` repairs it")


def with_alarm(load: "Callable[..., object]", alarm_pins: "Pins") -> "Callable[..., object]":
    """Wrap `load`, so that the alarm is raised if it fails."""

    def load_or_raise_alarm(store: "str | None" = None) -> object:
        try:
            return load(store)
        except BaseException:
            _raise_alarm(alarm_pins)
            raise

    return load_or_raise_alarm


def _checksum_of(path: str) -> "int | None":
    checksum, buffer = 0, memoryview(bytearray(1024))
    try:
        with open(path, "rb") as file:
            while size := file.readinto(buffer):
                checksum = crc32(buffer[:size], checksum)
    except OSError:
        return None
    return checksum


def _raise_alarm(pins: "Pins") -> None:
    for pin, level in pins:
        from machine import Pin  # The virtual board has no `Pin`, and never gets here.

        Pin(pin, Pin.OUT).value(level)
