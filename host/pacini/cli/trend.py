"""`pacini trend`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import PaciniError
from ..model import modelfile
from ..model.meter import LEAST_VELOCITY_RATE_HZ
from ..words import figure
from . import options as opt
from .messages import QUANTITY_HEADINGS
from .output import note, note_changes, print_json, print_table, say


def trend(
    model_file: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A file made by `train`. A journal needs none.")
    ],
    data: Annotated[
        Path | None,
        typer.Argument(metavar="DATA", help="Recordings named in order of time, or a journal."),
    ] = None,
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
    """Show how a machine changed over a series of recordings, or over a board's journal."""
    from ..jobs.alarm.journal_file import is_journal
    from ..jobs.alarm.trend import of_journal, trend_of
    from ..report.wear import write_trend

    if data:
        reading = opt.reading(rate, label_column, window_per_line)
        found = trend_of(model := modelfile.load(model_file), data, reading, unit, sensitivity)
        if any(clip.resampled for clip in found.clips):
            top_hz = max(stream.rate_hz for stream in model.frontend.streams) / 2
            note(f"The figures leave out all above {top_hz:g} Hz, which is half the model's rate.")
    elif is_journal(model_file):  # A board that learned by itself has no model file.
        found = of_journal(model_file)
    else:
        problem = "is not a journal" if model_file.exists() else "does not exist"
        raise PaciniError(
            f"{model_file} {problem}. Give a model and a folder of recordings, or a journal's CSV."
        )
    if any(one.rms_g and one.velocity_mm_s is None for one in found.snapshots):
        note(f"A velocity needs {LEAST_VELOCITY_RATE_HZ} samples a second, for half a second.")
    note_changes(found.clips)
    if as_json:
        for one in found.snapshots:
            print_json(one._asdict())
    else:
        columns = {"anomaly": "Anomaly", "highest_anomaly": "Highest"} | QUANTITY_HEADINGS
        keys = [k for k in columns if any(getattr(one, k) is not None for one in found.snapshots)]
        rows = [
            (one.recording, one.best, *(figure(getattr(one, key)) for key in keys))
            for one in found.snapshots
        ]
        first = "Hour until" if found.is_of_journal else "Recording"
        print_table((first, "State", *map(columns.__getitem__, keys)), rows)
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
