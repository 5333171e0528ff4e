"""The firmware, run on the host. There is no second implementation of any of it."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacini_fw import stream as firmware
from pacini_fw.engine import Pacini
from pacini_fw.result import Result

from .compiler.source import model_source
from .compiler.trees import trees_source
from .errors import PaciniError
from .frontend import Frontend
from .jit import compile_kernels
from .model import Model
from .recordings.conform import Clip, Input


def inputs_of(frontend: Frontend) -> list[Input]:
    return [
        Input(stream.channels, stream.rate_hz, stream.hop_frames) for stream in frontend.streams
    ]


def start(model: Model, classifier: str | None = None, stride: int = 1) -> Pacini:
    """The object that a board would hold, built from the very source that it would be sent."""
    compile_kernels()
    modules: dict[str, Any] = {}
    exec(model_source(model), modules)
    exec(trees_source(model.forest, model.labels, model.frontend.feature_names()), modules)
    pacini = Pacini(modules["MODEL"], modules["vote"])
    try:
        pacini.set_classifier(classifier or model.classifier)
        pacini.set_stride(stride)
    except ValueError as error:
        raise PaciniError(f"Cannot run the model that way: {error}.") from None
    return pacini


def classify(pacini: Pacini, clip: Clip) -> Iterator[Result]:
    """Each window's result, from fresh state. `pacini.features` are those of the latest."""
    pacini.reset()
    for sensor, frames in clip.chunks():
        pacini.feed_counts(array("h", frames.tobytes()), sensor=sensor)
        if result := pacini.poll():
            yield result


def extract(frontend: Frontend, clip: Clip) -> NDArray[np.int32]:
    """A row of features for each window."""
    compile_kernels()
    parts = []
    for description, counts in zip(frontend.streams, clip.counts, strict=True):
        stream = firmware.Stream(**frontend.arguments(description))
        rows = np.empty((len(counts), len(stream.features)), np.int32)
        for row, frames in zip(rows, counts, strict=True):
            stream.feed(array("h", frames.tobytes()), 0, frames.size)
            row[:] = stream.features
        parts.append(rows[frontend.hops - 1 :])
    return np.hstack(parts)
