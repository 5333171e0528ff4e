"""Choosing the examples that a board keeps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model import Neighbours

VOTERS = 5
MOST_EXAMPLES = 300


def fit_neighbours(points: NDArray[np.int32], classes: NDArray[Any], voters: int) -> Neighbours:
    groups = [np.flatnonzero(classes == label) for label in np.unique(classes)]
    share = max(MOST_EXAMPLES // len(groups), VOTERS)
    kept = np.concatenate([_spread(group, share) for group in groups])
    return Neighbours(
        # A class must be able to win the vote.
        voters=min(voters, *map(len, groups)),
        classes=classes[kept].tolist(),
        examples=points[kept].tolist(),
    )


def _spread(windows: NDArray[Any], most: int) -> NDArray[Any]:
    picks = np.linspace(0, len(windows) - 1, min(most, len(windows))).round().astype(int)
    return np.take(windows, picks)
