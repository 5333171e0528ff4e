"""A scatter plot of the classes, along the two directions that separate them best."""

from typing import NamedTuple

import numpy as np

from ..jobs.windows import WindowTraining
from ..training.histogram import with_histograms
from ..training.whitening import fit_whitening, whitened
from .plot import around

_MOST_DOTS = 1500


class Cloud(NamedTuple):
    """One class's windows and their median, as places in the chart."""

    dots: list[tuple[float, float]]
    centre: tuple[float, float]


def class_map(done: WindowTraining) -> list[Cloud]:
    """A cloud for each class, placed in the chart."""
    model = done.catalogue_model
    windows = done.windows.thinned(_MOST_DOTS // len(model.labels))
    values, whitening = with_histograms(model.frontend, windows.values), model.neighbours.whitening
    # Eco-CMB has no whitening, and an alarm's does not separate classes, so fit one for the chart.
    if not whitening.matrix or model.job == "alarm":
        whitening = fit_whitening(values, windows.classes, whitening.inputs)
    # A tight budget may leave only one dimension, so pad with a column of zeros.
    points = np.pad(whitened(whitening, values), ((0, 0), (0, 1)))[:, :2]
    x, y = around(points[:, 0]), around(points[:, 1], upright=True)
    clouds = []
    for label in range(len(model.labels)):
        own = points[windows.classes == label]
        across, up = np.median(own, axis=0)
        clouds.append(Cloud([(x(a), y(b)) for a, b in own], (x(across), y(up))))
    return clouds
