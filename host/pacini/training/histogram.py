"""Fitting the Eco-CMB histogram's bins to training windows."""

from array import array

import numpy as np
from numpy.typing import NDArray

from pacini_fw.arrays import words
from pacini_fw.kernels import measure, wide

from ..frontend import Frontend


def fit_histograms(frontend: Frontend, values: NDArray[np.int32], bins: int) -> Frontend:
    """Equal bins from each channel's least value to its greatest, with edges as logarithms."""
    streams = []
    for stream, part in zip(frontend.streams, _by_stream(frontend, values), strict=True):
        edges = []
        for logs in np.hsplit(part, len(stream.channels)):
            low, high = np.exp2(np.array([logs.min(), logs.max()]) / wide.OCTAVE)
            inner = np.linspace(low, high, bins + 1)[1:-1]
            edges.append(tuple(round(wide.OCTAVE * log) for log in np.log2(inner)))
        streams.append(stream.model_copy(update={"edges": tuple(edges)}))
    return frontend.model_copy(update={"streams": tuple(streams)})


def histograms(frontend: Frontend, values: NDArray[np.int32]) -> NDArray[np.int32]:
    """What the firmware would have made of these windows, had it known the edges."""
    parts = []
    for stream, part in zip(frontend.streams, _by_stream(frontend, values), strict=True):
        channels, bins = len(stream.channels), len(stream.edges[0]) + 1
        edges, out = array("i", frontend.arguments(stream)["edges"]), words(channels * bins)
        rows = np.empty((len(part), len(out)), np.int32)
        for row, window in zip(rows, part, strict=True):
            logs = array("i", window.tobytes())
            measure.histogram(logs, len(logs) // channels, edges, bins, channels, out)
            row[:] = out
        parts.append(rows)
    return np.hstack(parts)


def _by_stream(frontend: Frontend, values: NDArray[np.int32]) -> list[NDArray[np.int32]]:
    return np.hsplit(values, np.cumsum([len(stream.features) for stream in frontend.streams])[:-1])
