"""The board's serial port as a pty, served by a thread that runs the board."""

import os
import select
import threading
import time
import tty
from collections.abc import Callable
from contextlib import suppress

from .errors import PowerCutError
from .usb import UsbHost

# Once this much output waits behind a full pty, the host stops fetching from the board.
_BACKLOG_BYTES = 4096
_CATCH_UP_S = 0.01
# The running chip holds the GIL. A client in this process gets its turn only in the pauses,
# and mpremote reads a byte at a time.
_PAUSE_S = 50e-6
_PAUSE_PER_BYTE_S = 20e-6


class Port(threading.Thread):
    """Clients may come and go: the board sees DTR while one has `path` open."""

    def __init__(self, usb: UsbHost, step: Callable[[], float], real_time: bool) -> None:
        """`step` runs the board a little, and returns the emulated seconds that passed."""
        super().__init__(name="emulated Pico", daemon=True)
        self._usb = usb
        self._step = step
        self._real_time = real_time
        self._closing = False
        self._failure: Exception | None = None
        self._master, slave = os.openpty()
        self.path = os.ttyname(slave)
        tty.setraw(slave)
        os.close(slave)  # The master then reports a hang-up whenever there is no client.
        os.set_blocking(self._master, False)
        self._poller = select.poll()
        self._poller.register(self._master, select.POLLIN)

    def close(self) -> None:
        """Stop serving, and raise whatever stopped the board."""
        self._closing = True
        self.join()
        if self._failure:
            raise self._failure

    def run(self) -> None:
        """The thread's work: pass bytes both ways while the board runs."""
        try:
            with suppress(PowerCutError):  # The client loses its port, as with a real board.
                self._serve()
        except Exception as failure:
            self._failure = failure
        finally:
            os.close(self._master)

    def _serve(self) -> None:
        due = time.monotonic()
        while not self._closing:
            self._listen()
            # Time lost while the board was busy is not made up while it sleeps.
            due = max(due, time.monotonic() - _CATCH_UP_S) + self._step()
            pause_s = _PAUSE_S + _PAUSE_PER_BYTE_S * self._forward()
            time.sleep(max(pause_s, due - time.monotonic()) if self._real_time else pause_s)

    def _listen(self) -> None:
        events = dict(self._poller.poll(0)).get(self._master, 0)
        self._usb.opened = not events & select.POLLHUP
        if events & select.POLLIN:
            with suppress(OSError):  # The client may just have left.
                self._usb.write(os.read(self._master, 1 << 16))

    def _forward(self) -> int:
        backlog, sent = self._usb.received, 0
        if not self._usb.opened:
            backlog.clear()
        if backlog:
            with suppress(OSError):  # The client may not be reading, or may just have left.
                sent = os.write(self._master, backlog)
            del backlog[:sent]
        self._usb.backed_up = len(backlog) > _BACKLOG_BYTES
        return sent
