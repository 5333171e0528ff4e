"""The store in an nRF52840's `microcontroller.nvm`."""

import binascii
import struct

from . import records
from .media import ERASED, PAGE_BYTES, Medium, MemoryMedium

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_CHUNK_BYTES = 512
# A page's header is a record of this version. Firmware that knows only plain logs takes it for the
# work of a newer Pacini, and so leaves the store alone.
_HEADER_VERSION = 2
_HEADER = "<III"  # It holds a sequence number, and the size and CRC-32 of the page's log.
_HEADER_BYTES = len(records.pack([], bytes(struct.calcsize(_HEADER))))


class TwoPageMedium(Medium):
    """Two pages, each erased by any write to it. The log is written whole to each in turn.

    Memory with no intact header holds a plain log from its start, as store format 1 has it.
    """

    capacity = PAGE_BYTES - _HEADER_BYTES

    def __init__(self, memory: "Any") -> None:
        self._memory, self._whole = memory, MemoryMedium(memory)
        self._size = 0
        self._find()

    def size(self) -> int:
        return self._size

    def read(self, at: int, size: int) -> bytes:
        return self._whole.read(self._start + at, min(size, self._size - at))

    def room(self) -> int:
        return 0

    def risk(self) -> "str | None":
        return self._whole.risk() if self._size > self.capacity else None

    def replace(self, records: "Iterable[bytes]") -> None:
        # Header and log share one buffer, since the heap may have no room for two.
        page = bytearray(_HEADER_BYTES)
        for record in records:
            page.extend(record)
        log = memoryview(page)[_HEADER_BYTES:]
        if len(log) > self.capacity:  # Only a plain log can be too long for one page.
            self._whole.replace((bytes(log),))
        else:
            page[:_HEADER_BYTES] = _header(self._turn + 1, len(log), binascii.crc32(log))
            at = self._spare_page()
            self._memory[at : at + len(page)] = page
        self._find()

    def erase(self) -> None:
        spare = self._spare_page()
        # The spare page goes first, or a power cut in between would bring its older log back.
        for at in (spare, PAGE_BYTES - spare):
            self._memory[at : at + PAGE_BYTES] = ERASED * PAGE_BYTES
        self._find()

    def _spare_page(self) -> int:
        return 0 if self._start >= PAGE_BYTES else PAGE_BYTES

    def _find(self) -> None:
        self._turn = self._start = 0
        for at in (0, PAGE_BYTES):
            header = self._whole.read(at, _HEADER_BYTES)
            turn, size, _ = struct.unpack(_HEADER, records.tail(header, struct.calcsize(_HEADER)))
            checksum = self._checksum(at + _HEADER_BYTES, min(size, self.capacity))
            if turn > self._turn and header == _header(turn, size, checksum):
                self._turn, self._start, self._size = turn, at + _HEADER_BYTES, size
        if not self._turn:
            self._size = self._plain_size()

    def _checksum(self, start: int, size: int) -> int:
        checksum = 0
        for at in range(0, size, _CHUNK_BYTES):
            chunk = self._whole.read(start + at, min(_CHUNK_BYTES, size - at))
            checksum = binascii.crc32(chunk, checksum)
        return checksum

    def _plain_size(self) -> int:
        """The size of a headerless log, ignoring an interrupted first write to the second page."""
        first = self._whole.written(PAGE_BYTES)
        starts = [self._whole.read(at, len(records.MAGIC)) for at in (0, PAGE_BYTES)]
        return first if first <= self.capacity and records.MAGIC in starts else self._whole.size()


def _header(turn: int, size: int, checksum: int) -> bytes:
    return records.pack([], struct.pack(_HEADER, turn, size, checksum), _HEADER_VERSION)
