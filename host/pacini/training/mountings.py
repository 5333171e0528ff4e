"""Whether validation can show that the sensor's tilt helps, and is not giving the class away."""

import numpy as np

from .folds import Measured

# Two recordings are of different mountings if the direction of gravity differs by about this many
# radians, which is one degree. A sensor that was left in place varies far less.
_LEAST_TURN = 0.017


def has_mountings(measured: Measured, tilt: list[int]) -> bool:
    """Whether every class was recorded with several people or mountings. `tilt` has the means."""
    if measured.single_recording or not tilt:
        return False
    if all(measured.grouped):  # The user's groups say who or what was recorded.
        return True
    windows = measured.labelled.where(measured.labelled.is_recorded)
    turned = []
    for label in np.unique(windows.classes):
        own = windows.classes == label
        values, sources = windows.values[np.ix_(own, tilt)], windows.sources[own]
        means = np.array([values[sources == one].mean(axis=0) for one in np.unique(sources)])
        gravity = np.linalg.norm(means, axis=1).mean()
        turned.append(np.linalg.norm(np.ptp(means, axis=0)) > _LEAST_TURN * gravity)
    return 2 * sum(turned) > len(turned)
