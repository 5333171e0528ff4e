"""What a board is taught: `pacini teach`, `pacini learn` and `pacini examples`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from pacini_fw import limits

from ..errors import PaciniError
from ..model.alarm import LEARNING_S
from ..words import counted, duration
from . import options as opt
from .messages import print_notice
from .output import note, note_changes, print_json, print_table, say

examples_app = typer.Typer(no_args_is_help=True, help="The examples that a board was taught.")
File = Annotated[Path, typer.Argument(metavar="[FILE]")]
_FILE = Path("examples.json")


def teach(
    label: Annotated[str, typer.Argument(metavar="LABEL")],
    examples: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=limits.MOST_AT_ONCE,
            help="By default 4 windows that do not overlap, or 3 events.",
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
    from ..device import following, ports, teaching

    with ports.console(port) as link:
        reading = opt.reading(rate, label_column, window_per_line)
        note_changes(clips := following.clips_for(link.status, replay, reading, unit))
        examples = teaching.teach(link, label, examples, clips, print_notice)
    if as_json:
        print_json({"label": label, "examples": examples})
    else:
        say(f"The board has stored {counted(examples, 'example')} of {label}.")


def learn(
    seconds: Annotated[
        float | None,
        typer.Argument(
            metavar="[SECONDS]",
            min=1,
            max=3600 * limits.MOST_LEARNING_HOURS,
            callback=opt.a_number,
            help=f"By default {LEARNING_S}, or all of a replay.",
        ),
    ] = None,
    stop: Annotated[
        bool, typer.Option("--stop", help="End the learning under way, and keep what it found.")
    ] = False,
    port: opt.Port = "auto",
    replay: opt.Replay = None,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    as_json: opt.Json = False,
) -> None:
    """Have a running board learn what its healthy machine is like, and then watch it."""
    from ..device import following, ports, teaching

    if stop and (seconds or replay):
        raise PaciniError("--stop ends a learning. Leave SECONDS and --replay out.")
    with ports.console(port) as link:
        if stop:
            learned = teaching.stop_learning(link, print_notice)
        else:
            reading = opt.reading(rate, label_column, window_per_line)
            note_changes(clips := following.clips_for(link.status, replay, reading, unit))
            if clips and seconds and max((one.hops + 1) * one.hop_s for one in clips) < seconds:
                note(f"{replay} lasts only {duration(max(one.hops * one.hop_s for one in clips))}.")
            learned = teaching.learn(link, seconds, clips, _tell)
    if as_json:
        print_json({"label": learned["class"], "states": learned["states"]})
    else:
        say(f"The board has stored {counted(learned['states'], 'healthy state')}, and is watching.")


def _tell(notice: dict[str, Any]) -> None:
    print_notice(notice)
    if notice["event"] == "learning":
        note("The board goes on learning if you stop this with Ctrl-C.")


@examples_app.command("list")
def list_examples(port: opt.Port = "auto", as_json: opt.Json = False) -> None:
    """Count the examples of each taught class."""
    from ..device import store

    counts = Counter(one.label for one in store.read(port) for _ in one.examples)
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
    from ..device import store
    from ..model import examples

    lessons, path = store.read(port), output or file
    names = examples.add_to(path, lessons)
    for old, new in names.items():
        note(f"The board's {old} is {new} in {path}.")
    _done(examples.total(lessons), names, f"Saved in {path}", as_json)


@examples_app.command()
def push(file: File = _FILE, port: opt.Port = "auto", as_json: opt.Json = False) -> None:
    """Give a board the examples of a file that it lacks."""
    from ..device import ports, store
    from ..model import examples

    lessons = examples.load(file)
    with ports.stopped(port) as repl:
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
    from ..device import ports, store

    if (label is None) != everything:
        raise PaciniError("Name one class to forget, or give --all.")
    with ports.stopped(port) as repl:
        store.forget(repl, label)
    say("Forgotten.")


@examples_app.command()
def rename(old: str, new: str, port: opt.Port = "auto") -> None:
    """Give a taught class another name."""
    from ..device import ports, store

    with ports.stopped(port) as repl:
        store.rename(repl, old, new)
    say(f"{old} is now {new}.")


@examples_app.command()
def compact(port: opt.Port = "auto") -> None:
    """Free the room that forgotten examples take up, after saving a copy where one is needed."""
    from ..device import ports, store

    with ports.stopped(port) as repl:
        room = store.compact(repl)
    say(f"The board has room for {room} more examples.")


def _done(count: int, names: dict[str, str], what: str, as_json: bool) -> None:
    if as_json:
        print_json({"examples": count} | ({"renamed": names} if names else {}))
    else:
        say(f"{what}: {counted(count, 'example')}.")
