"""Running a model on the host with the firmware's own code, so that results match a board's."""

import json
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacini_fw.engine import Pacini
from pacini_fw.features import stream as firmware
from pacini_fw.result import Result
from pacini_fw.teaching.media import MemoryMedium

from ..compiler.model.source import Setup, model_source
from ..compiler.model.trees import cost_trees, module_source
from ..errors import PaciniError
from ..model import ClassifierName, Model
from ..model.frontend import Frontend
from ..recordings.clips import Clip, Input
from .jit import compile_kernels

_STORE_BYTES = 1 << 16


@dataclass(frozen=True)
class RunOptions:
    """The settings of a running model. Each that is None stays as the model has it."""

    classifier: ClassifierName | None = None
    stride: int | None = None
    regulate: bool = False
    smooth: int = 0
    context: str | None = None
    sensitivity: float | None = None
    alarm_after_s: float | None = None
    warn_at: float | None = None
    velocity_limit: float | None = None
    meter: bool = True  # This is False to match a board that has no room for the quantities.


AS_TRAINED = RunOptions()


def inputs_of(frontend: Frontend) -> list[Input]:
    """For each sensor, the channels, rate and hop that recordings must be brought to."""
    return [
        Input(s.channels, s.rate_hz, s.hop_frames, s.gate.quiet_hops if s.gate else 0)
        for s in frontend.streams
    ]


def tables_of(model: Model, meter: bool = True) -> dict[str, Any]:
    """The tables that the firmware takes, made by running the source that a board gets."""
    generated: dict[str, Any] = {}
    trees = module_source(model, {"forest": model.forest, **cost_trees(model)})
    exec(trees + model_source(model, Setup(meter=meter)), generated)
    return dict(generated["MODEL"])


def start(model: Model, how: RunOptions = AS_TRAINED) -> Pacini:
    """Start the firmware with a model. Raises PaciniError if `how` does not suit the model."""
    compile_kernels()
    pacini = Pacini(tables_of(model, how.meter), MemoryMedium(bytearray(b"\xff" * _STORE_BYTES)))
    try:
        pacini.set_classifier(how.classifier or model.classifier)
        pacini.set_stride(how.stride or model.stride)
        pacini.set_smoothing(how.smooth)
        pacini.set_context(None if how.context == "auto" else how.context)
        if how.regulate:
            pacini.set_regulation(True)
        if how.sensitivity is not None:
            pacini.set_sensitivity(how.sensitivity)
        if how.alarm_after_s is not None:
            pacini.watching().set_after(how.alarm_after_s)
        if how.warn_at is not None:
            pacini.watching().set_warning(how.warn_at)
        if how.velocity_limit is not None:
            pacini.watching().set_velocity_limit(how.velocity_limit)
    except ValueError as error:
        raise PaciniError(f"Cannot run the model that way: {error}.") from None
    return pacini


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


def classify(pacini: Pacini, clip: Clip) -> Iterator[Result]:
    """Reset, and yield each window's result. At each yield, the pipeline holds its features."""
    return filter(None, _polls(pacini, clip))


def messages(pacini: Pacini, clip: Clip) -> Iterator[dict[str, Any]]:
    """Yield each result and notice as a board would print it."""
    for result in _polls(pacini, clip):
        if result:
            yield json.loads(result.json())
        while pacini.events:
            yield pacini.events.pop(0)


def _polls(pacini: Pacini, clip: Clip) -> Iterator[Result | None]:
    pacini.reset()
    pacini.events.clear()
    for sensor, frames in clip.chunks():
        pacini.feed_counts(array("h", frames.tobytes()), sensor=sensor)
        yield pacini.poll()


def extract(frontend: Frontend, clip: Clip) -> NDArray[np.int32]:
    """A row of features for each window."""
    compile_kernels()
    parts = []
    for description, counts in zip(frontend.streams, clip.counts, strict=True):
        stream = firmware.Stream(**frontend.arguments(description))
        for lane in range(stream.bank.lanes):
            stream.switch(lane, True)
        rows = np.empty((len(counts), len(stream.features)), np.int32)
        for row, frames in zip(rows, counts, strict=True):
            stream.feed(array("h", frames.tobytes()), 0, frames.size)
            row[:] = stream.features
        parts.append(rows[frontend.hops - 1 :])
    # One sensor's rows are not copied, since a long recording's can take 100 MB.
    return np.hstack(parts) if len(parts) > 1 else parts[0]
