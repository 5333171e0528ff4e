"""What healthy windows look like: a few centres, and a whitening by the spread around them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from pacini_fw.watching.bands import LEAST_SPREAD

from ..model import NeighboursSpec
from ..model.frontend import Frontend
from .limit import distances_of, lasting, radius_at, running_median
from .whitening import (
    SHRINKAGE,
    in_integers,
    principal_axes,
    shrinkage_for,
    steps_a_deviation,
    whitened,
)
from .windows import Windows, spread

MOST_DIMENSIONS = 96
_MOST_CLUSTERS = 8  # of one class
_FEWEST_WINDOWS = 8
_CLUSTERED_WINDOWS = 5000
_STEADY_WINDOWS = 10  # that do not overlap
_USUAL_SHARE = 0.75
_KNOCK = 2  # times as far from its neighbours as that share of the windows
_GAIN_SPREAD = 120  # of all levels together, which puts the limit about 4 dB away
_LEAST_LIMIT = 1.3  # deviations, as the RMS over the dimensions
_MOST_REACH = 2  # times that


@dataclass(frozen=True)
class Healthy:
    """The centres as examples, with a radius that just holds their own windows; and as features."""

    neighbours: NeighboursSpec
    centres: NDArray[Any]


def fit_healthy(frontend: Frontend, windows: Windows, inputs: Sequence[int]) -> Healthy:
    """Describe the windows of each class by the features numbered `inputs`."""
    values = windows.values[:, inputs].astype(float)
    clusters = [
        np.flatnonzero(own)[cluster]
        for own in (windows.classes == label for label in np.unique(windows.classes))
        for cluster in _clusters(values[own], frontend.hops)
    ]
    centres = np.rint([values[cluster].mean(axis=0) for cluster in clusters])
    # A start-up is healthy too, but its wide spread must not become that of steady running.
    steady = [cluster for cluster in clusters if _is_steady(cluster, windows, frontend.hops)]
    residues = np.vstack([values[cluster] - values[cluster].mean(axis=0) for cluster in steady])
    covariance = _covariance(residues, len(steady), frontend.hops) + _wander(frontend, inputs)
    sphere = np.linalg.inv(np.linalg.cholesky(covariance)).T
    middle = np.rint(centres.mean(axis=0))
    centred = values[np.concatenate(clusters)] - middle
    matrix = principal_axes(centred @ sphere)[:MOST_DIMENSIONS] @ sphere.T
    whitening = in_integers(inputs, matrix, middle, centred)

    features = np.zeros((len(centres), windows.values.shape[1]), np.int32)
    features[:, inputs] = centres
    neighbours = NeighboursSpec(
        whitening=whitening,
        classes=tuple(int(windows.classes[cluster[0]]) for cluster in clusters),
        examples=whitened(whitening, features).tolist(),
        radius=0,
    )
    least = _LEAST_LIMIT * math.sqrt(len(matrix)) * steps_a_deviation(matrix, centred)
    own = windows.where(np.sort(np.concatenate(steady)))
    reach = np.quantile(lasting(distances_of(neighbours, own)[1], own, frontend.hops), 0.99)
    return Healthy(radius_at(neighbours, min(max(least, reach), _MOST_REACH * least)), centres)


def knocks_among(windows: Windows, inputs: Sequence[int], longest: int) -> NDArray[np.bool_]:
    """Which stand out for under `longest` windows and so raise no alarm, unless that is usual."""
    found = []
    for values in (windows.values[run][:, inputs] for run in windows.runs()):
        gaps = values - running_median(values, longest - 1)
        sizes = np.sqrt(np.mean(gaps.astype(float) ** 2, axis=1))
        found.append(sizes > _KNOCK * max(np.quantile(sizes, _USUAL_SHARE), LEAST_SPREAD))
    return np.concatenate(found)


def _clusters(values: NDArray[Any], hops: int) -> list[NDArray[Any]]:
    """The positions of the windows in each of a class's ways of running, but for the briefest."""
    fewest = max(_FEWEST_WINDOWS, 2 * hops)
    sample = spread(values, _CLUSTERED_WINDOWS)
    count = min(_MOST_CLUSTERS, len(sample) // (2 * fewest), len(np.unique(sample, axis=0)))
    if count < 2:
        return [np.arange(len(values))]
    numbers = KMeans(count, n_init=3, random_state=0).fit(sample).predict(values)
    return [own for n in range(count) if len(own := np.flatnonzero(numbers == n)) >= fewest]


def _is_steady(cluster: NDArray[Any], windows: Windows, hops: int) -> bool:
    in_class = np.count_nonzero(windows.classes == windows.classes[cluster[0]])
    return bool(len(cluster) >= min(_STEADY_WINDOWS * hops, in_class / (_MOST_CLUSTERS + 1)))


def _covariance(residues: NDArray[Any], clusters: int, hops: int) -> NDArray[Any]:
    """Within the clusters, shrunk toward its diagonal: the further, the fewer the windows."""
    within = residues.T @ residues / max(len(residues) - clusters, 1)
    shrinkage = max(SHRINKAGE, shrinkage_for(len(within), (len(residues) + hops - 1) / hops))
    shrunk: NDArray[Any] = (1 - shrinkage) * within + shrinkage * np.diag(np.diag(within))
    return shrunk


def _wander(frontend: Frontend, inputs: Sequence[int]) -> NDArray[Any]:
    """The covariance of a drift that no short recording shows: of each feature, and of the gain."""
    listed = frontend.listed_features()
    levels = np.array([listed[number][1].kind == "power" for number in inputs])
    gain = _GAIN_SPREAD * levels
    wander: NDArray[Any] = LEAST_SPREAD**2 * np.eye(len(inputs)) + np.outer(gain, gain)
    return wander
