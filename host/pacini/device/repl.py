"""Running code on a board through mpremote's raw REPL."""

import ast
import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from ..errors import PaciniError

_ATTEMPTS = 3
_HANDSHAKE_S = 4
_WORK_S = 120


class BoardError(PaciniError):
    """An exception on the board; `cause` is the last line of its traceback."""

    def __init__(self, traceback: str) -> None:
        self.cause = traceback.strip().splitlines()[-1]
        super().__init__(f"The board raised {self.cause}. Reset it and try again.")


class Repl:
    def __init__(self, transport: SerialTransport) -> None:
        self.transport = transport

    def enter(self) -> None:
        """Stop whatever runs, and soft-reset into the raw REPL."""
        for _ in range(_ATTEMPTS):  # a board that is still booting misses the first Ctrl-C
            try:
                with redirect_stdout(io.StringIO()):  # mpremote prints what it read instead
                    self.transport.enter_raw_repl(timeout_overall=_HANDSHAKE_S)
                return
            except TransportError:
                continue
        raise PaciniError(
            "The board does not answer as MicroPython or CircuitPython. Reset it, check --port, "
            "and check that one of them is installed."
        )

    def run(self, code: str) -> str:
        with _answering():
            output, traceback = self.transport.exec_raw(code, timeout=_WORK_S)
        if traceback:
            raise BoardError(traceback.decode(errors="replace"))
        return str(output.decode(errors="replace"))

    def value(self, expression: str) -> Any:
        return ast.literal_eval(self.run(f"print(repr({expression}))").strip())

    def start(self, line: str) -> None:
        """Type a line at the ordinary prompt, for code that goes on to use the serial port."""
        self._prompt()
        self.transport.serial.write(line.encode() + b"\r")

    def write(self, path: str, content: bytes) -> None:
        with _answering():
            self.transport.fs_writefile(path, content, chunk_size=1024)

    def restart(self) -> None:
        """Soft-reset into main.py. Unlike a hard reset, that keeps a USB port open."""
        self.enter()
        self._prompt()
        self.transport.serial.write(b"\x04")
        self.transport.read_until(1, b"soft reboot\r\n", timeout_overall=_HANDSHAKE_S)

    def _prompt(self) -> None:
        self.transport.exit_raw_repl()
        self.transport.read_until(1, b">>> ", timeout_overall=_HANDSHAKE_S)


@contextmanager
def borrowed(transport: SerialTransport) -> Iterator[Repl]:
    """The board's raw REPL. Afterwards, whatever happens, the board runs its main.py again."""
    repl = Repl(transport)
    repl.enter()
    try:
        yield repl
    except BaseException:
        with suppress(PaciniError, OSError):  # the first failure is the one to report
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
        raise PaciniError(f"The board stopped answering ({error}). Reset it.") from None
