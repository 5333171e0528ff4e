"""Each class's spectrum as the band-pass bank measured it, and the bands that were chosen."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pacini_fw.kernels import wide_sums

from ..jobs.windows import WindowTraining
from ..model import features_of
from ..model.bands import band_hz, band_name, is_band_pass
from ..model.frontend import Frontend, StreamSpec
from .plot import Axis, around

_DEPTH_DB = 90  # Lower levels are cut off, or silence would flatten the other curves.


class Spectra(NamedTuple):
    """One sensor's chart: a curve for each class, and the bands that are read.

    `curves` has each class's points as (Hz, dB). Each of the `tree_bands` is (from Hz, to Hz,
    name). `shared_hz` are the bands that the other classifiers read.
    """

    stream: StreamSpec
    x: Axis
    y: Axis
    curves: dict[int, list[tuple[float, float]]]
    tree_bands: list[tuple[float, float, str]]
    shared_hz: list[float]


def spectra(done: WindowTraining) -> Iterator[Spectra]:
    """A chart for each sensor of a training."""
    model, catalogue = done.model, done.catalogue_model.frontend
    windows = done.windows.where(done.windows.is_recorded)  # Taught examples have no spectrum.
    classes = np.unique(windows.classes).tolist()
    of_trees = model.frontend.lanes_for(features_of(*(one.tree for one in model.trees)))
    shared = model.frontend.lanes_for(model.shared_features())
    for number, stream in enumerate(catalogue.streams):
        own, powers = model.frontend.streams[number], _powers(catalogue, number, windows.values)
        hz, by_window = [band_hz(stream, band) for band in powers], np.array([*powers.values()]).T
        levels = np.array([by_window[windows.classes == c].mean(axis=0) for c in classes])
        levels = np.maximum(levels - levels.max(), -_DEPTH_DB)
        reach = (hz[-1] / hz[0]) ** (0.5 / (len(hz) - 1))  # This is half-way to the next band.
        yield Spectra(
            stream,
            Axis(hz[0] / reach, hz[-1] * reach, logarithmic=True),
            around(levels.flat, upright=True),
            {c: list(zip(hz, row, strict=True)) for c, row in zip(classes, levels, strict=True)},
            [
                (centre / reach, centre * reach, band_name(stream, band))
                for band, centre in zip(powers, hz, strict=True)
                if any((lane.stream, lane.band) == (number, band) for lane in of_trees)
            ],
            sorted({band_hz(own, u.band) for u in shared if u.stream == number and u.band}),
        )


def _powers(frontend: Frontend, number: int, values: np.ndarray) -> dict[int, np.ndarray]:
    """For each band of one sensor's tree, each window's power in dB, summed over the channels."""
    stream, octaves = frontend.streams[number], defaultdict(list)
    for lane, column in frontend.powers().items():
        if lane.stream == number and is_band_pass(stream, lane.band):
            scale_bits = stream.channels[lane.channel].scale_bits
            octaves[lane.band].append(values[:, column] / wide_sums.OCTAVE - 2 * scale_bits)
    return {band: 10 * np.log10(np.exp2(logs).sum(axis=0)) for band, logs in octaves.items()}
