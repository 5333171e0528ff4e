"""The examples that a board was taught: reading them from its store, and keeping them in files."""

import json
import re
import struct
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, StrictStr, TypeAdapter, ValidationError, model_validator

from pacini_fw.classify.codec import STATES
from pacini_fw.teaching.media import PAGE_BYTES, MemoryMedium
from pacini_fw.teaching.store import Store
from pacini_fw.teaching.two_pages import TwoPageMedium

from ..errors import PaciniError, first_problem
from ..files import write_whole
from .record import Record

FORMAT = "pacini-examples"
VERSION = 1
MOST_BYTES = 16 << 20
_Whole = Annotated[StrictInt, Field(gt=0, lt=1 << 40)]
_Channels = Annotated[StrictStr, Field(min_length=1)]
_Value = Annotated[StrictInt, Field(ge=-32768, le=32767)]
_BASIS = TypeAdapter(tuple[_Whole, _Whole, list[tuple[_Whole, _Channels]]])
_BUTTONS_NAME = re.compile(r"class \d+")


class Lesson(Record):
    """The examples of one teaching, each a list of 16-bit values that measure what `basis` says."""

    label: str = Field(min_length=1)
    basis: list[Any] = Field(min_length=3)
    examples: list[Annotated[list[_Value], Field(min_length=1)]] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_well_formed(self) -> Self:
        try:
            _BASIS.validate_python((*self.basis[:2], self.basis[2:]))
        except ValidationError:
            raise ValueError("its basis is not [version, ms, [mHz, channels], ...]") from None
        if len(set(map(len, self.examples))) > 1:
            raise ValueError("its examples differ in length")
        return self

    @property
    def is_of_states(self) -> bool:
        """Whether its examples are healthy states that a board learned, and not windows."""
        return bool(self.basis[0] == STATES)

    def check_size(self, features: int) -> None:
        """Raise PaciniError unless each example has the values of that many features."""
        size = features * (2 if self.is_of_states else 1)
        if len(self.examples[0]) != size:
            raise PaciniError(
                f"The examples of {self.label!r} are damaged: each has {len(self.examples[0])} "
                f"values, and should have {size}. Pull them again."
            )

    def packed(self) -> bytes:
        """The examples as a board stores them: little-endian 16-bit values."""
        values = list(chain.from_iterable(self.examples))
        return struct.pack(f"<{len(values)}h", *values)


class _File(Record):
    format: Literal["pacini-examples"]
    version: Literal[1]
    lessons: list[Lesson]


def lessons_in(stored: bytes) -> list[Lesson]:
    """The lessons in the bytes of a board's store, read by the firmware's own code."""
    paged = len(stored) == 2 * PAGE_BYTES  # TwoPageMedium also reads a plain log of that size.
    store = Store(TwoPageMedium(stored) if paged else MemoryMedium(stored)).load()
    if store.newer:
        raise PaciniError("A newer Pacini stored the board's examples. Upgrade this one.")
    lessons = []
    for found in store.lessons:
        values = store.values(found)
        rows = struct.iter_unpack(f"<{len(values) // 2 // found.examples}h", values)
        lessons.append(Lesson(label=found.label, basis=found.basis, examples=list(map(list, rows))))
    return lessons


def names_among(
    held: Sequence[Lesson], incoming: Sequence[Lesson], taken: Collection[str] = ()
) -> dict[str, str]:
    """Map old to new names for incoming classes that clash with, or match, an existing class.

    Each board's button names its classes `class 1`, `class 2` and so on, so equal names prove
    nothing. Such a class takes a `held` class's name if they share an example. Otherwise it gets a
    free number if its name is held or `taken`.
    """
    owners = {tuple(example): one.label for one in held for example in one.examples}
    used = {*taken, *(one.label for one in held)}
    labels = dict.fromkeys(one.label for one in incoming)
    free = (name for n in count(1) if (name := f"class {n}") not in used | labels.keys())
    names = {}
    for label in filter(_BUTTONS_NAME.fullmatch, labels):
        rows = (tuple(row) for one in incoming if one.label == label for row in one.examples)
        kin = [owners[row] for row in rows if row in owners]
        if kin and label not in kin:
            names[label] = kin[0]
        elif not kin and label in used:
            names[label] = next(free)
    return names


def total(lessons: Iterable[Lesson]) -> int:
    """How many examples the lessons have between them."""
    return sum(len(one.examples) for one in lessons)


def renamed(lessons: Iterable[Lesson], names: dict[str, str]) -> list[Lesson]:
    """The lessons, with each label that is in `names` replaced by its new one."""
    return [one.model_copy(update={"label": names.get(one.label, one.label)}) for one in lessons]


def add_to(path: Path, lessons: Sequence[Lesson]) -> dict[str, str]:
    """Add lessons to a file, and return the new name of each class that needed one.

    Examples that the file already holds are kept, since it may have the only copy of them.
    """
    try:
        held = load(path) if path.exists() else []
    except PaciniError:
        raise PaciniError(
            f"{path} holds something other than examples. Name another file."
        ) from None
    joined, names = _joined(held, lessons)
    document = {"format": FORMAT, "version": VERSION, "lessons": [dict(one) for one in joined]}
    write_whole(path, json.dumps(document).encode() + b"\n")
    return names


def save_copy(lessons: Sequence[Lesson]) -> Path:
    """Write the lessons to a new file in the current folder, and return its path."""
    stem = f"pacini-examples-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (Path(stem + (f"-{n}" if n > 1 else "") + ".json") for n in count(1))
    path = next(path for path in paths if not path.exists())
    add_to(path, lessons)
    return path


def load_all(paths: Iterable[Path]) -> tuple[list[Lesson], list[str]]:
    """The examples of several files, each once; and a sentence for each class that was renamed."""
    lessons: list[Lesson] = []
    notes: list[str] = []
    for path in paths:
        lessons, names = _joined(lessons, load(path))
        notes += (f"The {old} of {path} is {new} in the model." for old, new in names.items())
    return lessons, notes


def load(path: Path) -> list[Lesson]:
    """The lessons of a file. Raises PaciniError if it is damaged, too large or too new."""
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


def _joined(held: Sequence[Lesson], newer: Sequence[Lesson]) -> tuple[list[Lesson], dict[str, str]]:
    """The lessons of both lists, and any new names. An example in both keeps its newer name."""
    names, joined = names_among(held, newer), []
    again = {tuple(example) for lesson in newer for example in lesson.examples}
    for old in held:
        if rest := [row for row in old.examples if tuple(row) not in again]:
            joined.append(old.model_copy(update={"examples": rest}))
    return joined + renamed(newer, names), names
