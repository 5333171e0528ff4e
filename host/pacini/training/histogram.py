"""Fitting the Eco-CMB histogram's bins to training windows."""

from array import array

import numpy as np
from numpy.typing import NDArray

from pacini_fw.kernels import measure, wide_sums

from ..model.frontend import Frontend


def fit_histograms(frontend: Frontend, values: NDArray[np.int32]) -> Frontend:
    """The front end with equal bins from each channel's least value to its greatest."""
    streams = []
    for stream, part in zip(frontend.streams, _by_stream(frontend, values), strict=True):
        edges, channels = [], len(stream.channels)
        for logs in np.hsplit(part[:, : stream.pooled * channels], channels) if stream.bins else ():
            low, high = np.exp2(np.array([logs.min(), logs.max()]) / wide_sums.OCTAVE)
            inner = np.linspace(low, high, stream.bins + 1)[1:-1]
            edges.append(tuple(round(wide_sums.OCTAVE * log) for log in np.log2(inner)))
        streams.append(stream.model_copy(update={"edges": tuple(edges)}))
    return frontend.model_copy(update={"streams": tuple(streams)})


def with_histograms(frontend: Frontend, values: NDArray[np.int32]) -> NDArray[np.int32]:
    """The windows with their histogram bins filled in, by the firmware's code and these edges."""
    values = values.copy()
    for stream, part in zip(frontend.streams, _by_stream(frontend, values), strict=True):
        edges, channels = array("i", frontend.arguments(stream)["edges"]), len(stream.channels)
        first_bin = len(stream.features)
        for row in part if stream.bins else ():
            window = array("i", row.tobytes())
            measure.histogram(window, stream.pooled, edges, stream.bins, channels, first_bin)
            row[:] = window
    return values


def _by_stream(frontend: Frontend, values: NDArray[np.int32]) -> list[NDArray[np.int32]]:
    return np.hsplit(values, np.cumsum([len(s.feature_names()) for s in frontend.streams])[:-1])
