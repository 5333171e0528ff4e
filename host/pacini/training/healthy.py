"""What healthy windows look like: a few centres, and the spread around them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from pacini_fw.watching.bands import LEAST_SPREAD

from ..model import NeighboursSpec
from ..model.frontend import Frontend
from . import tuning
from .neighbours import radius_at
from .whitening import in_integers, principal_axes, shrinkage_for, steps_a_deviation, whitened
from .windows import Windows, spread

MOST_DIMENSIONS = 96
_MOST_CLUSTERS = 8  # A class is cut into at most this many clusters, such as a pump's speeds.
_FEWEST_WINDOWS = 8
_CLUSTERED_WINDOWS = 5000
# A cluster is steady running if it lasts as long as this many windows laid end to end.
_STEADY_WINDOWS = 10
# The limit lies this many of a whitening's deviations out. More would round less, but a board's
# coordinates would then reach their bounds before a bad fault does.
_LIMIT_DEVIATIONS = 2


class Healthy(NamedTuple):
    """The `centres` of healthy running in the features numbered `inputs`, and their `classes`.

    Each row of `metric` weighs a window's gap from a centre. The limit is at a length of one.
    """

    inputs: Sequence[int]
    centres: np.ndarray
    classes: np.ndarray
    metric: np.ndarray

    def nearest(self, windows: Windows) -> tuple[np.ndarray, np.ndarray]:
        """The number of each window's nearest centre, and how many limits away that is."""
        points = windows.values[:, self.inputs] @ self.metric.T
        distances = cdist(points, self.centres @ self.metric.T)
        return distances.argmin(axis=1), distances.min(axis=1)

    def for_a_board(self, windows: Windows) -> NeighboursSpec:
        """The same in integers, with room in them for each of the `windows`."""
        middle = np.rint(self.centres.mean(axis=0))
        centred = np.vstack([windows.values[:, self.inputs], self.centres]) - middle
        # A square matrix measures the same lengths with fewer rows.
        sphere = _LIMIT_DEVIATIONS * np.linalg.cholesky(self.metric.T @ self.metric)
        matrix = principal_axes(centred @ sphere)[:MOST_DIMENSIONS] @ sphere.T
        whitening = in_integers(self.inputs, matrix, middle, centred)
        features = np.zeros((len(self.centres), windows.values.shape[1]), np.int32)
        features[:, self.inputs] = self.centres
        examples = whitened(whitening, features).tolist()
        found = NeighboursSpec(
            whitening=whitening, classes=self.classes.tolist(), examples=examples, radius=0
        )
        return radius_at(found, _LIMIT_DEVIATIONS * steps_a_deviation(matrix, centred))


def fit_healthy(frontend: Frontend, windows: Windows, inputs: Sequence[int]) -> Healthy:
    """Describe the windows of each class by the features numbered `inputs`."""
    values = windows.values[:, inputs].astype(float)
    clusters = [
        np.flatnonzero(own)[cluster]
        for own in (windows.classes == label for label in np.unique(windows.classes))
        for cluster in _clusters(values[own], frontend.hops)
    ]
    centres = np.rint([values[cluster].mean(axis=0) for cluster in clusters])
    # A start-up is healthy too, but it varies widely, so only steady clusters set the covariance.
    steady = [cluster for cluster in clusters if _is_steady(cluster, windows, frontend.hops)]
    residues = np.vstack([values[cluster] - values[cluster].mean(axis=0) for cluster in steady])
    covariance = _covariance(residues, len(steady), frontend.hops) + _wander(frontend, inputs)
    least = tuning.ALARM_LEAST_RADIUS * math.sqrt(len(inputs))
    metric = np.linalg.inv(np.linalg.cholesky(covariance)) / least
    healthy = Healthy(inputs, centres, windows.classes[[one[0] for one in clusters]], metric)
    own = windows.where(np.sort(np.concatenate(steady)))
    reach = np.quantile(lasting(healthy.nearest(own)[1], own, frontend.hops), 0.99)
    return healthy._replace(metric=metric / np.clip(reach, 1, tuning.ALARM_MOST_RADIUS))


def knocks_among(windows: Windows, inputs: Sequence[int], longest: int) -> NDArray[np.bool_]:
    """Whether each window is part of a disturbance that lasts under `longest` windows."""
    found = []
    for run in windows.runs():
        # One feature at a time takes little memory, and SciPy's median is then eight times faster.
        columns = (windows.values[run, feature].astype(float) for feature in inputs)
        squares = sum((column - _running_median(column, longest - 1)) ** 2 for column in columns)
        sizes = np.sqrt(squares / len(inputs))
        usual = max(np.quantile(sizes, tuning.KNOCK_QUANTILE), LEAST_SPREAD)
        found.append(sizes > tuning.KNOCK_DISTANCE * usual)
    return np.concatenate(found)


def lasting(distances: np.ndarray, windows: Windows, hops: int) -> np.ndarray:
    """The windows' distances, median-filtered so that a brief knock cannot widen a limit."""
    runs = (distances[run] for run in windows.runs())
    return np.concatenate([median_filter(run, 2 * hops + 1, mode="mirror") for run in runs])


def _running_median(values: np.ndarray, reach: int) -> np.ndarray:
    """The median over `reach` values on either side, mirrored at the ends."""
    # SciPy's own mirroring is wrong for an array of exactly `reach` values.
    padded = np.pad(values, reach, "reflect")
    return np.asarray(median_filter(padded, 2 * reach + 1)[reach : reach + len(values)])


def _clusters(values: np.ndarray, hops: int) -> list[np.ndarray]:
    """Cluster one class's windows, and return each cluster's indexes. Tiny clusters are dropped."""
    fewest = max(_FEWEST_WINDOWS, 2 * hops)
    sample = spread(values, _CLUSTERED_WINDOWS)
    count = min(_MOST_CLUSTERS, len(sample) // (2 * fewest), len(np.unique(sample, axis=0)))
    if count < 2:
        return [np.arange(len(values))]
    numbers = KMeans(count, n_init=3, random_state=0).fit(sample).predict(values)
    return [own for n in range(count) if len(own := np.flatnonzero(numbers == n)) >= fewest]


def _is_steady(cluster: np.ndarray, windows: Windows, hops: int) -> bool:
    in_class = np.count_nonzero(windows.classes == windows.classes[cluster[0]])
    return bool(len(cluster) >= min(_STEADY_WINDOWS * hops, in_class / (_MOST_CLUSTERS + 1)))


def _covariance(residues: np.ndarray, clusters: int, hops: int) -> np.ndarray:
    """The covariance within clusters. The fewer the windows, the more it is made diagonal."""
    within = residues.T @ residues / max(len(residues) - clusters, 1)
    shrinkage = max(tuning.SHRINKAGE, shrinkage_for(len(within), (len(residues) + hops - 1) / hops))
    return np.asarray((1 - shrinkage) * within + shrinkage * np.diag(np.diag(within)))


def _wander(frontend: Frontend, inputs: Sequence[int]) -> np.ndarray:
    """An allowance for drift that short recordings miss: in each feature, and in overall gain."""
    listed = frontend.listed_features()
    gain = [tuning.GAIN_DRIFT if listed[number][1].kind == "power" else 0 for number in inputs]
    return LEAST_SPREAD**2 * np.eye(len(inputs)) + np.outer(gain, gain)
