"""The page that plots how a machine changed over a series of recordings."""

from pathlib import Path

from ..jobs.alarm.trend import Trend
from .plot import Axis
from .writing import templates, write_page

_LOWEST, _LEAST_TOP = 0.05, 2


def write_trend(trend: Trend, path: Path) -> None:
    """Write the page to `path`. Raises PaciniError if another file is there."""
    anomalies = [max(one.anomaly, _LOWEST) for one in trend.snapshots]
    x = Axis(0, max(len(anomalies) + 1, 6))  # With fewer, the ticks would fall between recordings.
    low, high = min(*anomalies, 0.5) / 1.2, max(1.2 * max(anomalies), _LEAST_TOP)
    y = Axis(low, high, upright=True, logarithmic=True)
    points = [(x(number), y(anomaly)) for number, anomaly in enumerate(anomalies, 1)]
    page = templates().get_template("wear.html")
    write_page(page.render(trend=trend, x=x, y=y, points=points), path)
