"""`pacini trend`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import PaciniError
from ..model import modelfile
from . import options as opt
from .output import note, note_changes, print_json, print_table, say


def trend(
    model_file: opt.ModelFile,
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="A folder of recordings, named in order of time.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="The page to write. By default it is beside the model."
        ),
    ] = None,
    report: Annotated[bool, typer.Option(help="Write an HTML page that plots the trend.")] = True,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    sensitivity: opt.Sensitivity = None,
    as_json: opt.Json = False,
) -> None:
    """Show how a machine changed over a series of recordings."""
    model = modelfile.load(model_file)
    from ..jobs.alarm.trend import trend_of
    from ..report.wear import write_trend

    reading = opt.reading(rate, label_column, window_per_line)
    found = trend_of(model, data, reading, unit, sensitivity)
    note_changes(found.clips)
    if as_json:
        for one in found.snapshots:
            print_json(one._asdict())
    else:
        rows = [
            (one.recording, one.best, f"{one.anomaly:.2f}", f"{one.highest_anomaly:.2f}")
            for one in found.snapshots
        ]
        print_table(("Recording", "Nearest state", "Anomaly", "Highest"), rows)
        say(found.in_words())
    if report:
        page = output or model_file.with_name(f"{model_file.stem}-trend.html")
        try:
            write_trend(found, page)
        except PaciniError as error:
            if output:
                raise
            note(str(error))  # The lines have been printed, and nobody asked for this page by name.
        else:
            (note if as_json else say)(f"Wrote {page}: open it in a browser to see the trend.")
