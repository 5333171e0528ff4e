"""From `--port` to an open connection."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport
from serial import SerialException
from serial.tools.list_ports import comports

from ..errors import PaciniError
from .interpreter import find_interpreter
from .link import Link
from .repl import Repl, borrowed

_READ_S = 2
_WRITE_S = 10
_SHORTCUTS = {"a": "/dev/ttyACM", "u": "/dev/ttyUSB", "c": "COM"}


class NoBoardError(PaciniError):
    """A search for a board on USB found none."""


class _Transport(SerialTransport):  # type: ignore[misc]
    """Limits the whole time of a read, since a board that has rebooted may print for ever.

    mpremote itself limits only the silence between two bytes.
    """

    def read_until(
        self,
        min_num_bytes: int,
        ending: bytes,
        timeout: float = 10,
        data_consumer: Callable[[bytes], None] | None = None,
        timeout_overall: float | None = None,
    ) -> bytes:
        heard, deadline = bytearray(), time.monotonic() + (timeout_overall or timeout)
        while not heard.endswith(ending) and time.monotonic() < deadline:
            heard += (byte := self.serial.read(1))
            if data_consumer:
                data_consumer(byte)
        return bytes(heard)


@contextmanager
def connect(port: str) -> Iterator[SerialTransport]:
    """Open the board that a `--port` value names, and close it afterwards. Raises PaciniError."""
    with ExitStack() as stack:
        device = _device(port, stack)
        try:
            transport = _Transport(device, timeout=_READ_S)
        except (TransportError, ValueError):
            raise PaciniError(
                f"Cannot open {device}. Check that the board is plugged in there, that no other "
                "program (Thonny, mpremote) has it open, and that you may use serial ports."
            ) from None
        transport.serial.write_timeout = _WRITE_S
        try:
            yield transport
        except SerialException as error:
            raise PaciniError(f"Lost the board on {port}: {error}. Plug it in again.") from None
        finally:
            with suppress(OSError):
                transport.close()


@contextmanager
def console(port: str) -> Iterator[Link]:
    """Open a board that runs Pacini, and greet it."""
    with connect(port) as transport:
        link = Link(transport.serial)
        link.greet()
        yield link


@contextmanager
def stopped(port: str) -> Iterator[Repl]:
    """Open a board and stop its program. Afterwards the program starts again."""
    with connect(port) as transport, borrowed(transport) as repl:
        yield repl


def _device(port: str, stack: ExitStack) -> str:
    kind, _, detail = port.partition(":")
    if kind == "virtual":
        find_interpreter()  # On Windows this gives advice, where the import below would crash.
        from .virtual import virtual_board

        folder = detail or stack.enter_context(tempfile.TemporaryDirectory())
        return stack.enter_context(virtual_board(Path(folder).expanduser()))
    if port == "auto" or kind == "id":
        return _attached(detail)
    if re.fullmatch(r"[auc]\d+", port):
        return _SHORTCUTS[port[0]] + port[1:]
    return port.removeprefix("port:")


def _attached(serial_number: str) -> str:
    on_usb = (port for port in comports() if port.vid)
    found = sorted(port.device for port in on_usb if serial_number in ("", port.serial_number))
    if not found:
        raise NoBoardError(
            "No board was found. Plug one in with a data cable, name its port with --port, "
            "or try the virtual board with --port virtual:FOLDER."
        )
    if len(found) > 1:
        raise PaciniError(f"Several boards are attached: {', '.join(found)}. Pick one with --port.")
    return found[0]
