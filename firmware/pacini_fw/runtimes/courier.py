"""Serial output from a thread of its own, because an ESP32 cannot tell if a write will block.

On an ESP32 a write waits for a 115,200-baud UART, and for 500 ms if a USB port is open but unread.
The other threads keep running during that wait. A soft reset ends this thread.
"""

import _thread
import sys

_SLOTS = 8

# `send` fills this ring and the thread empties it. It has no lock, which Ctrl-C could leave held.
_ring = [b""] * _SLOTS
_free_at = 0
_bell = _thread.allocate_lock()  # `send` releases this lock to wake the thread.


def send(data: bytes) -> bool:
    """Queue all of `data` and return True. If there is no room, queue nothing and return False."""
    global _free_at
    room = not _ring[_free_at]
    if room and data:
        _ring[_free_at], _free_at = data, (_free_at + 1) % _SLOTS
    if _bell.locked():
        _bell.release()
    return room


def _deliver() -> None:
    at = 0
    while True:
        _bell.acquire()
        while _ring[at]:
            sys.stdout.buffer.write(_ring[at])
            _ring[at], at = b"", (at + 1) % _SLOTS


_thread.start_new_thread(_deliver, ())
