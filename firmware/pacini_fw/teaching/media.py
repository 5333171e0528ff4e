"""Where the store's bytes lie. Once a write has returned, it survives a power cut."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

ERASED = b"\xff"
PAGE_BYTES = 4096  # Flash is erased in pages of this size.
_PIECE = 256  # Memory is read in pieces this small, because a splintered heap may have no more.


class Medium:
    """Holds a log of up to `capacity` bytes."""

    capacity = 0

    if TYPE_CHECKING:  # Each subclass defines these, so a board needs no copy here.

        def size(self) -> int:
            """How many bytes the log has."""

        def read(self, at: int, size: int) -> bytes:
            """`size` bytes of the log from position `at`; fewer at the medium's end."""

        def append(self, record: bytes) -> None:
            """Add a record, for which there is `room`, at the end of the log."""

        def replace(self, records: "Iterable[bytes]") -> None:
            """Make these records the whole log. If they raise ValueError, the old log stays."""

        def erase(self) -> None:
            """Leave an empty log."""

    def room(self) -> int:
        """How many bytes `append` can take without putting the others at risk."""
        return self.capacity - self.size()

    def has_space(self, size: int) -> bool:
        """Whether other files have left room to add `size` bytes, and to rewrite the log."""
        return True

    def risk(self) -> "str | None":
        """A message for the user if a power cut during `replace` could lose the log; else None."""
        return None


class MemoryMedium(Medium):
    """A log in one sector of flash. Appending erases nothing; replacing first erases all."""

    def __init__(self, memory: "Any") -> None:
        self._memory = memory
        self.capacity = len(memory)

    def size(self) -> int:
        return self.written(self.capacity)

    def written(self, end: int) -> int:
        """The end of the written data before `end`, ignoring trailing erased (0xFF) bytes."""
        for at in reversed(range(0, end, _PIECE)):
            if size := len(self.read(at, min(_PIECE, end - at)).rstrip(ERASED)):
                return at + size
        return 0

    def read(self, at: int, size: int) -> bytes:
        return bytes(self._memory[at : min(at + size, self.capacity)])

    def append(self, record: bytes) -> None:
        at = self.size()
        self._memory[at : at + len(record)] = record

    def risk(self) -> "str | None":
        return (
            "the store's memory is used up; on a computer, `pacini examples compact` frees what "
            "was forgotten, and `pacini examples forget` removes a class"
        )

    def replace(self, records: "Iterable[bytes]") -> None:
        content = b"".join(records)
        self._memory[0 : self.capacity] = content + ERASED * (self.capacity - len(content))

    def erase(self) -> None:
        self.replace(())
