"""`pacini train`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..classifiers import active_in
from ..errors import PaciniError
from ..model import ClassifierName, TreeFeatures, modelfile
from ..model.frontend import Averaging, FeatureSet
from . import options as opt
from . import output
from .output import note, print_json, print_summary, say

Seconds = float | None
_seconds = partial(typer.Option, metavar="S")


def train(
    data: opt.Data,
    model_file: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    alarm: Annotated[
        bool, typer.Option("--alarm", help="Every class is healthy: raise an alarm at all else.")
    ] = False,
    events: Annotated[
        bool, typer.Option("--events", help="The classes are one-off gestures, knocks or words.")
    ] = False,
    alarm_after: opt.AlarmAfter = None,
    sensitivity: opt.Sensitivity = None,
    rate: opt.Rate = None,
    columns: opt.Columns = "",
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    group_by: opt.GroupBy = "",
    window: Annotated[
        Seconds, _seconds(help="A window's length. By default 2 s, 1 s for sound, or what fits.")
    ] = None,
    hop: Annotated[
        Seconds, _seconds(help="The time between windows. By default a quarter of one.")
    ] = None,
    board: Annotated[str | None, typer.Option(help="Fit the model to this board.")] = None,
    no_wifi: opt.NoWifi = False,
    sensor: Annotated[
        str | None, typer.Option(metavar="A,B", help="Train at a rate that this sensor has.")
    ] = None,
    model_rate: Annotated[
        list[float] | None, typer.Option(metavar="HZ", help="Resample the recordings to this rate.")
    ] = None,
    features: Annotated[
        FeatureSet, typer.Option(help="What the forest and the nearest neighbours read.")
    ] = "default",
    bands: Annotated[
        int | None, typer.Option(help="CMB bands: 2 to 100. By default 4, or 100 for f, r and eco.")
    ] = None,
    bins: Annotated[int, typer.Option(help="Bins of the Eco-CMB histogram: 2 to 100.")] = 20,
    averaging: Annotated[Averaging, typer.Option(help="How hops make a window.")] = "sum",
    offset: Annotated[
        bool, typer.Option("--offset", help="Also use each channel's mean, to tell orientations.")
    ] = False,
    classifier: Annotated[
        ClassifierName | None,
        typer.Option(help="The classifier to make active. By default, the best."),
    ] = None,
    contexts: Annotated[
        bool, typer.Option("--contexts", help="The first level of folders names the context.")
    ] = False,
    band_pass: Annotated[int, typer.Option(help="Bands for the tree: 2 to 24.")] = 16,
    costs: Annotated[Path | None, typer.Option(help="A CSV file of band and cost.")] = None,
    budget: Annotated[
        float | None,
        typer.Option(
            help="The most that the bands may cost: in cycles a second on a Pico, or as --costs."
        ),
    ] = None,
    counting: Annotated[
        Literal["once", "each"], typer.Option(help="How often a tree pays for a band.")
    ] = "once",
    tree_features: Annotated[
        TreeFeatures | None,
        typer.Option(help="What the tree reads. By default, the best in each context."),
    ] = None,
    examples: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Examples pulled from a board.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    report: Annotated[bool, typer.Option(help="Write an HTML page beside the model.")] = True,
    as_json: opt.Json = False,
) -> None:
    """Fit and validate a model on labelled recordings."""
    modelfile.check_replaceable(model_file)
    from ..deploy.boards import find_board, without_wifi
    from ..deploy.costs import read_costs
    from ..deploy.wiring import describe
    from ..jobs.for_board import train_for
    from ..jobs.train import read_for_training
    from ..model import examples as example_files
    from ..recordings.recording import ReadOptions
    from ..report.page import write_report
    from ..training.options import TrainOptions

    options = TrainOptions(
        window_s=window,
        hop_s=hop,
        columns=opt.column_names(columns),
        features=features,
        bands=bands,
        bins=bins,
        averaging=averaging,
        offset=offset,
        classifier=classifier,
        seed=seed,
        band_pass=band_pass,
        costs=read_costs(costs, band_pass) if costs else (),
        budget=budget,
        counting=counting,
        tree_features=tree_features,
        unit=unit,
        rates_hz=tuple(model_rate or ()),
        alarm=alarm,
        events=events,
        alarm_after_s=alarm_after,
        sensitivity=sensitivity or 1,
    )
    lessons, renamed = example_files.load_all(examples or ())
    chosen = find_board(board) if board else None
    chosen = without_wifi(chosen) if chosen and no_wifi else chosen
    reading = ReadOptions(rate, options.columns, label_column, window_per_line, group_by)
    takes = read_for_training(data, reading, contexts, options)
    done, footprint = train_for(chosen, takes, options, lessons, sensor)
    modelfile.save(done.model, model_file)

    clipped = output.note_changes(done.clips)
    note(*renamed, *done.advice)
    page = model_file.with_suffix(".html") if report else None
    try:
        if page:
            write_report(done, footprint, page)
    except PaciniError as error:
        # The model is saved by now, so a report that cannot be written is no failure.
        note(str(error))
        page = None
    if as_json:
        facts = done.facts() | output.reading_facts(done.clips)
        facts |= {"clipped": clipped, "report": page and str(page)}
        print_json(facts | output.footprint_facts(footprint) | output.sensor_facts(done.sensors))
        return
    what = "an alarm" if done.model.alarm else f"with the {active_in(done.model).title} active"
    closing = str(footprint), describe(done.sensors), f"Wrote {model_file}, {what}."
    print_summary([*done.summary(), *closing])
    if page:
        say(f"Wrote {page}: open it in a browser to see what was learned.")
