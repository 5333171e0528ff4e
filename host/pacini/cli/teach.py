"""`pacini teach` and `pacini examples`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pacini_fw.teaching.teacher import EXAMPLES, MOST_AT_ONCE, MOST_LABEL_BYTES, REPETITIONS

from ..errors import PaciniError
from ..words import counted
from . import options as opt
from .monitor import clips_to_replay
from .output import note, note_event, print_json, print_table, say

if TYPE_CHECKING:
    from ..device.repl import Repl
    from ..model.examples import Lesson

examples_app = typer.Typer(no_args_is_help=True, help="The examples that a board was taught.")
Label = Annotated[str, typer.Argument(metavar="LABEL")]
File = Annotated[Path, typer.Argument(metavar="[FILE]")]
_FILE = Path("examples.json")


def teach(
    label: Label,
    examples: Annotated[
        int | None,
        typer.Option(
            min=1, max=MOST_AT_ONCE, help="By default 4 windows that do not overlap, or 3 events."
        ),
    ] = None,
    port: opt.Port = "auto",
    replay: opt.Replay = None,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    as_json: opt.Json = False,
) -> None:
    """Teach a running board a class, as its button does."""
    from ..device.link import Link
    from ..device.ports import connect
    from ..device.store import teach_command
    from ..recordings.clips import joined_clips

    _check_label(label)
    with connect(port) as transport:
        link = Link(transport.serial)
        status = link.greet()
        of_events = status["streams"][0].get("rest_hops")
        examples = examples or (REPETITIONS if of_events else EXAMPLES)
        command = teach_command(label, examples)
        reading = opt.reading(rate, label_column, window_per_line)
        if clips := clips_to_replay(status, replay, reading, unit):
            clip, hops = max(clips, key=lambda one: one.hops), status["streams"][0]["hops"]
            if clip.hops < examples * hops:
                raise PaciniError(
                    f"{replay} holds {clip.hops // hops} windows that do not overlap, not "
                    f"{examples}. Record for longer, or give fewer --examples."
                )
            needed = clips if of_events else [clip.cut(0, examples * hops)]
            news = iter(list(link.replay(joined_clips(needed), command)))
        else:
            check_sensors(status)
            link.ask(command)
            news = link.live()
        for message in news:
            if message.get("event") == "taught":
                break
            if message.get("event") == "not taught":
                raise PaciniError(f"Nothing was taught: {message['problem']}.")
            if message.get("event") in ("teaching", "lost") and not replay:
                note_event(message)
        else:
            lack = f"fewer than {examples} events" if of_events else "no whole window"
            raise PaciniError(f"Nothing was taught: the board had {lack}. Try again.")
    if as_json:
        print_json({"label": label, "examples": examples})
    else:
        say(f"The board has stored {counted(examples, 'example')} of {label}.")


def _check_label(label: str) -> None:
    if not label.strip() or len(label.encode(errors="replace")) > MOST_LABEL_BYTES:
        raise PaciniError(f"A label has 1 to {MOST_LABEL_BYTES} bytes. Choose another.")
    if any("\ud800" <= character <= "\udfff" for character in label):
        raise PaciniError("That label is not UTF-8. Choose another.")


def check_sensors(status: dict[str, list[dict[str, str]]]) -> None:
    """Raise PaciniError if a board's status shows a sensor that is not working."""
    for sensor in status["sensors"]:
        if sensor["problem"]:
            raise PaciniError(f"The {sensor['sensor']} is not working: {sensor['problem']}.")


@contextmanager
def _repl(port: str) -> Iterator["Repl"]:
    from ..device.ports import connect
    from ..device.repl import borrowed

    with connect(port) as transport, borrowed(transport) as repl:
        yield repl


def _lessons_on(port: str) -> list["Lesson"]:
    from ..device import store
    from ..device.ports import connect

    with connect(port) as transport:
        return store.read(transport)


@examples_app.command("list")
def list_examples(port: opt.Port = "auto", as_json: opt.Json = False) -> None:
    """Count the examples of each taught class."""
    counts = Counter(one.label for one in _lessons_on(port) for _ in one.examples)
    if as_json:
        print_json({"examples": counts})
    elif counts:
        print_table(("Class", "Examples"), list(counts.items()))
    else:
        say("The board has been taught nothing.")


@examples_app.command()
def pull(
    file: File = _FILE,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The same as FILE.")] = None,
    port: opt.Port = "auto",
    as_json: opt.Json = False,
) -> None:
    """Copy the board's examples to a file, adding to any that it holds."""
    from ..model import examples

    lessons, path = _lessons_on(port), output or file
    names = examples.add_to(path, lessons)
    for old, new in names.items():
        note(f"The board's {old} is {new} in {path}.")
    _done(examples.total(lessons), names, f"Saved in {path}", as_json)


@examples_app.command()
def push(file: File = _FILE, port: opt.Port = "auto", as_json: opt.Json = False) -> None:
    """Give a board the examples of a file that it lacks."""
    from ..device import store
    from ..model import examples

    lessons = examples.load(file)
    for lesson in lessons:
        _check_label(lesson.label)
    with _repl(port) as repl:
        count, names = store.push(repl, lessons)
    for old, new in names.items():
        note(f"The {old} of {file} is {new} on the board. `pacini examples rename` can join two.")
    _done(count, names, "Added to the board", as_json)


@examples_app.command()
def forget(
    label: Annotated[str | None, typer.Argument(metavar="[LABEL]")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase the whole store.")] = False,
    port: opt.Port = "auto",
) -> None:
    """Remove a class's examples from the board."""
    from ..device import store

    if (label is None) != everything:
        raise PaciniError("Name one class to forget, or give --all.")
    with _repl(port) as repl:
        store.forget(repl, label)
    say("Forgotten.")


@examples_app.command()
def rename(old: str, new: str, port: opt.Port = "auto") -> None:
    """Give a taught class another name."""
    from ..device import store

    _check_label(new)
    with _repl(port) as repl:
        store.rename(repl, old, new)
    say(f"{old} is now {new}.")


@examples_app.command()
def compact(port: opt.Port = "auto") -> None:
    """Free the room that forgotten examples take up, after saving a copy where one is needed."""
    from ..device import store

    with _repl(port) as repl:
        room = store.compact(repl)
    say(f"The board has room for {room} more examples.")


def _done(count: int, names: dict[str, str], what: str, as_json: bool) -> None:
    if as_json:
        print_json({"examples": count} | ({"renamed": names} if names else {}))
    else:
        say(f"{what}: {counted(count, 'example')}.")
