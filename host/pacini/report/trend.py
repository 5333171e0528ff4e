"""An alarm's held-out `anomaly` over time, against its limit."""

import numpy as np

from ..jobs.alarm.training import AlarmTraining
from .plot import Axis, Chart

_MOST_POINTS = 600
_LOWEST, _LEAST_TOP = 0.05, 2


def trend(done: AlarmTraining) -> Chart:
    """The held-out windows laid end to end. Each point is the worst of several windows."""
    windows, hop_s = done.held_out, done.model.frontend.hop_s
    order = np.lexsort((windows.sources, windows.classes))
    anomalies, classes = np.maximum(done.anomalies[order], _LOWEST), windows.classes[order]
    seconds = len(order) * hop_s
    unit = "seconds" if seconds < 300 else "minutes" if seconds < 5 * 3600 else "hours"
    size = {"seconds": 1, "minutes": 60, "hours": 3600}[unit]
    x = Axis(0, seconds / size)
    low, high = min(anomalies.min(), 0.5) / 1.2, max(1.2 * anomalies.max(), _LEAST_TOP)
    y = Axis(low, high, upright=True, logarithmic=True)
    across = [x(at * hop_s / size) for at in range(len(order) + 1)]
    step, lines = -(-len(order) // _MOST_POINTS), []
    for label in np.unique(classes).tolist():
        own = np.flatnonzero(classes == label)
        parts = (own[at : at + step] for at in range(0, len(own), step))
        lines.append((label, [(across[part[0]], y(anomalies[part].max())) for part in parts]))
    edges = np.flatnonzero(np.diff(done.raised[order], prepend=False, append=False))
    alarms = [(across[start], across[end]) for start, end in edges.reshape(-1, 2)]
    return Chart(f"Time ({unit})", x, y, lines, alarms)
