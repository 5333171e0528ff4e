"""The linear map under which plain distance tells classes apart."""

import math
from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacini_fw.classify import whitening as firmware
from pacini_fw.kernels import nearest

from ..model import WhiteningSpec
from ..model.tables import whitening_tables
from . import tuning

MOST_DIMENSIONS = 48
_LEAST_DEVIATION = 4  # A feature that varies by fewer steps than this shows only rounding.
_STEPS_A_DEVIATION = 32


def fit_whitening(
    features: NDArray[np.int32],
    classes: np.ndarray,
    inputs: Sequence[int],
    shrinkage: float = tuning.SHRINKAGE,
    other_weight: float = tuning.OTHER_WEIGHT,
    dimensions: int = MOST_DIMENSIONS,
    forms: np.ndarray | None = None,
    drifts: ArrayLike = 0,
) -> WhiteningSpec:
    """Fit a whitening of the columns `inputs`, given each window's features and class.

    `forms` gives each window a subclass. The covariance is then taken within those, not the
    classes. `drifts` says how far each input may move on another day, beyond what the windows show.
    """
    values = features[:, inputs].astype(float)
    groups = [values[classes == label] for label in np.unique(classes)]
    means = np.array([group.mean(axis=0) for group in groups])
    centres = np.rint(means.mean(axis=0))
    alike = groups if forms is None else [values[forms == form] for form in np.unique(forms)]
    sphere = _sphering(alike, shrinkage, drifts)
    # A feature that never moved in training says nothing, however far it moves later.
    sphere[np.ptp(values, axis=0) == 0] = 0
    rows = _directions((means - centres) @ sphere, (values - centres) @ sphere, other_weight)
    matrix = rows[:dimensions] @ sphere.T
    return in_integers(inputs, matrix, centres, values - centres)


def whitened(whitening: WhiteningSpec, features: NDArray[np.int32]) -> NDArray[np.int32]:
    """A whitened point for each row of features, by the firmware's own code."""
    mapping = firmware.Whitening(**whitening_tables(whitening))
    return np.array([mapping.apply(array("i", row.tobytes()))[:] for row in features], np.int32)


def shrinkage_for(features: int, separate: float) -> float:
    """How far to shrink a covariance toward its diagonal, given `separate` independent samples."""
    wanted = tuning.WINDOWS_A_FEATURE * features
    return wanted / (wanted + separate)


def _sphering(groups: list[np.ndarray], shrinkage: float, drifts: ArrayLike) -> np.ndarray:
    """The matrix that whitens the within-class covariance, after it is shrunk to its diagonal."""
    scatters = [np.atleast_2d(np.cov(group.T)) for group in groups if len(group) > 1]
    # With one window a class, the spread between classes is all that there is.
    within = np.mean(scatters or [np.diag(np.vstack(groups).var(axis=0))], axis=0)
    diagonal = shrinkage * np.diag(within) + np.maximum(drifts, _LEAST_DEVIATION) ** 2
    return np.linalg.inv(np.linalg.cholesky((1 - shrinkage) * within + np.diag(diagonal))).T


def _directions(means: np.ndarray, points: np.ndarray, other_weight: float) -> np.ndarray:
    """Weighted orthogonal rows: first those that separate the means, then the widest others."""
    axes = np.linalg.svd(means - means.mean(axis=0))[2]
    telling, rest = axes[: len(means) - 1], axes[len(means) - 1 :]
    if len(rest):
        rest = principal_axes(points @ rest.T) @ rest
    return _signed(np.vstack([telling, other_weight * rest]))


def principal_axes(points: np.ndarray) -> np.ndarray:
    """Orthogonal rows, from the direction in which the points spread most to the least."""
    return _signed(np.linalg.eigh(points.T @ points)[1].T[::-1])


def _signed(rows: np.ndarray) -> np.ndarray:
    """Make each row's largest weight positive, since libraries differ in the sign they give."""
    return np.asarray(rows * np.sign(rows[range(len(rows)), np.abs(rows).argmax(axis=1), None]))


def steps_a_deviation(matrix: np.ndarray, centred: np.ndarray) -> float:
    """The scale from the matrix's output to integers; `centred` fills at most half the range."""
    extent = max(np.abs(centred @ matrix.T).max(), 1)
    return float(min(_STEPS_A_DEVIATION, nearest.MOST_COORDINATE / 2 / extent))


def in_integers(
    inputs: Sequence[int], matrix: np.ndarray, centres: np.ndarray, centred: np.ndarray
) -> WhiteningSpec:
    """The matrix in integers, scaled so that `centred` uses at most 1/4 of the input range."""
    reach = np.abs(centred).max(axis=0) / (nearest.MOST_INPUT // 4)
    shifts = np.ceil(np.log2(np.maximum(reach, 1)))
    matrix = matrix * np.exp2(shifts) * steps_a_deviation(matrix, centred)
    room = nearest.MOST_ROW_WEIGHT - matrix.shape[1]  # Rounding adds less than one to each weight.
    shift = min(math.floor(math.log2(room / max(np.abs(matrix).sum(axis=1).max(), 1e-9))), 30)
    return WhiteningSpec(
        inputs=tuple(inputs),
        centres=centres.astype(int).tolist(),
        shifts=shifts.astype(int).tolist(),
        matrix=np.rint(matrix * 2.0**shift).astype(int).tolist(),
        shift=shift,
    )
