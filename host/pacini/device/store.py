"""The taught examples on a board."""

import base64
import sys
from collections.abc import Sequence
from contextlib import suppress

from pacini_fw.classify.codec import alike

from ..compiler.bundle import PACKAGE
from ..errors import PaciniError
from ..model import Model, basis, examples
from ..model.examples import Lesson
from .facts import check_release
from .link import Link
from .ports import connect
from .repl import BoardError, Repl, borrowed
from .teaching import check_label

# The three scripts below run on the board. This one prints the store's bytes without using the
# firmware, so that examples can be saved from a damaged program or another release.
_DUMP = """
import binascii, os, sys
def _dump(read):
    at = 0
    while chunk := read(at):
        print(binascii.b2a_base64(chunk).decode(), end='')
        at += len(chunk)
if sys.implementation.name == 'circuitpython':
    from microcontroller import nvm
    _dump(lambda at: at < len(nvm) and nvm[at : min(at + 384, len(nvm))])
else:
    for _name in ('pacini-examples.bin', 'pacini-examples.bin.new'):
        if _name in os.listdir(_root or '/'):
            with open(_root + '/' + _name, 'rb') as _file:
                _dump(lambda at: _file.read(384))
            break
"""
# This gives the trained class that a stored example belongs to, or None if the example is unknown.
_RECOGNISED = """
def _recognised(values):
    taught = teacher.taught
    features = array.array('i', bytes(4 * len(pacini.pipeline.features)))
    taught.codec.decode(array.array('h', values), 0, features)
    best = taught.reference.classify(features)
    return pacini.labels[best] if taught.reference.distance <= taught.reference.radius else None
"""
# This loads the model and its teacher. A board that is short of heap normally leaves the teacher
# out. Here the console and the panel, which are not needed, make room for it.
_LOAD = f"""
import array, binascii, {PACKAGE}.model
if not {PACKAGE}.model.MODEL['teaching']:
    {PACKAGE}.model.MODEL.update(teaching=True, console=False, panel=None)
pacini = {PACKAGE}.load()
teacher = pacini.teacher
"""
_SAMPLE = 5  # This many examples of a class are tried, to see whether the model recognises it.
_ANSWERING_S = 10


def read(port: str) -> list[Lesson]:
    """Every lesson (a batch of one class's examples) on a board, without stopping Pacini."""
    with connect(port) as transport:
        link = Link(transport.serial)
        if link.peek(_ANSWERING_S):
            with suppress(PaciniError):  # If the console cannot give the store, the REPL still can.
                return examples.lessons_in(_log_through(link))
        with borrowed(transport) as repl:
            return pull(repl)


def _log_through(link: Link) -> bytes:
    log, size = b"", None
    while len(log) != size:
        answer = link.ask(f"store {len(log)}")
        if size in (None, answer["size"]):
            log, size = log + base64.b64decode(answer["data"]), answer["size"]
        else:  # The board wrote to its store meanwhile.
            log, size = b"", None
    return log


def pull(repl: Repl) -> list[Lesson]:
    """Read every lesson in the board's store."""
    dump = repl.run(f"_root = {repl.root!r}{_DUMP}")
    return examples.lessons_in(b"".join(map(base64.b64decode, dump.split())))


def unsuited(lessons: Sequence[Lesson], model: Model) -> list[Lesson]:
    """The lessons that a model cannot use, as they had other sensors, rates or windows."""
    own = basis.basis_of(model.frontend, model.taught_space.whitening.inputs)
    bases = [own, basis.of_states(own)] if model.can_watch else [own]
    return [one for one in lessons if not any(alike(one.basis, taken) for taken in bases)]


def drop_unsuited(repl: Repl, everything: bool) -> None:
    """Remove from the board the lessons that its model cannot use, or else `everything`."""
    _load(repl)
    repl.run(f"_suited = [] if {everything} else teacher.lessons()")
    _change(repl, "teacher.store.drop([x for x in teacher.store.lessons if x not in _suited])")


