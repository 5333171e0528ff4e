"""The raw REPL, spoken straight to the emulated USB host. Time limits are in emulated time."""

import ast
from collections.abc import Callable
from contextlib import suppress
from textwrap import dedent
from typing import Any

from .errors import BoardError
from .usb import UsbHost

_INTERRUPT, _RAW, _END = b"\x03", b"\x01", b"\x04"
_ATTEMPTS = 100
_ATTEMPT_S = 0.05
_WORK_S = 30.0


class Repl:
    """The board's raw REPL, in emulated time."""

    def __init__(
        self, usb: UsbHost, run_until: Callable[[Callable[[], object], float], None]
    ) -> None:
        self._usb = usb
        self._run_until = run_until

    def enter(self) -> None:
        """Stop the running program and enter the raw REPL. Variables stay, as nothing is reset."""
        usb = self._usb
        usb.opened = usb.reading = True
        usb.read()
        self._run_until(lambda: usb.enumerated, _WORK_S)
        for _ in range(_ATTEMPTS):  # Ctrl-C may discard the bytes that were sent with it.
            with suppress(TimeoutError):
                usb.write(b"\r" + _INTERRUPT + b"\r" + _RAW)
                self._take(b"raw REPL; CTRL-B to exit\r\n>", _ATTEMPT_S)
                break
        # The board may still answer earlier attempts, so a unique reply marks where those end.
        usb.write(b"print('in step')" + _END)
        self._take(b"OKin step\r\n" + 2 * _END + b">", _WORK_S)

    def start(self, code: str) -> None:
        """Send code and let it begin; `finish` waits for it."""
        self._usb.write((dedent(code) or "pass").encode() + _END)
        self._take(b"OK", _WORK_S)

    def finish(self, within_s: float = _WORK_S) -> str:
        """Wait for the code to end, and return what it printed. Raises BoardError if it raised."""
        printed = self._take(_END, within_s)
        if traceback := self._take(_END + b">", _WORK_S):
            raise BoardError(traceback)
        return printed

    def run(self, code: str, within_s: float = _WORK_S) -> str:
        """Do `start` and then `finish`."""
        self.start(code)
        return self.finish(within_s)

    def value(self, expression: str) -> Any:
        """The value of an expression on the board, if it is a literal."""
        return ast.literal_eval(self.run(f"print(repr(({expression})))"))

    def _take(self, ending: bytes, within_s: float) -> str:
        received = self._usb.received
        self._run_until(lambda: ending in received, within_s)
        text, _, received[:] = received.partition(ending)
        return text.decode(errors="replace").replace("\r\n", "\n")
