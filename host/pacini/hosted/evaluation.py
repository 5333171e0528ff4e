"""Scoring a model on labelled recordings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from statistics import mean

from ..errors import PaciniError
from ..model import Model
from ..model.alarm import HEALTHY
from ..progress import each
from ..recordings.clips import Clip
from ..recordings.coverage import Coverage, coverage
from ..recordings.digests import trained_on
from ..recordings.for_model import read_clips
from ..recordings.labels import respelled
from ..recordings.recording import ReadOptions
from . import runner
from .scores import Confusion


@dataclass(frozen=True)
class Evaluation:
    """How a model did on labelled recordings."""

    classifier: str
    confusion: Confusion
    unknown: float  # the share of windows
    # Means over time, and then over contexts.
    bands_on: float
    cost: float
    context_accuracy: float | None  # where the context was left to be recognised
    coverage: Coverage
    trained_on: list[Path] | None  # the files that flatter the score; None if that is not known


def labelled_clips(
    model: Model, data: Path, options: ReadOptions | None = None, unit: str = ""
) -> list[Clip]:
    """Read a folder of labelled recordings, in the model's counts and hops."""
    inputs = runner.inputs_of(model.frontend)
    if model.alarm:
        options = replace(options or ReadOptions(), numbered_as=HEALTHY)
    return read_clips(
        data, inputs, model.frontend.hops, options, unit, contexts=bool(model.contexts)
    )


def context_for(model: Model, clip: Clip, detect: bool) -> str | None:
    """The context to set for a clip, or None to have it recognised."""
    if detect and len(model.contexts) < 2:
        raise PaciniError("--detect-context needs a model trained on two or more --contexts.")
    if detect or not model.contexts:
        return None
    if clip.context not in model.contexts:
        raise PaciniError(
            f"{clip.path} is in the context {clip.context!r}, and the model knows "
            f"{', '.join(model.contexts)}. Rename the folder, or give --detect-context."
        )
    return clip.context


def evaluate(
    model: Model,
    clips: Sequence[Clip],
    how: runner.RunOptions = runner.AS_TRAINED,
    detect_context: bool = False,
) -> Evaluation:
    """Run the firmware on the clips and score it. Raises PaciniError if no window has a label."""
    if model.frontend.gate:
        raise PaciniError("A model of events has no windows to score. Use `evaluate_events`.")
    pacini, confusion = runner.start(model, how), Confusion()
    strangers = {span.label for clip in clips for span in clip.spans} - set(model.labels)
    spellings = respelled(strangers, model.labels)
    prices = [model.cost_of([lane]) for lane in model.frontend.lanes()]
    banks = [stream.bank for stream in pacini.pipeline.streams]
    spent: dict[str, list[tuple[int, float, bool]]] = defaultdict(list)
    for clip in each(clips, "Scoring"):
        pacini.set_context(context_for(model, clip, detect_context))
        results = runner.classify(pacini, clip)
        for label, result in zip(clip.labels(model.frontend.hops), results, strict=True):
            cost = sum(compress(prices, b"".join(bank.on for bank in banks)))
            bands_on = pacini.pipeline.flags.count
            spent[clip.context].append((bands_on, cost, result.context == clip.context))
            if label is not None:
                truth = spellings.get(label, label)
                confusion.add([truth], [result.best or ""], known=result.label is not None)
    covered = coverage(clips, model.frontend.hops)
    if not confusion.windows:
        raise covered.refusal()
    bands, cost, right = (
        mean(mean(row[n] for row in rows) for rows in spent.values()) for n in range(3)
    )
    name = pacini.pipeline.classifiers.name
    recognised = (
        right if detect_context and pacini.pipeline.classifiers.active.follows_context else None
    )
    unknown = confusion.unknown.total() / confusion.windows
    seen = trained_on(model, clips)
    return Evaluation(name, confusion, unknown, bands, cost, recognised, covered, seen)
