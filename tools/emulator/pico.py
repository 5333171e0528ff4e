"""A Raspberry Pi Pico with stock firmware, and the things wired to it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .chip import Chip, Cycles, Device
from .errors import EmulatorError, PowerCutError
from .filesystems import Files, contents
from .firmware import Firmware
from .flash import Flash
from .port import Port
from .repl import Repl
from .usb import UsbHost

_STEP_S = 0.002
_WATCH_S = 0.002


class Pico:
    """A board that runs only when asked: in the caller's thread, or in the background in `serve`.

    All seconds are emulated ones. Seconds and cycles count from the last power-up.
    """

    def __init__(self, firmware: Firmware, *devices: Device, files: Files | None = None) -> None:
        self.usb = UsbHost()
        self._firmware = firmware
        self._devices = (self.usb, *devices)
        self._port: Port | None = None
        self._power_switch = threading.RLock()
        self._power_up(self._with_files(firmware.flash, files or {}))

    @property
    def seconds(self) -> float:
        """Emulated time since power-up."""
        return self._chip.seconds

    @property
    def cycles(self) -> Cycles:
        """The cycles since power-up: all of them, and those spent awake."""
        return self._chip.cycles

    @property
    def powered(self) -> bool:
        """False after a power cut."""
        return self._chip.powered

    def run_for(self, seconds: float) -> None:
        """Run for this much emulated time."""
        self._run(lambda: False, self.seconds + seconds)

    def run_until(self, condition: Callable[[], object], within_s: float) -> None:
        """Run until `condition` holds. Raises TimeoutError after `within_s` of emulated time."""
        if not self._run(condition, self.seconds + within_s):
            said = bytes(self.usb.received[-300:])
            raise TimeoutError(
                f"Still waiting after {within_s} emulated s. Unread output: {said!r}"
            )

    def repl(self) -> Repl:
        """Stop the board's program, and take its raw REPL."""
        if self._port:
            raise EmulatorError("The serial port is being served: use that, or leave `serve`.")
        repl = Repl(self.usb, self.run_until)
        repl.enter()
        return repl

    @contextmanager
    def serve(self, real_time: bool = True) -> Iterator[str]:
        """Run in the background, and yield a path for `--port`.

        With `real_time`, a board that mostly sleeps does not get ahead of the wall clock.
        """
        if self._port:
            raise EmulatorError("The serial port is already being served.")
        port = self._port = Port(self.usb, self._step, real_time)
        port.start()
        try:
            yield port.path
        finally:
            self._port = None
            port.close()
            self.usb.opened, self.usb.backed_up = True, False

    def power_cycle(self) -> None:
        """Restart the board and its devices. Only the flash keeps its contents."""
        with self._power_switch:
            self._power_up(bytes(self.flash.memory))

    def load(self, files: Files) -> None:
        """Power-cycle with these files in place of all that the board had."""
        with self._power_switch:
            self._power_up(self._with_files(bytes(self.flash.memory), files))

    def write_drive(self, files: Files) -> None:
        """Replace every file under the running firmware, as a computer does on CIRCUITPY."""
        filesystem = self._firmware.filesystem
        image = filesystem.pack(contents(files))
        with self._chip.lock:
            self.flash.memory[filesystem.start :] = image

    def files(self) -> dict[str, bytes]:
        """The files that the board would find if it started now, by path."""
        filesystem = self._firmware.filesystem
        with self._chip.lock:
            image = bytes(self.flash.memory[filesystem.start :])
        return filesystem.unpack(image)

    def _with_files(self, flash: bytes, files: Files) -> bytes:
        filesystem = self._firmware.filesystem
        return flash[: filesystem.start] + filesystem.pack(contents(files))

    def _power_up(self, flash: bytes) -> None:
        chip = Chip()
        self.flash = Flash(chip, flash)
        for device in self._devices:
            device.attach(chip)
        self._firmware.start(chip)
        self._chip = chip

    def _run(self, condition: Callable[[], object], deadline_s: float) -> bool:
        while not condition():
            left_s = deadline_s - self.seconds
            if left_s <= 0:
                return False
            if not self._port:
                self._step(min(left_s, _STEP_S))
            elif self._port.is_alive():
                time.sleep(_WATCH_S)
            elif not condition():
                raise EmulatorError("The board has stopped.") if self.powered else PowerCutError()
        return True

    def _step(self, most_s: float = _STEP_S) -> float:
        with self._power_switch, self._chip.lock:
            began_s = self.seconds
            self.usb.poll()
            self._chip.step(most_s)
            return self.seconds - began_s
