"""The virtual board: MicroPython's unix port behind a serial port of its own."""

import errno
import fcntl
import os
import select
import subprocess
import termios
import threading
import time
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import PaciniError
from .interpreter import find_interpreter

FLASH_BYTES = 1408 * 1024  # A Pico has this much for its files.
_HEAP = "heapsize=1M"  # This is more than a Pico has, since pointers are twice as wide.
_BOOT = Path(__file__).with_name("scripts") / "virtual_boot.py"
_BOOT_S = 10
_LOADING_S = 1  # After its first output, a board gets this long to load its program.
_MOST_GREETING_BYTES = 512  # Much more could fill the cable, which nobody reads yet.
# A process hears Ctrl-C only from its controlling terminal, which is the first that its new
# session opens. So a shell opens the pty, and then becomes the interpreter.
_ON_TERMINAL = 'exec "$@" <>"$0" >&0 2>&0'


@contextmanager
def virtual_board(folder: Path) -> Iterator[str]:
    """Power up a board whose flash is kept in `folder`, and yield the name of its port.

    A new board has littlefs at the root, as a Pico has. A FAT image is at /flash, as on a pyboard.
    """
    interpreter, image = find_interpreter(), folder / "flash.img"
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        lock = stack.enter_context((folder / "flash.lock").open("w"))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PaciniError(
                f"The virtual board in {folder} is in use. Let the other command finish."
            ) from None
        if not image.exists():
            blank = image.with_suffix(".part")
            blank.write_bytes(b"\xff" * FLASH_BYTES)
            subprocess.run([interpreter, _BOOT, blank, "format"], check=True)
            blank.replace(image)
        # A pty, unlike a socket, is closed to the machine's other users.
        cable, port = _raw_pty()
        stack.callback(os.close, cable)
        stack.callback(os.close, port)
        board = _Board(interpreter, image, cable)
        board.boot("power")
        relay = threading.Thread(target=board.relay, daemon=True)
        relay.start()
        try:
            yield os.ttyname(port)
        finally:
            board.powered = False
            relay.join()


def _raw_pty() -> tuple[int, int]:
    master, slave = os.openpty()
    tty.setraw(slave)
    os.set_blocking(master, False)
    return master, slave


def _hear_ctrl_c(terminal: int) -> None:
    """Make the terminal turn Ctrl-C into SIGINT, the only form that the unix port obeys."""
    settings = termios.tcgetattr(terminal)
    settings[tty.LFLAG] |= termios.ISIG | termios.NOFLSH
    for key in (termios.VQUIT, termios.VSUSP):
        settings[tty.CC][key] = bytes([os.fpathconf(terminal, "PC_VDISABLE")])
    termios.tcsetattr(terminal, termios.TCSANOW, settings)


@contextmanager
def _unless_hung_up() -> Iterator[None]:
    """Pass over the error that a pty gives once its other end has gone."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.EIO:
            raise


def _read(end: int, most: int = 4096) -> bytes:
    """Read from a pty. Once its other end has closed, macOS gives no bytes and Linux raises EIO."""
    with _unless_hung_up():
        return os.read(end, most)
    return b""


class _Board:
    """Passes bytes between the cable and the interpreter, and boots it again when it exits.

    Each boot has a pty of its own, since macOS revokes a terminal when its session's leader exits.
    """

    def __init__(self, interpreter: Path, image: Path, cable: int) -> None:
        self.powered = True
        self._interpreter, self._image, self._cable = interpreter, image, cable

    def boot(self, how: str) -> None:
        if not (greeting := self._start(how)):
            self._stop()
            raise PaciniError(f"{self._interpreter} did not start. Check that it runs.")
        if b"Traceback" in greeting[:20] and how == "power":
            self._stop()
            raise PaciniError(f"{self._image} is damaged. Delete it to get a blank board.")
        os.write(self._cable, greeting)
        if how == "raw":
            os.write(self._console, b"\x01")

    def relay(self) -> None:
        to_board = to_host = last_words = b""
        while self.powered:
            cable, console = self._cable, self._console
            to_read = [end for end, held in ((cable, to_board), (console, to_host)) if not held]
            to_write = [end for end, held in ((cable, to_host), (console, to_board)) if held]
            readable, writable, _ = select.select(to_read, to_write, [], 0.02)
            if cable in writable:
                to_host = to_host[os.write(cable, to_host) :]
            if console in writable:
                with _unless_hung_up():
                    to_board = to_board[os.write(console, to_board) :]
            if cable in readable:
                to_board = os.read(cable, 4096)
            if console in readable:
                to_host = _read(console)
                last_words = (last_words + to_host)[-4:]
                if not to_host:
                    # A soft reset ends the process. After one from the raw REPL, which answers
                    # "OK", a real board comes back in the raw REPL.
                    self._stop()
                    self.boot("raw" if last_words == b"OK\r\n" else "soft")
        self._stop()

    def _start(self, how: str) -> bytes:
        """Start the interpreter on a new pty. Returns its greeting; empty if it failed."""
        self._console, terminal = _raw_pty()
        try:
            _hear_ctrl_c(terminal)
            command = map(str, [self._interpreter, "-X", _HEAP, "-i", _BOOT, self._image, how])
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _ON_TERMINAL, os.ttyname(terminal), *command],
                env={},
                start_new_session=True,
            )
            return self._greeting()
        finally:
            os.close(terminal)  # So the pty closes when the interpreter exits, on every system.

    def _greeting(self) -> bytes:
        """Wait briefly for Pacini's first line or for a prompt, and return what was printed.

        Input is held back meanwhile. Ctrl-C kills an interpreter that has printed nothing yet, and
        can leave one that is loading code with a lock held, and hung for good.
        """
        printed, deadline = b"", time.monotonic() + _BOOT_S
        while time.monotonic() < deadline and len(printed) < _MOST_GREETING_BYTES:
            is_readable = select.select([self._console], [], [], 0.02)[0]
            if is_readable and (more := _read(self._console, _MOST_GREETING_BYTES)):
                printed += more
                deadline = min(deadline, time.monotonic() + _LOADING_S)
            if b'"ready"' in printed or b">>> " in printed or self._process.poll() is not None:
                break
        return printed

    def _stop(self) -> None:
        self._process.kill()
        # The pty is closed before the wait, since a process may not end until its output is read.
        os.close(self._console)
        self._process.wait()
