"""Where the store's bytes lie. A write has lasted by the time that it returns."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_ERASED = 0xFF
_PAGE = 2048  # read at once, since opening a file takes milliseconds


class FileMedium:
    """littlefs commits an append when its file closes, and a rename in one step."""

    capacity = 1 << 20

    def __init__(self, path: str) -> None:
        self._path = path
        self._page_at, self._page = 0, b""

    def size(self) -> int:
        try:
            return int(os.stat(self._path)[6])
        except OSError:
            return 0

    def read(self, at: int, size: int) -> bytes:
        if not self._page_at <= at <= self._page_at + len(self._page) - size:
            with open(self._path, "rb") as file:
                file.seek(at)
                self._page_at, self._page = at, file.read(max(size, _PAGE))
        return self._page[at - self._page_at : at - self._page_at + size]

    def append(self, record: bytes) -> None:
        with open(self._path, "ab") as file:
            file.write(record)

    def replace(self, records: "Iterable[bytes]") -> None:
        fresh = self._path + ".new"
        try:
            with open(fresh, "wb") as file:
                for record in records:
                    file.write(record)
        except OSError:
            os.remove(fresh)
            raise
        self._page = b""
        os.rename(fresh, self._path)

    def erase(self) -> None:
        self._page = b""
        if self.size():
            os.remove(self._path)


class MemoryMedium:
    """A sector of flash. Appending erases nothing; replacing erases all before it writes."""

    def __init__(self, memory: "Any") -> None:
        self._memory = memory
        self.capacity = len(memory)

    def size(self) -> int:
        content = self._memory[0 : self.capacity]
        size = len(content)
        while size and content[size - 1] == _ERASED:
            size -= 1
        return size

    def read(self, at: int, size: int) -> bytes:
        return bytes(self._memory[at : min(at + size, self.capacity)])

    def append(self, record: bytes) -> None:
        at = self.size()
        self._memory[at : at + len(record)] = record

    def replace(self, records: "Iterable[bytes]") -> None:
        content = b"".join(records)
        self._memory[0 : self.capacity] = content + bytes([_ERASED]) * (
            self.capacity - len(content)
        )

    def erase(self) -> None:
        self.replace(())
