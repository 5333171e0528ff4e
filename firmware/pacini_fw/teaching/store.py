"""Taught examples as a log: each change is one appended record, or did not happen."""

from . import records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .media import FileMedium, MemoryMedium

_ENOSPC = 28
_SLACK = 4096  # bytes of dead records that are not yet worth a compaction


class StoreError(ValueError):
    pass


class Lesson:
    """The examples of one teaching. Its `basis` says what their values measure."""

    def __init__(self, fields: "list[Any]", at: int, size: int) -> None:
        self.number: int = fields[1]
        self.label: str = fields[2]
        self.count: int = fields[3]
        self.basis: list[Any] = fields[4]
        self.at, self.size = at, size


class Store:
    def __init__(self, medium: "FileMedium | MemoryMedium") -> None:
        self._medium = medium
        self._load()

    def values(self, lesson: Lesson) -> bytes:
        """Little-endian 16-bit values, example after example."""
        return records.unpack(self._medium.read(lesson.at, lesson.size))[1]

    def add(self, label: str, count: int, basis: "list[Any]", values: bytes) -> None:
        self._append(["lesson", self._last_number + 1, label, count, basis], values)

    def drop(self, lessons: "list[Lesson]") -> None:
        numbers = [lesson.number for lesson in lessons]
        if len(lessons) == len(self.lessons) and not self.newer:
            self.erase()
        else:
            self._append(["drop", numbers])

    def rename(self, old: str, new: str) -> None:
        self._append(["rename", [one.number for one in self.lessons if one.label == old], new])

    def erase(self) -> None:
        self._medium.erase()
        self._load()

    def compact(self) -> None:
        """Write the living lessons anew, without the records that they have outlived."""
        self._medium.replace(self._packed(lesson) for lesson in self.lessons)
        self._load()

    def check_writable(self) -> None:
        if self.newer:
            raise StoreError("a newer Pacini stored examples here; upgrade, or forget them all")
        if self._foreign:
            raise StoreError("the store's memory holds other data; forgetting all erases it")

    def _packed(self, lesson: Lesson) -> bytes:
        fields = ["lesson", lesson.number, lesson.label, lesson.count, lesson.basis]
        return records.pack(fields, self.values(lesson))

    def _append(self, fields: "list[Any]", values: bytes = b"") -> None:
        self.check_writable()
        medium, record = self._medium, records.pack(fields, values)
        try:
            if medium.size() > 2 * sum(lesson.size for lesson in self.lessons) + _SLACK:
                self.compact()
            if medium.size() + len(record) <= medium.capacity:
                medium.append(record)
            else:
                self._rewrite_with(fields, record if values else b"")
        except OSError as error:
            cause = "is full; remove some files" if error.args[0] == _ENOSPC else f"gave {error}"
            raise StoreError("nothing was changed: the board's flash " + cause)
        finally:
            self._load()

    def _rewrite_with(self, fields: "list[Any]", new_lesson: bytes) -> None:
        """For a medium with no room left to note a change: write its outcome instead."""
        if not new_lesson:
            self._apply(fields, 0, 0)
        outcome = [self._packed(lesson) for lesson in self.lessons] + [new_lesson]
        if sum(map(len, outcome)) > self._medium.capacity:
            raise StoreError("the store is full; forget some examples")
        self._medium.replace(outcome)

    def _load(self) -> None:
        self.lessons: list[Lesson] = []
        self.newer = False
        self._last_number = sound = 0
        for at, record in records.sound_records(self._medium):
            sound += len(record)
            if records.version(record) > records.VERSION:
                self.newer = True
            else:
                self._apply(records.unpack(record)[0], at, len(record))
        size = self._medium.size()
        self.damaged_bytes = size - sound
        # On CircuitPython the memory could be in use by the user's own program.
        start = self._medium.read(0, min(size, len(records.MAGIC))) if size else b""
        self._foreign = not sound and not records.MAGIC.startswith(start)

    def _apply(self, fields: "list[Any]", at: int, size: int) -> None:
        if fields[0] == "lesson":
            if self.lessons and self.lessons[-1].basis == fields[4]:
                fields[4] = self.lessons[-1].basis  # one copy in memory serves them all
            self.lessons.append(Lesson(fields, at, size))
            self._last_number = fields[1]
        elif fields[0] == "drop":
            self.lessons = [one for one in self.lessons if one.number not in fields[1]]
        else:
            for lesson in self.lessons:
                if lesson.number in fields[1]:
                    lesson.label = fields[2]
