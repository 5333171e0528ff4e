"""`pacini evaluate` and `pacini predict`."""

from typing import Annotated

import typer

from ..model import modelfile
from . import options as opt
from .messages import print_message
from .output import note, note_changes, print_json, print_summary, reading_facts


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
    from ..jobs import job_named
    from ..jobs.base import EvaluateOptions

    job = job_named(model.job)
    clips = job.read_clips(model, data, opt.reading(rate, label_column, window_per_line), unit)
    options = EvaluateOptions(
        classifier=classifier,
        stride=stride,
        regulate=regulate,
        sensitivity=sensitivity,
        alarm_after_s=alarm_after,
        detect_context=detect_context,
        healthy=healthy or (),
    )
    scores = job.evaluate(model, clips, options)
    clipped = note_changes(clips)
    # The caveat is printed where the score is, so that the score is never read without it.
    caveats = [scores.caveat] if scores.caveat else []
    note(*scores.advice)
    if as_json:
        note(*caveats)
        print_json(scores.facts() | reading_facts(clips) | {"clipped": clipped})
    else:
        print_summary([*caveats, *scores.summary()])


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
    warn_at: opt.WarnAt = None,
    velocity_limit: opt.VelocityLimit = None,
    as_json: opt.Json = False,
) -> None:
    """Label a recording over time, exactly as a board would."""
    model = modelfile.load(model_file)
    from ..hosted import runner
    from ..recordings.for_model import later, read_clip

    reading = opt.reading(rate, label_column, window_per_line)
    clips = read_clip(file, runner.inputs_of(model.frontend), model.frontend.hops, reading, unit)
    note_changes(clips)
    alarm = sensitivity, alarm_after, warn_at, velocity_limit
    how = runner.RunOptions(classifier, stride, regulate, smooth, context, *alarm)
    pacini = runner.start(model, how)
    is_silent = True
    for clip in clips:
        for message in runner.messages(pacini, clip):
            print_message(later(message, clip.start_s), as_json)
            is_silent = False
    if is_silent and model.job == "events":
        note("It found no event.")
