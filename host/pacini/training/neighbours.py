"""Choosing the examples that a board keeps, and how far from them a window is unknown."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from pacini_fw.classify.neighbours import neighbours_from
from pacini_fw.kernels import nearest

from ..model import NeighboursSpec, WhiteningSpec
from ..model.tables import neighbours_tables
from . import tuning
from .whitening import fit_whitening, whitened
from .windows import spread

MOST_EXAMPLES = 300


class Nearest(NamedTuple):
    """For each window: the nearest example's class, its distance, and the next class's."""

    classes: np.ndarray
    distances: np.ndarray
    rivals: np.ndarray


def fit_neighbours(
    values: NDArray[np.int32], classes: np.ndarray, inputs: Sequence[int], most: int
) -> NeighboursSpec:
    """Whiten the features numbered `inputs`, and keep up to `most` cluster centres a class."""
    return neighbours_in(fit_whitening(values, classes, inputs), values, classes, most)


def neighbours_in(
    whitening: WhiteningSpec, values: NDArray[np.int32], classes: np.ndarray, most: int
) -> NeighboursSpec:
    """Keep up to `most` cluster centres a class, under a whitening that is fitted already."""
    groups = _by_class(whitened(whitening, values), classes)
    return _neighbours(whitening, groups, {c: _centres(g, most) for c, g in groups.items()})


def fit_plain_neighbours(
    values: NDArray[np.int32], classes: np.ndarray, inputs: Sequence[int]
) -> NeighboursSpec:
    """Keep training windows as examples, with no whitening, as the Eco-CMB paper does."""
    zeros = (0,) * len(inputs)
    groups = _by_class(values[:, inputs], classes)
    kept = {label: spread(group, MOST_EXAMPLES // len(groups)) for label, group in groups.items()}
    whitening = WhiteningSpec(inputs=tuple(inputs), centres=zeros, shifts=zeros)
    return _neighbours(whitening, groups, kept)


def nearest_to(knn: NeighboursSpec, values: NDArray[np.int32]) -> Nearest:
    """Find each row's nearest example, by the firmware's own search."""
    search, found = neighbours_from(neighbours_tables(knn)), []
    for row in values:
        best = search.classify(array("i", row.tobytes()))
        found.append((best, search.distance, search.rival_of(best)))
    classes, squares, rivals = np.reshape(found, (-1, 3)).T
    return Nearest(classes, np.sqrt(squares), np.sqrt(rivals))


def radius_at(knn: NeighboursSpec, distance: float) -> NeighboursSpec:
    """A copy of `knn` in which a window beyond `distance` (not squared) is unknown."""
    return knn.model_copy(update={"radius": min(round(distance**2), nearest.FAR - 1)})


def widened(knn: NeighboursSpec, classes: np.ndarray, hops: int) -> NeighboursSpec:
    """A copy with a wider radius, since new windows lie further out than the training windows.

    If a mean is of n non-overlapping windows, a new window's squared distance from it is on average
    (n + 1) / (n - 1) times theirs.
    """
    separate = max((np.median(np.unique(classes, return_counts=True)[1]) + hops - 1) / hops, 2)
    radius = round(knn.radius * (separate + 1) / (separate - 1))
    return knn.model_copy(update={"radius": min(radius, nearest.FAR - 1)})


def with_limits(knn: NeighboursSpec, radii: float) -> NeighboursSpec:
    """A copy whose radius is `radii` times as long, and whose classes reach into empty room."""
    reach = min(knn.radius * tuning.REACH**2, nearest.FAR - 1)
    return radius_at(knn, radii * knn.radius**0.5).model_copy(update={"reach": reach})


def _by_class(points: np.ndarray, classes: np.ndarray) -> dict[int, np.ndarray]:
    return {int(label): points[classes == label].astype(float) for label in np.unique(classes)}


def _centres(points: np.ndarray, most: int) -> np.ndarray:
    points = spread(points, 2000)
    count = min(most, len(np.unique(points, axis=0)))
    if count == 1:
        return np.array([points.mean(axis=0)])
    return np.array(KMeans(count, n_init=1, random_state=0).fit(points).cluster_centers_)


def _neighbours(
    whitening: WhiteningSpec, groups: dict[int, np.ndarray], kept: dict[int, np.ndarray]
) -> NeighboursSpec:
    to_mean = np.concatenate([((g - g.mean(axis=0)) ** 2).sum(axis=1) for g in groups.values()])
    to_kept = [cdist(groups[c], kept[c], "sqeuclidean").min(axis=1) for c in groups]
    # The limit is twice the usual distance from a class's mean. It is more where that would reject
    # the training windows themselves, as with few features or one class much wider than the rest.
    radius = max(4 * np.median(to_mean), np.quantile(np.concatenate(to_kept), 0.99))
    examples = np.vstack(list(kept.values()))
    if not radius:
        # With one window a class, the limit lies a quarter of the way to the furthest example.
        radius = np.median(np.sort(cdist(examples, examples, "sqeuclidean"))[:, -1]) / 16
    return NeighboursSpec(
        whitening=whitening,
        classes=tuple(label for label, points in kept.items() for _ in points),
        examples=np.rint(examples).astype(int).tolist(),
        radius=min(round(radius), nearest.FAR - 1),
    )
