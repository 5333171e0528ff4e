"""`pacini train`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..errors import PaciniError
from ..model import ClassifierName, TreeFeatures, modelfile
from ..model.alarm import HEALTHY
from ..model.frontend import Averaging, FeatureSet
from ..words import counted
from . import alarms
from . import events as about_events
from . import options as opt
from .output import (
    coverage_facts,
    footprint_facts,
    note,
    note_changes,
    print_json,
    print_score,
    print_table,
    reading_facts,
    say,
    score_facts,
    sensor_facts,
)

if TYPE_CHECKING:
    from ..deploy.footprint import Footprint
    from ..training.for_board import AnyTraining
    from ..training.train import Training

Seconds = float | None


def _seconds(help_text: str) -> object:
    return typer.Option(metavar="S", help=help_text)


def train(
    data: opt.Data,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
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
    group_by: Annotated[
        str,
        typer.Option(
            metavar="WHAT",
            show_default=False,
            help="Hold out whole groups: a column, folder or file. By default any subfolders.",
        ),
    ] = "",
    window: Annotated[Seconds, _seconds("By default 2 s, 1 s for sound, or what fits.")] = None,
    hop: Annotated[Seconds, _seconds("By default a quarter of a window.")] = None,
    board: Annotated[str | None, typer.Option(help="Fit the model to this board.")] = None,
    sensor: Annotated[
        str | None, typer.Option(metavar="A,B", help="Train at a rate that this sensor has.")
    ] = None,
    model_rate: Annotated[
        list[float] | None, typer.Option(metavar="HZ", help="Resample to this.")
    ] = None,
    features: Annotated[
        FeatureSet, typer.Option(help="What the forest and the nearest neighbours read.")
    ] = "default",
    bands: Annotated[
        int | None, typer.Option(help="2 to 100. By default 4; 100 for f, r and eco.")
    ] = None,
    bins: Annotated[int, typer.Option(help="Of the Eco-CMB histogram: 2 to 100.")] = 20,
    averaging: Annotated[Averaging, typer.Option(help="How hops make a window.")] = "sum",
    offset: Annotated[
        bool, typer.Option("--offset", help="Also use each channel's mean, to tell orientations.")
    ] = False,
    classifier: Annotated[
        ClassifierName | None, typer.Option(help="The active one; by default, the best.")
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
        TreeFeatures | None, typer.Option(help="By default, the best in each context.")
    ] = None,
    examples: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Examples pulled from a board.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    report: Annotated[bool, typer.Option(help="Write an HTML page beside the model.")] = True,
    as_json: opt.Json = False,
) -> None:
    """Fit and validate a model on labelled recordings."""
    modelfile.check_replaceable(output)
    from ..deploy.boards import find_board
    from ..model import examples as example_files
    from ..recordings.folder import read_folder
    from ..recordings.recording import ReadOptions
    from ..training.advice import advice
    from ..training.costs import read_costs
    from ..training.events.advice import event_advice
    from ..training.events.train import EventTraining
    from ..training.for_board import train_for
    from ..training.inputs import check_channels
    from ..training.options import TrainOptions

    options = TrainOptions(window, hop, opt.column_names(columns), features, bands, bins)
    options = replace(options, averaging=averaging, offset=offset, classifier=classifier, seed=seed)
    options = replace(options, band_pass=band_pass, budget=budget, counting=counting, unit=unit)
    options = replace(options, tree_features=tree_features, rates_hz=tuple(model_rate or ()))
    options = replace(options, costs=read_costs(costs, band_pass) if costs else ())
    options = replace(options, alarm=alarm, alarm_after_s=alarm_after, sensitivity=sensitivity or 1)
    options = replace(options, events=events)
    lessons, renamed = example_files.load_all(examples or ())
    chosen = find_board(board) if board else None
    reading = ReadOptions(rate, options.columns, label_column, window_per_line, group_by)
    reading = replace(reading, numbered_as=HEALTHY * alarm)
    takes = read_folder(data, reading, contexts, lambda some: check_channels(some, options))
    if events and group_by == "file":  # otherwise a long recording is validated in stretches
        takes = [replace(take, group=str(take.path)) for take in takes]
    done, footprint = train_for(chosen, takes, options, lessons, sensor)
    modelfile.save(done.model, output)
    clipped = note_changes(done.clips)
    for text in renamed + (event_advice(done) if isinstance(done, EventTraining) else advice(done)):
        note(text)
    page = _report(done, footprint, output.with_suffix(".html")) if report else None
    if as_json:
        facts = {"clipped": clipped, "report": page and str(page), **footprint_facts(footprint)}
        own = about_events.training_facts(done) if isinstance(done, EventTraining) else _facts(done)
        print_json(own | reading_facts(done.clips) | facts | sensor_facts(done.sensors))
        return
    if isinstance(done, EventTraining):
        about_events.print_training(done)
    else:
        _describe(done)
    _close(done, footprint, output)
    if page:
        say(f"Wrote {page}: open it in a browser to see what was learned.")


def _report(done: "AnyTraining", footprint: "Footprint", path: Path) -> Path | None:
    """The model is saved by now, so a report that cannot be written is no failure."""
    from ..report.page import write_report

    try:
        write_report(done, footprint, path)
    except PaciniError as error:
        note(str(error))
        return None
    return path


def _facts(done: "Training") -> dict[str, object]:
    return {
        "labels": done.model.labels,
        "classifier": done.model.classifier,
        "windows": len(done.windows),
        "alarm": bool(done.alarm),
        **(done.alarm.false_alarms.facts() if done.alarm else {}),
        **coverage_facts(done.coverage),
        "groups": {name: found.label_accuracy for name, found in done.held_out_groups().items()},
        "validation": {name: score_facts(v.confusion) for name, v in done.validation.items()},
        "trade_off": [
            {
                "context": tree.context,
                "features": tree.feature_set,
                "balanced_accuracy": trial.accuracy,
            }
            | {"bands_on": trial.bands_on, "cost": trial.cost, "chosen": trial.choice == choice}
            for tree, choice, trial in done.trade_off()
        ],
    }


def _describe(done: "Training") -> None:
    model, frontend = done.model, done.model.frontend
    say(
        f"{counted(len(model.labels), 'healthy state' if model.alarm else 'class')}, "
        f"{counted(len({clip.path for clip in done.clips}), 'recording')}, "
        f"{len(done.windows)} windows of {frontend.window_s:.4g} s, "
        f"one every {frontend.hop_s:.4g} s"
    )
    for stream in frontend.streams:
        say(f"{', '.join(channel.name for channel in stream.channels)} at {stream.rate_hz:g} Hz")
    if done.alarm:
        alarms.print_training(done)
    elif done.validation:
        _print_validation(done)
        if model.active.follows_context:
            _print_trade_off(done)


def _close(done: "AnyTraining", footprint: "Footprint", output: Path) -> None:
    from ..deploy.wiring import describe

    model = done.model
    say(str(footprint))
    say(describe(done.sensors))
    say(
        f"Wrote {output}, {'an alarm' if model.alarm else f'with the {model.active.title} active'}."
    )


def _print_validation(done: "Training") -> None:
    """The active classifier's score by class and by group, and then every classifier's."""
    active = done.model.classifier
    print_score(done.validation[active].confusion, "held-out windows", done.coverage)
    if groups := done.held_out_groups():
        say(f"Each of these {len(groups)} groups was held out whole:")
        scored = [(name, c.windows, f"{c.label_accuracy:.1%}") for name, c in groups.items()]
        print_table(("Group", "Windows", "Right"), scored)
        say()
    rows = []
    for name, found in done.validation.items():
        score = found.confusion
        shares = score.label_accuracy, score.balanced_unknown, score.balanced_accuracy
        rows.append((name, *(f"{share:.1%}" for share in shares), "<- active" * (name == active)))
    print_table(("Classifier", "Right", "Unknown", "Best guess right", ""), rows)
    say()


def _print_trade_off(done: "Training") -> None:
    """The trees that were tried: what each one's bands cost, and how well it did."""
    from ..training.cost_units import cost_columns

    rows = [
        ({"Context": tree.context} if done.model.contexts else {})
        | {"Bands on": str(trial.bands_on)}
        | cost_columns(done.model, trial.cost)
        | {"Best guess right": f"{trial.accuracy:.1%}", "": "<- chosen" * (trial.choice == choice)}
        for tree, choice, trial in done.trade_off()
    ]
    say("The trees that were tried. These scores made the choice, so they are optimistic:")
    print_table(list(rows[0]), [list(row.values()) for row in rows])
    say()
