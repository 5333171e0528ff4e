"""The whole job, on generated signals and the virtual board."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ..errors import PaciniError
from . import board_commands, model_commands
from .output import say

_MARK = "GENERATED.txt"


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to work in.")] = Path(
        "pacini-demo"
    ),
) -> None:
    """Train, flash and run a model on generated signals and the virtual board."""
    from .. import signals
    from ..device.interpreter import find_interpreter

    if output.exists() and any(output.iterdir()) and not (output / _MARK).exists():
        raise PaciniError(f"{output} holds other files. Name an empty folder with -o.")
    find_interpreter()
    output.mkdir(parents=True, exist_ok=True)
    (output / _MARK).write_text("`pacini demo` generated these signals, and may replace them.\n")
    signals.write_demo(output)
    say(f"These signals of a fan are generated, not recorded. They are in {output}.")
    say("The board is virtual: the firmware on MicroPython's unix port.")

    model, port = output / "fan.pacini", f"virtual:{output / 'board'}"
    _show("train", output / "train", "-o", model)
    model_commands.train(output / "train", model)
    _show("evaluate", model, output / "test")
    model_commands.evaluate(model, output / "test")
    _show("flash", model, "--port", port)
    board_commands.flash(model, port)
    _show("verify", model, output / "test", "--port", port)
    board_commands.verify(model, output / "test", port)
    _show("monitor", "--port", port, "--replay", output / "tour.csv")
    say(f"# 4 s each of {', '.join(signals.STATES)}; a window across a change holds two of them")
    board_commands.monitor(port, output / "tour.csv")

    say()
    say("Next, put recordings of your own (CSV or WAV) in data/, a subfolder for each class:")
    say("  pacini inspect data/CLASS/FILE       # check what is read")
    say("  pacini train data -o my.pacini       # add --rate HZ if the files carry no times")
    say("  pacini flash my.pacini               # with a MicroPython board plugged in")
    say("  pacini verify my.pacini data")


def _show(*command: object) -> None:
    say()
    say(f"$ pacini {shlex.join(map(str, command))}")
