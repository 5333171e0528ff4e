"""`pacini evaluate` and `pacini predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import PaciniError
from ..messages import later
from ..model import Model, modelfile
from ..model.classifiers import CLASSIFIERS
from ..words import counted
from . import alarms, events
from . import options as opt
from .output import (
    coverage_facts,
    note,
    note_changes,
    print_json,
    print_message,
    print_score,
    reading_facts,
    say,
    score_facts,
)

if TYPE_CHECKING:
    from ..hosted.runner import RunOptions
    from ..recordings.clips import Clip


def evaluate(
    model_file: opt.ModelFile,
    data: opt.Data,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    stride: opt.Stride = None,
    regulate: opt.Regulate = False,
    classifier: opt.OtherClassifier = None,
    detect_context: opt.DetectContext = False,
    sensitivity: opt.Sensitivity = None,
    alarm_after: opt.AlarmAfter = None,
    healthy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CLASS", help="For an alarm: a class that is no fault. Repeat it for more."
        ),
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Score a model on every window of labelled recordings."""
    model = modelfile.load(model_file)
    from ..hosted import evaluation
    from ..hosted.runner import RunOptions
    from ..training.cost_units import cost_in_words

    reading = opt.reading(rate, label_column, window_per_line)
    clips = evaluation.labelled_clips(model, data, reading, unit)
    how = RunOptions(classifier, stride, regulate, 0, None, sensitivity, alarm_after)
    if model.alarm:
        _evaluate_alarm(model, clips, how, healthy or [], as_json)
        return
    if healthy:
        raise PaciniError("--healthy needs a model trained with --alarm.")
    if model.frontend.gate:
        _evaluate_events(model, clips, how, as_json)
        return
    found = evaluation.evaluate(model, clips, how, detect_context)
    confusion, clipped = found.confusion, note_changes(clips)
    if strangers := sorted(set(confusion.classes) - set(model.labels)):
        note(f"{', '.join(strangers[:5])}: not among the model's classes, so never right.")
    for text in found.coverage.advice():
        note(text)
    seen = _tell_trained_on(found.trained_on, clips, as_json)
    if as_json:
        keys = ("classifier", "unknown", "bands_on", "cost", "context_accuracy")
        facts = {key: getattr(found, key) for key in keys} | coverage_facts(found.coverage)
        facts |= reading_facts(clips) | seen
        print_json(
            score_facts(confusion) | facts | {"windows": confusion.windows, "clipped": clipped}
        )
        return
    print_score(confusion, f"{confusion.windows} windows", found.coverage)
    title = CLASSIFIERS[classifier or model.classifier].title
    say(f"The best guess of the {title} was right for {confusion.balanced_accuracy:.1%}.")
    say(f"Bands on: {round(found.bands_on, 2):g}, costing {cost_in_words(model, found.cost)}.")
    if found.context_accuracy is not None:
        say(f"The context was right {found.context_accuracy:.1%} of the time.")


def _evaluate_alarm(
    model: Model, clips: list["Clip"], how: "RunOptions", healthy: list[str], as_json: bool
) -> None:
    from ..hosted.alarms import evaluate_alarm

    found, clipped = evaluate_alarm(model, clips, how, healthy), note_changes(clips)
    for text in found.coverage.advice():
        note(text)
    seen = _tell_trained_on(found.trained_on, clips, as_json)
    if as_json:
        facts = coverage_facts(found.coverage) | reading_facts(clips) | {"clipped": clipped}
        print_json(alarms.evaluation_facts(found) | facts | seen)
    else:
        alarms.print_evaluation(found)


def _evaluate_events(model: Model, clips: list["Clip"], how: "RunOptions", as_json: bool) -> None:
    from pacini_fw.event_pipeline import OTHER

    from ..hosted.events import evaluate_events

    scores, clipped = evaluate_events(model, clips, how), note_changes(clips)
    if strangers := sorted(scores.others.keys() - {OTHER}):
        note(f"{', '.join(strangers[:5])}: not among the model's classes, so taken as {OTHER!r}.")
    seen = _tell_trained_on(scores.trained_on, clips, as_json)
    if as_json:
        facts = scores.facts() | events.repetition_facts(scores.repetitions) | seen
        print_json(facts | reading_facts(clips) | {"clipped": clipped})
    else:
        events.print_repetitions(scores.repetitions, "If not, give the take a label track.")
        events.print_scores(scores, "events")


def _tell_trained_on(
    paths: list[Path] | None, clips: list["Clip"], as_json: bool
) -> dict[str, object]:
    """Say which files the model has learned from, and return the `--json` key that lists them."""
    if paths:
        recordings = counted(len({clip.path for clip in clips}), "recording")
        more = f" and {len(paths) - 1} more" if paths[1:] else ""
        # It goes where the score goes, so that the score is never read without it.
        (note if as_json else say)(
            f"The model was trained on {len(paths)} of {recordings} here, or on copies: "
            f"{paths[0]}{more}. So this score does not show how it does on new ones. Evaluate on "
            "other recordings, or go by the score that `train` gave."
        )
    return {"trained_on": None if paths is None else list(map(str, paths))}


def predict(
    model_file: opt.ModelFile,
    file: opt.File,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    stride: opt.Stride = None,
    regulate: opt.Regulate = False,
    classifier: opt.OtherClassifier = None,
    context: opt.Context = None,
    smooth: opt.Smooth = 0,
    sensitivity: opt.Sensitivity = None,
    alarm_after: opt.AlarmAfter = None,
    as_json: opt.Json = False,
) -> None:
    """Label a recording over time, exactly as a board would."""
    model = modelfile.load(model_file)
    from ..hosted import runner
    from ..recordings.for_model import read_clip

    reading = opt.reading(rate, label_column, window_per_line)
    clips = read_clip(file, runner.inputs_of(model.frontend), model.frontend.hops, reading, unit)
    note_changes(clips)
    how = runner.RunOptions(classifier, stride, regulate, smooth, context, sensitivity, alarm_after)
    pacini = runner.start(model, how)
    for clip in clips:
        for message in runner.messages(pacini, clip):
            print_message(later(message, clip.start_s), as_json)
