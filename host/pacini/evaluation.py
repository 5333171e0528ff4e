"""Scoring a model on labelled recordings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import runtime
from .errors import PaciniError
from .model import Model
from .progress import each
from .recordings.clips import read_clips
from .recordings.conform import Clip
from .scores import Confusion


@dataclass(frozen=True)
class Evaluation:
    classifier: str
    confusion: Confusion
    bands_on: int  # on one channel, for each sensor
    cost: float  # band updates a second


def labelled_clips(model: Model, data: Path, rate_hz: float | None = None) -> list[Clip]:
    return read_clips(data, runtime.inputs_of(model.frontend), model.frontend.hops, rate_hz)


def evaluate(
    model: Model, clips: Sequence[Clip], classifier: str | None = None, stride: int = 1
) -> Evaluation:
    pacini, confusion = runtime.start(model, classifier, stride), Confusion()
    for clip in each(clips, "Scoring"):
        results = runtime.classify(pacini, clip)
        for label, result in zip(clip.labels(model.frontend.hops), results, strict=True):
            if label is not None:
                confusion.add([label], [str(result.best)])
    if not confusion.windows:
        raise PaciniError(
            f"No labelled stretch covers a whole window of {model.frontend.window_s:g} s. "
            "Label longer stretches."
        )
    banks = [(stream.bank, stream.rate_mhz / 1000) for stream in pacini.streams]
    return Evaluation(
        pacini.classifier,
        confusion,
        bands_on=sum(sum(bank.on[1 : bank.width]) for bank, _ in banks),
        cost=sum(sum(bank.on) * rate_hz for bank, rate_hz in banks),
    )
