"""Running code on a board through mpremote's raw REPL."""

import ast
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from ..compiler.strip import stripped
from ..errors import PaciniError
from ..words import duration
from .link import Link

_INTERRUPT, _RAW, _RESET = b"\x03", b"\x01", b"\x04"
_RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n"
_REBOOTED = b"soft reboot\r\n"

_ESP32_BANNER = b"\nrst:0x"  # An ESP32's ROM prints this at every reset.
_SCRIPTS = Path(__file__).with_name("scripts")

_ASKING_S = 1.5  # A running Pacini has this long to give its status.
_STOPPING_S = 9
_UNWINDING_S = 0.05  # A board discards what is typed this soon after Ctrl-C.
_ANSWER_S = 1
_BOOT_S = 20  # A user's boot.py may take this long to join a network.
_WORK_S = 120


class BoardError(PaciniError):
    """An exception on the board. `cause` ends its traceback, and `place` is the last frame."""

    def __init__(self, traceback: str) -> None:
        *earlier, self.cause = traceback.strip().splitlines()
        self.place = earlier[-1].strip() if earlier else ""
        super().__init__(f"The board raised {self.cause}. Reset it and try again.")


class NoAnswerError(PaciniError):
    """The board fell silent in the middle of its work, as it does when it crashes."""


class Repl:
    """Runs code on a board. Its methods raise BoardError, or NoAnswerError if it falls silent."""

    def __init__(self, transport: SerialTransport) -> None:
        self.transport = transport
        self._has_watchdog = False

    @cached_property
    def root(self) -> str:
        """The folder that holds lib/ and the store: "/flash" on a pyboard, and usually ""."""
        return "/flash" if self.value("'/flash/lib' in __import__('sys').path") else ""

    def enter(self) -> None:
        """Stop whatever runs, and soft-reset into the raw REPL."""
        self._interrupt()
        self._stand_down()
        self.transport.serial.write(_RESET)
        if not (self._hears(_REBOOTED, _BOOT_S) and self._hears(_RAW_BANNER, _BOOT_S)):
            raise PaciniError(
                f"The board did not come back within {_BOOT_S} s of a soft reset. If it has a "
                "boot.py that never ends, move that code to main.py."
            )
        if self._has_watchdog:  # The user's boot.py may have started the watchdog again.
            self.run(script("standing_down") + "\npause_watchdog()")

    def run(self, code: str) -> str:
        """Run statements on the board, and return what they printed."""
        output = bytearray()

        def hear(data: bytes) -> None:
            output.extend(data.replace(b"\x04", b""))
            if output.endswith(_ESP32_BANNER):
                raise NoAnswerError("The board crashed and restarted. Try again.")

        with _answering():
            _, traceback = self.transport.exec_raw(code, timeout=_WORK_S, data_consumer=hear)
        if traceback:
            raise BoardError(traceback.decode(errors="replace"))
        return output.decode(errors="replace")

    def value(self, expression: str) -> Any:
        """What an expression gives on the board. Its repr must be a literal."""
        return ast.literal_eval(self.run(f"print(repr({expression}))").strip())

    def start(self, line: str) -> None:
        """Start a line of code that keeps the serial port to itself until the next `enter`."""
        if self.value("__import__('sys').implementation.name") == "circuitpython":
            with _answering():  # CircuitPython forgets every name if it leaves the raw REPL.
                self.transport.exec_raw_no_follow(line)
        else:  # MicroPython's unix port hears no Ctrl-C in the raw REPL.
            self._prompt()
            self.transport.serial.write(line.encode() + b"\r")

    def write(self, path: str, content: bytes) -> None:
        """Make `content` the file at `path` on the board."""
        with _answering():
            self.transport.fs_writefile(path, content, chunk_size=1024)

    def restart(self) -> None:
        """Soft-reset into main.py. Unlike a hard reset, that keeps a USB port open."""
        self.enter()
        self._prompt()
        self.transport.serial.write(_RESET)
        self._hears(_REBOOTED, _BOOT_S)

    def _prompt(self) -> None:
        self.transport.exit_raw_repl()
        self._hears(b">>> ", _BOOT_S)

    def _interrupt(self) -> None:
        serial, deadline = self.transport.serial, time.monotonic() + _STOPPING_S
        while time.monotonic() < deadline:  # A board that is still booting misses a Ctrl-C.
            serial.read(serial.in_waiting)
            serial.write(b"\r" + _INTERRUPT)
            time.sleep(_UNWINDING_S)
            serial.write(b"\r" + _RAW)
            if self._hears(_RAW_BANNER + b">", _ANSWER_S):
                return
        raise PaciniError(
            "The board does not stop at Ctrl-C. If its program catches KeyboardInterrupt, as a "
            "bare `except:` does, remove that program: from CircuitPython's drive, or by erasing "
            "MicroPython's flash. Otherwise reset the board, check --port, and check that it has "
            "MicroPython or CircuitPython. With --battery, a board listens for 10 s after a reset."
        )

    def _stand_down(self) -> None:
        # Prompts from earlier interrupts may still be on their way. Running `0` and reading on to
        # its "OK" skips them.
        self.transport.serial.write(b"0" + _RESET)
        if not all(self._hears(ending, _BOOT_S) for ending in (b"OK", _RESET, _RESET)):
            return
        try:
            self.run(script("standing_down"))
            self._has_watchdog |= self.value("pause_watchdog()")
            if self.value("stop_pacini()"):
                text = "Note: The board's learning was stopped, and keeps what it found."
                print(text, file=sys.stderr)
        except BoardError:  # The program has filled the heap, which the reset will free.
            self._has_watchdog = True

    def _hears(self, ending: bytes, within_s: float) -> bool:
        """Read on to `ending`, and return whether it came in time."""
        return bool(self.transport.read_until(1, ending, within_s).endswith(ending))


@cache
def script(name: str) -> str:
    """The source of one of the files in scripts/, stripped so that it is quick to send."""
    return stripped((_SCRIPTS / f"{name}.py").read_text(encoding="utf-8"))


@contextmanager
def borrowed(transport: SerialTransport, for_replay: bool = False) -> Iterator[Repl]:
    """The board's raw REPL. Afterwards, whatever happens, the board runs its main.py again.

    Stopping a board that watches raises its alarm, unless it is stopped `for_replay`. A board that
    is learning what is healthy is not stopped at all: that raises PaciniError.
    """
    link, repl = Link(transport.serial), Repl(transport)
    status = link.peek(_ASKING_S)
    if left_s := ((status or {}).get("alarm") or {}).get("learning_s"):
        raise PaciniError(
            f"The board is learning what is healthy for another {duration(left_s)}, and this "
            "would end that. Wait, or first press its button or run `pacini learn --stop`."
        )
    if status and for_replay:
        link.ask("replay on")
    repl.enter()
    try:
        yield repl
    except BaseException:
        with suppress(PaciniError, OSError):  # The first failure is the one to report.
            repl.restart()
        raise
    repl.restart()


@contextmanager
def _answering() -> Iterator[None]:
    try:
        yield
    except TransportError as error:
        if hasattr(error, "error_output"):
            raise BoardError(error.error_output) from None
        raise NoAnswerError(f"The board stopped answering ({error}). Reset it.") from None
