"""The page that plots how a machine changed over a series of recordings, or over a journal."""

from pathlib import Path
from typing import NamedTuple

from ..jobs.alarm.trend import Snapshot, Trend
from .plot import Axis
from .writing import templates, write_page

_LOWEST, _LEAST_TOP = 0.05, 2
_TITLES = {
    "anomaly": "Anomaly",
    "velocity_mm_s": "Velocity, mm/s RMS",
    "rms_g": "Acceleration, g RMS",
    "peak_g": "Peak acceleration, g",
    "dominant_hz": "Dominant frequency, Hz",
}


class _Point(NamedTuple):
    across: float
    up: float
    value: float
    snapshot: Snapshot


class _Chart(NamedTuple):
    key: str
    title: str
    y: Axis
    lines: list[list[_Point]]


def write_trend(trend: Trend, path: Path) -> None:
    """Write the page to `path`. Raises PaciniError if another file is there."""
    series = trend.series()
    # With fewer than six, the ticks would fall between recordings.
    x = Axis(0, max(*(max(numbers) + 1 for numbers in series.values()), 6))
    charts = []
    for key, title in _TITLES.items():
        if values := [value for one in trend.snapshots if (value := getattr(one, key)) is not None]:
            y = _axis_for(key, values)
            charts.append(_Chart(key, title, y, [_line(one, key, x, y) for one in series.values()]))
    page = templates().get_template("wear.html")
    write_page(page.render(trend=trend, x=x, charts=charts, names=list(series)), path)


def _axis_for(key: str, values: list[float]) -> Axis:
    if key != "anomaly":
        return Axis(0, 1.1 * max(values) or 1, upright=True)
    low, high = max(min(*values, 0.5), _LOWEST) / 1.2, max(1.2 * max(values), _LEAST_TOP)
    return Axis(low, high, upright=True, logarithmic=True)


def _line(snapshots: dict[int, Snapshot], key: str, x: Axis, y: Axis) -> list[_Point]:
    return [
        _Point(x(number), y(max(value, y.low)), value, one)
        for number, one in snapshots.items()
        if (value := getattr(one, key)) is not None
    ]
