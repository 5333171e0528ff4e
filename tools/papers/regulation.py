"""The first paper's real-time regulation against fixed strides, on textures played in turn."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

import numpy as np

from pacini.hosted import runner
from pacini.jobs import states
from pacini.jobs.base import EvaluateOptions
from pacini.jobs.train import train
from pacini.model import ClassifierName, Model
from pacini.recordings.clips import Clip, clip_of
from pacini.recordings.recording import Span, Take
from pacini.training.options import TrainOptions

from . import script, vibtac

STRIDES = (1, 2, 4, 5, 8, 10)
_CLASSIFIERS: tuple[ClassifierName, ...] = ("knn", "forest")


def tour(model: Model, takes: list[Take], seed: int) -> Clip:
    """The takes one after another, in a random order."""
    shuffled = [takes[n] for n in np.random.default_rng(seed).permutation(len(takes))]
    parts, spans, start_s = [], [], 0.0
    for take in shuffled:
        (recording,), (span,) = take.recordings, take.spans
        # Each has its own tilt, which would put a step at every join.
        parts.append(recording.samples - np.rint(recording.samples.mean(axis=0)))
        spans.append(Span(start_s, start_s := start_s + recording.seconds, span.label))
    joined = Take((replace(recording, samples=np.vstack(parts)),), tuple(spans))
    return clip_of(joined, runner.inputs_of(model.frontend), model.frontend.hops)


def rows(tours: list[tuple[Model, Clip]]) -> Iterator[script.Row]:
    for name in _CLASSIFIERS:
        ways = {f"stride {stride}": EvaluateOptions(name, stride) for stride in STRIDES}
        for way, how in (ways | {"regulated": EvaluateOptions(name, regulate=True)}).items():
            found = [states.JOB.evaluate(model, [clip], how) for model, clip in tours]
            accuracy = script.percent(one.confusion.balanced_accuracy for one in found)
            yield name, way, f"{mean(one.bands_on for one in found):.1f}", accuracy


def main() -> None:
    run = script.start(__doc__, vibtac.FOLDER, repeats=6)
    takes = vibtac.accelerometer(run.data)
    halves = [[vibtac.half(take, which) for take in takes] for which in (0, 1)]
    models = [train(half, TrainOptions(features="eco")).model for half in halves]
    tours = [
        (models[n % 2], tour(models[n % 2], halves[1 - n % 2], seed=n)) for n in range(run.repeats)
    ]
    script.print_table(("Classifier", "Running", "Mean bands on", "Accuracy"), rows(tours))


if __name__ == "__main__":
    main()
