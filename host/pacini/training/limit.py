"""The limit of what is known, from windows that were held out."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from pacini_fw.classify.neighbours import neighbours_from
from pacini_fw.kernels import nearest

from ..model import NeighboursSpec
from ..model.tables import neighbours_tables
from .windows import Windows

# In radii. Further than this lies a way of running that was recorded only once, and not a drift.
ANOTHER_STATE = 3
_MARGIN = 1.5
MOST_LIMIT = 2.25  # a few unlike recordings must not blind it in every direction


def distances_of(knn: NeighboursSpec, windows: Windows) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each window's nearest class and its distance, not squared, by the firmware's own search."""
    search = neighbours_from(neighbours_tables(knn))
    found = [(search.classify(array("i", r.tobytes())), search.distance) for r in windows.values]
    classes, squares = np.reshape(found, (-1, 2)).T
    return classes, np.sqrt(squares)


def running_median(values: NDArray[Any], reach: int) -> NDArray[Any]:
    """Each column's median over `reach` rows on either side, mirrored at the ends."""
    # SciPy filters single columns eight times faster than a table, but mirrors short ones wrongly.
    padded = np.pad(values, ((reach, reach), (0, 0)), "reflect")
    return np.apply_along_axis(median_filter, 0, padded, 2 * reach + 1)[reach : reach + len(values)]


def lasting(distances: NDArray[Any], windows: Windows, hops: int) -> NDArray[Any]:
    """The distances without what is as brief as a knock, which must not widen the limit."""
    runs = (distances[run] for run in windows.runs())
    return np.concatenate([median_filter(run, 2 * hops + 1, mode="mirror") for run in runs])


def limit_for(held_out: NDArray[Any]) -> float:
    """From the `lasting` distances of held-out windows. Both count in their own model's radius."""
    alike = held_out[held_out <= ANOTHER_STATE]
    return float(np.clip(_MARGIN * np.quantile(alike if len(alike) else 1, 0.99), 1, MOST_LIMIT))


def radius_at(knn: NeighboursSpec, distance: float) -> NeighboursSpec:
    """A copy whose limit lies at that distance."""
    return knn.model_copy(update={"radius": min(round(distance**2), nearest.FAR - 1)})
