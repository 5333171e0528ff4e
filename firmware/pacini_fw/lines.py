"""Command lines from the serial port, read without blocking."""

import select
import sys

LONGEST = 240  # bytes; an ESP32 buffers 260


class LineReader:
    def __init__(self) -> None:
        self._poller = select.poll()
        self._poller.register(sys.stdin, select.POLLIN)
        self._byte = bytearray(1)
        self._line = bytearray(LONGEST + 1)
        self._length = 0

    def read(self, wait_ms: int) -> "bytes | None":
        """The next whole line. One that is too long is cut to one byte more than LONGEST."""
        while self._readable(wait_ms):
            wait_ms = 0
            if not sys.stdin.buffer.readinto(self._byte):
                raise EOFError
            byte = self._byte[0]
            if byte in b"\r\n":
                length, self._length = self._length, 0
                if length:
                    return bytes(self._line[:length])
            elif byte in b"\b\x7f":
                self._length = max(0, self._length - 1)
            elif self._length <= LONGEST:
                self._line[self._length] = byte
                self._length += 1
        return None

    def _readable(self, wait_ms: int) -> bool:
        for _ in self._poller.ipoll(wait_ms):  # unlike poll(), this allocates nothing
            return True
        return False
