"""The store as a file, which is where MicroPython keeps it."""

import os

from . import file_size
from .media import Medium

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_PAGE = 1024  # This much is read at once, since opening a file takes milliseconds.
_SPARE_BLOCKS = 2  # To append, littlefs copies the last block of a file and may begin another.


class FileMedium(Medium):
    """A log in a file. littlefs commits an append when it closes, and a rename in one step."""

    capacity = 1 << 20

    def __init__(self, path: str) -> None:
        self._path, self._fresh = path, path + ".new"
        self._page_at, self._page = 0, b""
        # FAT removes a file before it renames another over it, and the power may fail between.
        if file_size(path) < 0 <= file_size(self._fresh):
            os.rename(self._fresh, path)

    def size(self) -> int:
        return max(0, file_size(self._path))

    def read(self, at: int, size: int) -> bytes:
        if not self._page_at <= at <= self._page_at + len(self._page) - size:
            self._page = b""
            with open(self._path, "rb") as file:
                file.seek(at)
                self._page_at, self._page = at, file.read(max(size, _PAGE))
        return self._page[at - self._page_at : at - self._page_at + size]

    def append(self, record: bytes) -> None:
        with open(self._path, "ab") as file:
            file.write(record)

    def has_space(self, size: int) -> bool:
        folder, slash, _ = self._path.rpartition("/")
        _, block_bytes, blocks, _, free = os.statvfs(folder or slash or os.getcwd())[:5]
        if free > blocks:  # littlefs may count blocks twice, and then its free count wraps around.
            return False
        return bool(block_bytes * (free - _SPARE_BLOCKS) >= self.size() + size)

    def replace(self, records: "Iterable[bytes]") -> None:
        try:
            with open(self._fresh, "wb") as file:
                for record in records:
                    file.write(record)
        except (OSError, ValueError):
            _remove(self._fresh)
            raise
        self._page = b""
        os.rename(self._fresh, self._path)

    def erase(self) -> None:
        self._page = b""
        _remove(self._fresh)
        _remove(self._path)


def _remove(path: str) -> None:
    if file_size(path) >= 0:
        os.remove(path)
