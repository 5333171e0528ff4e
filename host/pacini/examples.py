"""Taught examples on the host: from a board's store, and in a file."""

import json
import struct
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from pacini_fw.teaching.media import MemoryMedium
from pacini_fw.teaching.store import Store

from .errors import PaciniError, first_problem
from .files import write_whole
from .frontend import Record

FORMAT = "pacini-examples"
VERSION = 1
MOST_BYTES = 16 << 20
_SENSORS = TypeAdapter(list[tuple[int, str]])


class Lesson(Record):
    label: str = Field(min_length=1)
    basis: list[Any] = Field(min_length=3)
    examples: list[list[Annotated[int, Field(ge=-32768, le=32767)]]] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_well_formed(self) -> Self:
        _SENSORS.validate_python(self.basis[2:], strict=False)
        if len(set(map(len, self.examples))) > 1 or not all(type(n) is int for n in self.basis[:2]):
            raise ValueError("its examples differ in length, or its basis is malformed")
        return self

    def packed(self) -> bytes:
        values = list(chain.from_iterable(self.examples))
        return struct.pack(f"<{len(values)}h", *values)


class _File(Record):
    format: Literal["pacini-examples"]
    version: Literal[1]
    lessons: list[Lesson]


def lessons_in(stored: bytes) -> list[Lesson]:
    """From the bytes of a board's store, by the firmware's own code."""
    store, lessons = Store(MemoryMedium(stored)), []
    if store.newer:
        raise PaciniError("A newer Pacini stored the board's examples. Upgrade this one.")
    for found in store.lessons:
        values = store.values(found)
        rows = struct.iter_unpack(f"<{len(values) // 2 // found.count}h", values)
        lessons.append(Lesson(label=found.label, basis=found.basis, examples=list(map(list, rows))))
    return lessons


def add_to(path: Path, lessons: Sequence[Lesson]) -> None:
    """What the file holds already stays: it may be the only copy."""
    try:
        held = load(path) if path.exists() else []
    except PaciniError:
        raise PaciniError(
            f"{path} holds something other than examples. Name another file."
        ) from None
    # The same examples may have been renamed on the board since.
    pulled = {tuple(example) for lesson in lessons for example in lesson.examples}
    for at, old in enumerate(held):
        rest = [example for example in old.examples if tuple(example) not in pulled]
        held[at] = old.model_copy(update={"examples": rest})
    held = [lesson for lesson in held if lesson.examples] + list(lessons)
    document = {"format": FORMAT, "version": VERSION, "lessons": [dict(one) for one in held]}
    write_whole(path, json.dumps(document).encode() + b"\n")


def load(path: Path) -> list[Lesson]:
    if path.stat().st_size > MOST_BYTES:
        raise PaciniError(f"{path} is over {MOST_BYTES >> 20} MB, too large to be taught examples.")
    try:
        document = json.loads(path.read_bytes())
        version = document.get("version") if isinstance(document, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise PaciniError(f"{path} was written by a newer Pacini. Upgrade this one.")
        return _File.model_validate(document).lessons
    except (ValueError, RecursionError) as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else "it is not JSON"
        raise PaciniError(
            f"{path} is damaged, or not from `pacini examples pull`: {problem}. Pull it again."
        ) from None
