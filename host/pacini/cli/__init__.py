"""The `pacini` command. Heavy imports wait until a command needs them, so that it starts fast."""

import os
import sys
from typing import Annotated

import typer

from .. import __version__
from ..errors import PaciniError
from . import (
    check,
    demo,
    evaluate,
    export,
    flash,
    inspect,
    journal,
    monitor,
    record,
    teach,
    train,
    trend,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    export.boards,
    check.check,
    record.record,
    inspect.inspect,
    train.train,
    evaluate.evaluate,
    evaluate.predict,
    trend.trend,
    export.export,
    flash.flash,
    flash.verify,
    monitor.monitor,
    journal.journal,
    journal.acknowledge,
    teach.teach,
    teach.learn,
):
    app.command()(command)
app.add_typer(teach.examples_app, name="examples")


@app.callback(invoke_without_command=True)
def _pacini(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Teach a MicroPython or CircuitPython board to tell vibrations and sounds apart."""
    if version:
        print(f"pacini {__version__}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    """Run the command in `arguments`, or `sys.argv`. A user's mistake exits with one sentence."""
    try:
        app(arguments, prog_name="pacini")
    except PaciniError as error:
        sys.exit(f"pacini: {error}")
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"pacini: {where}{error.strerror or error}. Check the path and its permissions.")
