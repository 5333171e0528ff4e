"""`pacini demo`: from training to monitoring, on generated signals and the virtual board."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import PaciniError
from .evaluate import evaluate
from .flash import flash, verify
from .monitor import monitor
from .output import say
from .train import train

_MARK = "GENERATED.txt"
Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to work in.")]


def demo(output: Folder = Path("pacini-demo")) -> None:
    """Train, flash and run a model on generated signals and the virtual board."""
    from ..device.interpreter import find_interpreter
    from . import demo_data

    if output.exists() and any(output.iterdir()) and not (output / _MARK).exists():
        raise PaciniError(f"{output} holds other files. Name an empty folder with -o.")
    find_interpreter()
    output.mkdir(parents=True, exist_ok=True)
    (output / _MARK).write_text("`pacini demo` generated these signals, and may replace them.\n")
    demo_data.write_demo(output)
    say(f"These signals of a fan are generated, not recorded. They are in {output}.")
    say(f"Its states are {', '.join(demo_data.STATES)}, each in three short recordings.")
    say("The board is virtual: the firmware on MicroPython's unix port.")

    model, port = output / "fan.pacini", f"virtual:{output / 'board'}"
    _show("train", output / "train", "-o", model)
    train(output / "train", model)
    _show("evaluate", model, output / "test")
    evaluate(model, output / "test")
    _show("flash", model, "--port", port)
    flash(model, port)
    _show("verify", model, output / "test", "--port", port)
    verify(model, output / "test", port)
    _show("monitor", "--port", port, "--replay", output / "tour.csv", "--plain")
    say(f"# 4 s each of {', '.join(demo_data.STATES)}. A window across a change is a mixture.")
    say("# The columns are the time, the confidence of the best guess, and the label.")
    monitor(port, output / "tour.csv", plain=True)

    say()
    say("Next, with a board wired as `pacini boards` shows:")
    if not shutil.which("pacini"):
        say(f"  source {shlex.quote(str(Path(sys.executable).with_name('activate')))}")
    say("  pacini record data --label idle    # for each class; or put your own files in data/idle")
    say("  pacini train data -o my.pacini")
    say("  pacini flash my.pacini")
    say("  pacini monitor                     # then press the button to teach it something new")


def _show(*command: object) -> None:
    say()
    say(f"$ pacini {shlex.join(map(str, command))}")
