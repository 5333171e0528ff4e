"""The taught examples on a board."""

import base64
import json
from collections.abc import Sequence

from pacini_fw.teaching.basis import alike
from pacini_fw.teaching.teacher import MOST_AT_ONCE

from .. import basis
from ..compiler.bundle import PACKAGE
from ..errors import PaciniError
from ..examples import Lesson, lessons_in
from ..model import Model
from .repl import BoardError, Repl

# It needs no firmware, so examples can be saved whatever state the program is in.
_DUMP = """
import binascii, sys
def _dump(read):
    at = 0
    while chunk := read(at):
        print(binascii.b2a_base64(chunk).decode(), end='')
        at += len(chunk)
if sys.implementation.name == 'circuitpython':
    from microcontroller import nvm
    _dump(lambda at: at < len(nvm) and nvm[at : min(at + 384, len(nvm))])
elif 'pacini-examples.bin' in __import__('os').listdir('/'):
    with open('/pacini-examples.bin', 'rb') as _file:
        _dump(lambda at: _file.read(384))
"""


def pull(repl: Repl) -> list[Lesson]:
    return lessons_in(b"".join(map(base64.b64decode, repl.run(_DUMP).split())))


def unsuited(lessons: Sequence[Lesson], model: Model) -> list[Lesson]:
    return [one for one in lessons if not alike(one.basis, basis.signature(model.frontend))]


def drop_unsuited(repl: Repl) -> None:
    _load(repl)
    _ask(repl, "_t.store.drop([one for one in _t.store.lessons if one not in _t.lessons()])")


def push(repl: Repl, lessons: Sequence[Lesson]) -> int:
    """Add the examples that the board lacks. Returns how many that was."""
    held = {tuple(example) for one in pull(repl) for example in one.examples}
    _load(repl)
    own, size, room = repl.value("(_t.basis.signature, len(_t.basis.inputs), _t.room())")
    fresh = []
    for lesson in lessons:
        if not alike(lesson.basis, own) or len(lesson.examples[0]) != size:
            raise PaciniError(
                f"The examples of {lesson.label!r} are from {basis.describe(lesson.basis)}, and "
                f"the board takes {basis.describe(own)}. Flash a model like theirs."
            )
        new = [row for row in lesson.examples if tuple(row) not in held]
        held.update(map(tuple, new))
        for at in range(0, len(new), MOST_AT_ONCE):
            fresh.append(lesson.model_copy(update={"examples": new[at : at + MOST_AT_ONCE]}))
    count = sum(len(one.examples) for one in fresh)
    if count > room:
        raise PaciniError(f"The board has room for {room} more examples, not {count}. Forget some.")
    for at, one in enumerate(fresh):
        values = f"binascii.a2b_base64({base64.b64encode(one.packed())!r})"
        try:
            _ask(repl, f"_t.add({one.label!a}, {len(one.examples)}, {values})")
        except PaciniError as error:
            done = sum(len(earlier.examples) for earlier in fresh[:at])
            raise PaciniError(f"{error} It took {done} of the {count} examples first.") from None
    return count


def forget(repl: Repl, label: str | None) -> None:
    _load(repl)
    _ask(repl, f"_p.forget({label!a})")


def rename(repl: Repl, old: str, new: str) -> None:
    _load(repl)
    _ask(repl, f"_p.rename({old!a}, {new!a})")


def teach_command(label: str, examples: int) -> str:
    # MicroPython's JSON knows no surrogate pairs, so all but control characters go as UTF-8.
    return f"teach {json.dumps(label, ensure_ascii=False)} {examples}".replace("\x7f", "\\u007f")


def _load(repl: Repl) -> None:
    try:
        repl.run(f"import binascii, {PACKAGE}; _p = {PACKAGE}.load(); _t = _p.teacher")
    except BoardError as error:
        if error.cause.startswith("ImportError"):
            raise PaciniError("Pacini is not on the board. Run `pacini flash` first.") from None
        raise


def _ask(repl: Repl, code: str) -> None:
    try:
        repl.run(code)
    except BoardError as error:
        kind, _, reason = error.cause.partition(": ")
        if kind in ("ValueError", "StoreError"):
            raise PaciniError(f"The board refused: {reason}.") from None
        raise
