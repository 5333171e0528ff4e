"""A bounded series of numbered files, of which only the newest is added to."""

import os

from ..teaching import file_size, records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_FEWEST_FILES = 2
_SPARE_BYTES = 256 * 1024  # `flash` needs this much room for a new firmware beside the old.


class Content:
    """A file's bytes, as `records` reads them."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    def size(self) -> int:
        """How many there are."""
        return len(self._content)

    def read(self, at: int, size: int) -> bytes:
        """Some of them."""
        return self._content[at : at + size]


class Series:
    """Keeps at most `most` files of up to `file_bytes`, by removing the oldest.

    Nothing is ever rewritten, so a power cut can spoil only the entry that is being added.
    """

    def __init__(self, folder: str, kind: str, file_bytes: int, most: int) -> None:
        self._folder, self._kind, self._file_bytes, self._most = folder, kind, file_bytes, most
        names = os.listdir(folder) if file_size(folder) >= 0 else []
        endings = (name[len(kind) + 1 :] for name in names if name.startswith(kind + "-"))
        self.numbers = sorted(int(ending) for ending in endings if ending.isdigit()) or [0]

    def path(self, number: int) -> str:
        """The path of the file with that number."""
        return f"{self._folder}/{self._kind}-{number}"

    def append(self, entry: bytes, catch_up: "Callable[[], None]") -> None:
        """Add an entry. Raises OSError if the flash is full.

        Each step may erase a block, and a sensor's buffer may outlast only one erase. So `catch_up`
        is called between them.
        """
        numbers = self.numbers
        size = file_size(self.path(numbers[-1]))
        if size < 0 and file_size(self._folder) < 0:
            os.mkdir(self._folder)
        if is_new := size > 0 and size + len(entry) > self._file_bytes:
            numbers.append(numbers[-1] + 1)
        catch_up()
        with open(self.path(numbers[-1]), "ab") as file:
            catch_up()
            file.write(entry)
            catch_up()
        catch_up()
        # Where room is short the series stops growing, but it gives up nothing that it has.
        is_short = is_new and len(numbers) > _FEWEST_FILES and not self._may_grow()
        for _ in range(max(is_short, len(numbers) - self._most)):
            catch_up()
            if file_size(path := self.path(numbers.pop(0))) >= 0:
                os.remove(path)

    def last(self) -> "bytes | None":
        """The newest entry that is whole. It reads every file, so those must be small."""
        last = None
        for path in map(self.path, self.numbers):
            if file_size(path) > 0:
                with open(path, "rb") as file:
                    for _, entry in records.intact_records(Content(file.read())):
                        last = entry if records.version(entry) == records.VERSION else last
        return last

    def _may_grow(self) -> bool:
        if len(self.numbers) > self._most:
            return False
        _, block_bytes, blocks, _, free = os.statvfs(self._folder)[:5]
        # littlefs may count blocks twice, and then its free count wraps around.
        return bool(free <= blocks and block_bytes * free > _SPARE_BYTES + self._file_bytes)
