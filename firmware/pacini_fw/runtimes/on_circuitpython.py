"""Time, the serial port, pins and the I2C bus on CircuitPython."""

import time

import busio
import digitalio
import supervisor
import usb_cdc

import board

from .. import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TICKS_MASK = (1 << 29) - 1  # This masks a difference of ticks, which wrap after six days.
FINE_TICKS_A_SECOND = 1000
_NAP_MS = 5
PACKET = 1  # Lines need no padding to whole packets, since a write says how much it took.
HAS_TIMERS = False
WATCHDOG = "WATCHDOG"

# Milliseconds are the finest ticks that CircuitPython can give without allocating.
ticks_ms = fine_ticks = supervisor.ticks_ms


def sleep_ms(ms: int) -> None:
    """Wait for `ms` milliseconds."""
    time.sleep(ms / 1000)


nap = sleep_ms


def since_ms(start: int) -> int:
    """The milliseconds since `start`, a value of `ticks_ms`."""
    return ticks_ms() - start & TICKS_MASK


class Serial:
    """The serial port that the REPL uses, as bytes."""

    def __init__(self) -> None:
        assert usb_cdc.console, "boot.py has turned the USB console off"
        self._port = usb_cdc.console
        self._port.write_timeout = 0

    def is_readable(self, wait_ms: int) -> bool:
        """Whether a byte comes within `wait_ms`."""
        while not supervisor.runtime.serial_bytes_available:
            if wait_ms <= 0:
                return False
            sleep_ms(min(wait_ms, _NAP_MS))
            wait_ms -= _NAP_MS
        return True

    def read_byte(self, wait_ms: int) -> int:
        """The next byte, or -1 after waiting for `wait_ms`."""
        return self._port.read(1)[0] if self.is_readable(wait_ms) else -1

    def write_some(self, data: "bytes | bytearray", at: int, end: int) -> int:
        """Write from `data[at:end]` what the port takes without waiting; return how far it got."""
        # A copy of a long line might never find room in a heap that is split into small pieces.
        return at + self._port.write(memoryview(data)[at:end]) if self._port.connected else end

    def write(self, data: "bytes | bytearray") -> None:
        """Write all of `data`, waiting for as long as that takes."""
        at = 0
        while at < len(data):
            at = self.write_some(data, at, len(data))


class I2cBus:
    """The registers of the chip at `address`, on the wiring's `sda` and `scl`, at 400 kHz.

    A transfer raises OSError if the chip does not answer.
    """

    def __init__(self, wiring: "dict[str, Any]") -> None:
        self._wiring = wiring
        self.native: Any = None  # This is the open `busio.I2C`. `read` and `write` leave it locked.
        self._power: Any = None
        self._register = bytearray(1)
        self.address = 0

    def open(self) -> None:
        """Take the pins, and switch any `power` pin on. Raises OSError without pull-ups."""
        scl, sda = getattr(board, self._wiring["scl"]), getattr(board, self._wiring["sda"])
        if self._wiring.get("power"):
            self._power = digitalio.DigitalInOut(getattr(board, self._wiring["power"]))
            self._power.switch_to_output(True)
            sleep_ms(limits.POWER_UP_MS)
        try:
            self.native = busio.I2C(scl, sda, frequency=400_000)
        # busio found no pull-ups. They are on the sensor's module, so the sensor is missing.
        except RuntimeError as error:
            self.close()
            raise OSError(str(error))
        except ValueError:  # No free I2C controller reaches these pins.
            import bitbangio

            self.native = bitbangio.I2C(scl, sda, frequency=400_000)

    def read(self, register: int, buffer: "Any") -> None:
        """Fill `buffer` from `register`, in one burst. This allocates nothing."""
        self._register[0] = register
        self.native.try_lock()
        self.native.writeto_then_readfrom(self.address, self._register, buffer)

    def write(self, register: int, value: int) -> None:
        """Set one register."""
        self.native.try_lock()
        self.native.writeto(self.address, bytes((register, value)))

    def close(self) -> None:
        """Let the pins go, if they were taken."""
        for taken in (self.native, self._power):
            if taken:
                taken.deinit()
        self.native = self._power = None


def waking_input(pin: str, level: int) -> "Callable[[], bool]":
    """A function that tells whether `pin` is at `level`. It cannot end a sleep, so poll it."""
    line = digitalio.DigitalInOut(getattr(board, pin))
    line.switch_to_input(digitalio.Pull.DOWN if level else digitalio.Pull.UP)
    return lambda: line.value == level


def inputs_wake() -> bool:
    """Whether a `waking_input` can end a sleep. None can, as CircuitPython has no interrupts."""
    return False


def light_sleep(ms: int) -> None:
    """Sleep for up to `ms`. It uses `time.sleep`, as any deeper sleep would release the pins."""
    sleep_ms(min(ms, limits.POLLING_MS))


def start_watchdog(ms: int) -> "Callable[[], None]":
    """Have the chip reset unless the function that this returns is called every `ms`."""
    from microcontroller import watchdog
    from watchdog import WatchDogMode

    assert watchdog
    watchdog.timeout, watchdog.mode = ms / 1000, WatchDogMode.RESET
    return watchdog.feed


def was_reset_by(cause: str) -> bool:
    """Whether the last reset had the cause of that name, such as `WATCHDOG`."""
    from microcontroller import ResetReason, cpu

    return cpu.reset_reason == getattr(ResetReason, cause, None)


def output(pin: str) -> "Callable[[bool], object]":
    """A function that drives `pin` high or low. It starts low."""
    line = digitalio.DigitalInOut(getattr(board, pin))
    line.switch_to_output()
    return lambda on: setattr(line, "value", on)
