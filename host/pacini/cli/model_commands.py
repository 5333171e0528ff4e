"""Commands that need no board."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import modelfile
from ..frontend import MOST_BANDS, Averaging, FeatureSet
from ..model import Classifier
from . import options as opt
from .output import note, note_changes, print_confusion, print_json, print_result, print_table, say

if TYPE_CHECKING:
    from ..training.train import Training


def inspect(
    file: opt.File, rate: opt.Rate = None, columns: opt.Columns = "", as_json: opt.Json = False
) -> None:
    """Show what Pacini reads from a recording."""
    from ..recordings.channels import only
    from ..recordings.formats import read_recording
    from ..recordings.recording import ReadOptions

    names = opt.column_names(columns)
    found = only(read_recording(file, ReadOptions(rate, names)), names)
    for text in found.notes:
        note(f"{file}: {text}")
    figures = {
        name: [float(f"{value:.6g}") for value in getattr(found.samples, name)(axis=0)]
        for name in ("min", "max", "mean", "std")
    }
    if as_json:
        size = {"rate_hz": found.rate_hz, "seconds": found.seconds, "frames": len(found.samples)}
        read = {"pieces": len(found.gaps) + 1, "notes": found.notes}
        print_json({**size, "channels": found.channels, "units": found.units, **figures, **read})
        return
    say(f"{len(found.samples)} samples at {found.rate_hz:g} Hz: {found.seconds:.4g} s")
    rows = list(zip(found.channels, found.units, *figures.values(), strict=True))
    print_table(("Channel", "Unit", "Least", "Greatest", "Mean", "Deviation"), rows)


def train(
    data: opt.Data,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    rate: opt.Rate = None,
    columns: opt.Columns = "",
    window: Annotated[
        float | None,
        typer.Option(metavar="S", callback=opt.positive, help="By default 2 s, or 1 s for sound."),
    ] = None,
    hop: Annotated[
        float | None,
        typer.Option(metavar="S", callback=opt.positive, help="By default a quarter of a window."),
    ] = None,
    features: Annotated[FeatureSet, typer.Option(help="f, r and eco are the paper's.")] = "default",
    bands: Annotated[
        int | None, typer.Option(min=2, max=MOST_BANDS, help="By default 4; 100 for f, r and eco.")
    ] = None,
    bins: Annotated[int, typer.Option(min=2, max=100, help="Of the Eco-CMB histogram.")] = 20,
    averaging: Annotated[Averaging, typer.Option(help="How hops make a window.")] = "sum",
    offset: Annotated[
        bool, typer.Option("--offset", help="Also use each channel's mean, to tell orientations.")
    ] = False,
    classifier: Annotated[
        Classifier | None, typer.Option(help="The active one; by default, the better.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For the forest.")] = 0,
    as_json: opt.Json = False,
) -> None:
    """Fit and validate a model on labelled recordings."""
    modelfile.check_replaceable(output)
    from ..recordings.folder import read_folder
    from ..recordings.recording import ReadOptions
    from ..training import train as training
    from ..training.options import TrainOptions

    names = opt.column_names(columns)
    choices = TrainOptions(
        window, hop, names, features, bands, bins, averaging, offset, classifier, seed
    )
    done = training.train(read_folder(data, ReadOptions(rate, names)), choices)
    modelfile.save(done.model, output)
    clipped = note_changes(done.clips)
    _note_validation(done)
    if as_json:
        scores = {
            name: {"balanced_accuracy": found.balanced_accuracy, "confusion": found.by_class()}
            for name, found in done.validation.items()
        }
        summary = {"labels": done.model.labels, "classifier": done.model.classifier}
        print_json({**summary, "windows": done.windows, "clipped": clipped, "validation": scores})
    else:
        _describe(done, output)


def _describe(done: "Training", output: Path) -> None:
    model, frontend = done.model, done.model.frontend
    say(
        f"{len(model.labels)} classes, {len(done.clips)} recordings, {done.windows} windows of "
        f"{frontend.window_s:.4g} s, one every {frontend.hop_s:.4g} s"
    )
    for stream in frontend.streams:
        say(f"{', '.join(channel.name for channel in stream.channels)} at {stream.rate_hz:g} Hz")
    if done.validation:
        scores = (
            f"{name} {found.balanced_accuracy:.1%}" for name, found in done.validation.items()
        )
        say(f"Balanced accuracy on held-out samples: {', '.join(scores)}")
        say()
        print_confusion(done.validation[model.classifier])
        say()
    say(f"Wrote {output}, with {model.classifier} active.")


def _note_validation(done: "Training") -> None:
    if done.single_recording:
        note(
            f"{_listed(done.single_recording)}: one recording each, validated on separate "
            "stretches of it. Expect less on another day or mounting, and record more to find out."
        )
    if done.unvalidated:
        note(f"{_listed(done.unvalidated)}: too short to validate. Record two windows or more.")


def _listed(labels: list[str]) -> str:
    return ", ".join(labels[:3]) + (f" and {len(labels) - 3} more" if len(labels) > 3 else "")


def evaluate(
    model_file: opt.ModelFile,
    data: opt.Data,
    rate: opt.Rate = None,
    stride: opt.Stride = 1,
    classifier: opt.OtherClassifier = None,
    as_json: opt.Json = False,
) -> None:
    """Score a model on every window of labelled recordings."""
    model = modelfile.load(model_file)
    from .. import evaluation

    clips = evaluation.labelled_clips(model, data, rate)
    found = evaluation.evaluate(model, clips, classifier, stride)
    confusion, clipped = found.confusion, note_changes(clips)
    if strangers := sorted(set(confusion.recalls()) - set(model.labels)):
        note(f"{_listed(strangers)}: not among the model's classes, so never right.")
    if as_json:
        print_json(
            {
                "balanced_accuracy": confusion.balanced_accuracy,
                "windows": confusion.windows,
                "classifier": found.classifier,
                "bands_on": found.bands_on,
                "cost": found.cost,
                "clipped": clipped,
                "confusion": confusion.by_class(),
            }
        )
        return
    print_confusion(confusion)
    say()
    say(
        f"Balanced accuracy {confusion.balanced_accuracy:.1%} over {confusion.windows} windows, "
        f"by {found.classifier} with {found.bands_on} bands on."
    )


def predict(
    model_file: opt.ModelFile,
    file: opt.File,
    rate: opt.Rate = None,
    stride: opt.Stride = 1,
    classifier: opt.OtherClassifier = None,
    as_json: opt.Json = False,
) -> None:
    """Label a recording over time, exactly as a board would."""
    model = modelfile.load(model_file)
    from .. import runtime
    from ..recordings.clips import read_clip

    clips = read_clip(file, runtime.inputs_of(model.frontend), model.frontend.hops, rate)
    note_changes(clips)
    pacini = runtime.start(model, classifier, stride)
    for clip in clips:
        for result in runtime.classify(pacini, clip):
            print_result(json.loads(result.json()), as_json, clip.start_s)
