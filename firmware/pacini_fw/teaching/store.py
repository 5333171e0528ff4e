"""Taught examples as a log: each change is one appended record, or did not happen."""

from collections import namedtuple

from ..headroom import tidily
from ..text import mended
from . import records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .media import Medium

_ENOSPC = 28
_FULL = "the store is full; forget some examples"
_SLACK = 4096  # Up to this many bytes of dead records are not worth a compaction.
_UNDO_BYTES = 32  # This much stays free after a lesson, for the record that takes it back.

# A lesson is one teaching. `basis` says what its values measure, and its record lies at `at`.
StoredLesson = namedtuple("StoredLesson", ("number", "label", "examples", "basis", "at", "size"))


class StoreError(ValueError):
    """A change was refused or failed. The message tells the user what to do."""


class OnlyCopyError(StoreError):
    """The change would erase the examples before it had written them anew."""


class Store:
    """The `lessons` on a medium. Until `load`, it holds none and refuses every change.

    A change that cannot be made raises StoreError.
    """

    def __init__(self, medium: "Medium") -> None:
        self.medium = medium
        self.lessons: list[StoredLesson] = []
        self.copied = False  # The host sets this once it has a copy, which makes erasing safe.
        self.unload()

    def load(self) -> "Store":
        """Read the log into `lessons`, and return the store."""
        self.unload()
        lessons: list[StoredLesson] = []
        intact = 0
        try:
            for at, record in tidily(records.intact_records(self.medium)):
                intact += len(record)
                if records.version(record) > records.VERSION:
                    self.newer = True
                else:
                    self._apply(records.fields_of(record), lessons, at, len(record))
        except MemoryError:
            lessons.clear()  # A stale pointer on the stack could keep the list alive.
            raise
        size = self.medium.size()
        self.damaged_bytes = size - intact
        # On CircuitPython the memory could be in use by the user's own program.
        start = self.medium.read(0, min(size, len(records.MAGIC))) if size else b""
        self._foreign = not intact and not records.MAGIC.startswith(start)
        self.lessons, self.loaded = lessons, True
        self.is_marked = bool(intact and not (lessons or self.newer))
        return self

    def values(self, lesson: StoredLesson) -> bytes:
        """Read a lesson's examples: little-endian 16-bit values, one example after another."""
        return records.values_of(self.medium.read(lesson.at, lesson.size))

    def add(self, label: str, examples: int, basis: "list[Any]", values: bytes) -> None:
        """Store a lesson of that many `examples`, whose `values` measure what `basis` says."""
        self._write(["lesson", self._last_number + 1, label, examples, basis], values)

    def mark(self) -> None:
        """Note in an empty store that a learning has begun, by a record that changes nothing."""
        if not self.medium.size():
            self._write(["drop", []])
            self.is_marked = True

    def drop(self, lessons: "list[StoredLesson]") -> None:
        """Remove these lessons. If they are all that there is, the medium is erased."""
        if self.loaded and len(lessons) == len(self.lessons) and not self.newer:
            self.erase()
        else:
            self._write(["drop", [lesson.number for lesson in lessons]])

    def rename(self, old: str, new: str) -> None:
        """Give the label `new` to every lesson that has the label `old`."""
        self._write(["rename", [one.number for one in self.lessons if one.label == old], new])

    def erase(self) -> None:
        """Empty the medium, whatever it holds."""
        self.medium.erase()
        self.load()

    def compact(self) -> None:
        """Rewrite the log with only the current lessons, which frees the space of dropped ones."""
        self.check_writable()
        self._replace(self.lessons, b"")

    def free_bytes(self) -> int:
        """What is left for lessons, once the store is compacted."""
        return self.medium.capacity - _UNDO_BYTES - self._living_bytes()

    def lesson_bytes(self, label: str, examples: int, basis: "list[Any]") -> int:
        """What the next lesson's record takes beside its values."""
        return len(records.pack(["lesson", self._last_number + 1, label, examples, basis]))

    def check_room(self, size: int) -> None:
        """Refuse a lesson whose record has this many bytes, if it could not be stored."""
        if size > self.free_bytes():
            raise StoreError(_FULL)
        if size + _UNDO_BYTES > self.medium.room():
            self._check_replaceable()

    def check_writable(self) -> None:
        """Raise StoreError if it is not loaded, or holds a newer Pacini's or foreign data."""
        if not self.loaded:
            raise StoreError("there was no memory to read the store; free some, and start again")
        if self.newer:
            raise StoreError("a newer Pacini stored examples here; upgrade, or forget them all")
        if self._foreign:
            raise StoreError("the store's memory holds other data; forgetting all erases it")

    def unload(self) -> None:
        """Free the list of lessons. The medium keeps them."""
        self.lessons = []
        self._names: dict[str, str] = {}
        self.loaded = self.newer = self._foreign = self.is_marked = False
        self.damaged_bytes = self._last_number = 0

    def _living_bytes(self) -> int:
        return sum(lesson.size for lesson in self.lessons)

    def _write(self, fields: "list[Any]", values: bytes = b"") -> None:
        self.check_writable()
        medium, record = self.medium, records.pack(fields, values)
        if values:
            self.check_room(len(record))
        try:
            if medium.size() > 2 * self._living_bytes() + _SLACK and not medium.risk():
                self.compact()
            if len(record) + (_UNDO_BYTES if values else 0) <= medium.room():
                self._append(fields, record)
            elif values:
                self._replace(self.lessons, record)
            else:  # There is no room to append the change, so the log is rewritten with it made.
                outcome = self.lessons[:]
                self._apply(fields, outcome, 0, 0)
                self._replace(outcome, b"")
        except OSError as error:
            cause = "is full; remove some files" if error.args[0] == _ENOSPC else f"gave {error}"
            raise StoreError("nothing was changed: the board's flash " + cause)
        finally:
            if not self.loaded:
                self.load()

    def _append(self, fields: "list[Any]", record: bytes) -> None:
        # Until `lessons` matches the medium again, an error must leave the store unloaded.
        at, self.loaded = self.medium.size(), False
        self.medium.append(record)
        self._apply(fields, self.lessons, at, len(record))
        self.loaded = True

    def _replace(self, lessons: "list[StoredLesson]", last: bytes) -> None:
        self._check_replaceable()
        medium = self.medium
        most_bytes = max(medium.capacity, medium.size())
        self.loaded = False
        try:
            medium.replace(_limited(self._log(lessons, last), most_bytes))
        finally:
            self.load()

    def _check_replaceable(self) -> None:
        risk = self.medium.risk()
        if risk and self.lessons and not self.copied:
            raise OnlyCopyError(risk)

    def _log(self, lessons: "list[StoredLesson]", last: bytes) -> "Iterator[bytes]":
        for one in lessons:
            fields = ["lesson", one.number, one.label, one.examples, one.basis]
            yield records.pack(fields, self.values(one))
        yield last

    def _apply(
        self, fields: "list[Any]", lessons: "list[StoredLesson]", at: int, size: int
    ) -> None:
        if fields[0] == "lesson":
            _, self._last_number, label, examples, basis = fields
            self.is_marked = False
            if lessons and lessons[-1].basis == basis:
                basis = lessons[-1].basis  # Lessons share one copy, to spare the heap.
            lessons.append(
                StoredLesson(self._last_number, self._named(label), examples, basis, at, size)
            )
            return
        for place in reversed(range(len(lessons))):
            one = lessons[place]
            if one.number in fields[1] and fields[0] == "drop":
                del lessons[place]
            elif one.number in fields[1]:
                label = self._named(fields[2])
                lessons[place] = StoredLesson(
                    one.number, label, one.examples, one.basis, one.at, one.size
                )

    def _named(self, stored: str) -> str:
        """The one shared copy of a label, mended if it was stored with an emoji in two halves."""
        if stored not in self._names:
            label = mended(stored)
            self._names[stored] = stored if label == stored else label
        return self._names[stored]


def _limited(log: "Iterator[bytes]", most_bytes: int) -> "Iterator[bytes]":
    """Pass the records on, and raise StoreError at the first that goes past `most_bytes`."""
    for record in log:
        most_bytes -= len(record)
        if most_bytes < 0:
            raise StoreError(_FULL)
        yield record