def push(repl: Repl, lessons: Sequence[Lesson]) -> tuple[int, dict[str, str]]:
    """Add the examples that the board lacks. Returns how many, and any classes' new names."""
    for lesson in lessons:
        check_label(lesson.label)
    held = pull(repl)
    _load(repl)
    bases, size = repl.value("(teacher.bases, len(teacher.codec.inputs))")
    for lesson in lessons:
        if not any(alike(lesson.basis, own) for own in bases):
            raise PaciniError(
                f"The examples of {lesson.label!r} are from {basis.describe(lesson.basis)}, and "
                f"the board takes {basis.describe(bases[0])}. Flash a model like theirs."
            )
        lesson.check_size(size)
    of_windows = [lesson for lesson in lessons if not lesson.is_of_states]
    names = examples.names_among(held, lessons, _strangers_among_trained(repl, of_windows))
    fresh = _lacking(held, examples.renamed(lessons, names), repl.value("teacher.most_at_once"))
    count, room = examples.total(fresh), repl.value("teacher.room()")
    if (asked := examples.total(one for one in fresh if not one.is_of_states)) > room:
        raise PaciniError(f"The board has room for {room} more examples, not {asked}. Forget some.")
    for at, one in enumerate(fresh):
        values = f"binascii.a2b_base64({base64.b64encode(one.packed())!r})"
        add = "add_states" if one.is_of_states else "add"
        try:
            _change(repl, f"teacher.{add}({one.label!a}, {len(one.examples)}, {values})")
        except PaciniError as error:
            done = examples.total(fresh[:at])
            raise PaciniError(f"{error} It took {done} of the {count} examples first.") from None
    return count, names


def forget(repl: Repl, label: str | None) -> None:
    """Remove one class's examples from the board; or, for None, everything in its store."""
    if label is None:  # Skip loading the model, which may not leave the RAM that erasing needs.
        _load(repl, f"from {PACKAGE}.service import board_medium; board_medium().erase()")
    else:
        _load(repl)
        _change(repl, f"pacini.forget({label!a})")


def rename(repl: Repl, old: str, new: str) -> None:
    """Give a class that the board was taught another name."""
    check_label(new)
    _load(repl)
    _change(repl, f"pacini.rename({old!a}, {new!a})")


def compact(repl: Repl) -> int:
    """Free what forgotten examples take up. Returns how many more the board can then be taught."""
    _load(repl)
    _change(repl, "teacher.store.compact()")
    return int(repl.value("teacher.room()"))


def _lacking(held: Sequence[Lesson], lessons: Sequence[Lesson], most: int) -> list[Lesson]:
    """The examples of `lessons` that are not `held`, in lessons of at most `most` each."""
    seen, fresh = {tuple(example) for one in held for example in one.examples}, []
    for lesson in lessons:
        new = [row for row in lesson.examples if tuple(row) not in seen]
        seen.update(map(tuple, new))
        for at in range(0, len(new), most):
            fresh.append(lesson.model_copy(update={"examples": new[at : at + most]}))
    return fresh


def _strangers_among_trained(repl: Repl, lessons: Sequence[Lesson]) -> set[str]:
    """The trained classes' names that incoming examples must not be stored under.

    A name is allowed if the model classifies most incoming examples of that name as that class.
    """
    strangers = set(repl.value("pacini.trained"))
    repl.run(_RECOGNISED)
    for label in strangers & {one.label for one in lessons}:
        rows = [row for one in lessons if one.label == label for row in one.examples][:_SAMPLE]
        if 2 * repl.value(f"[_recognised(row) for row in {rows}].count({label!a})") > len(rows):
            strangers.remove(label)
    return strangers


def _load(repl: Repl, code: str = _LOAD) -> None:
    try:
        check_release(repl)
        repl.run(code)
    except BoardError as error:
        if error.cause.startswith("ImportError"):
            raise PaciniError("Pacini is not on the board. Run `pacini flash` first.") from None
        raise


def _change(repl: Repl, code: str) -> None:
    """Run code that changes the store. If that must erase the only copy, save another first."""
    try:
        repl.run(code)
    except BoardError as error:
        kind, _, reason = error.cause.partition(": ")
        if kind in ("ValueError", "StoreError"):
            raise PaciniError(f"The board refused: {reason}.") from None
        if kind != "OnlyCopyError":
            raise
        path = examples.save_copy(pull(repl))
        print(f"Note: The board must rewrite its examples. A copy is in {path}.", file=sys.stderr)
        _change(repl, f"teacher.store.copied = True; {code}")
