"""Recognising a time column, and turning it into seconds."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import PaciniError
from . import units

_TIME_WORDS = {"time", "timestamp", "datetime", "elapsed", "uptime", "ticks", "zeit", "tiempo"}
# These also name temperatures, and more.
_MAYBE_TIME_WORDS = {"t", "ts", "temps", "tempo", "tick", "epoch"}
_UNITS = {1.0: "seconds", 1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}
_CLOCK = r"(?:(\d+):)?(\d+):(\d\d)(?:[.,:](\d+))?"
_DAY_S = 86_400


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_time(name: str) -> bool:
    return not _TIME_WORDS.isdisjoint(words(name))


def is_time_column(name: str, unit: str, values: NDArray[Any]) -> bool:
    if is_time(name):
        return True
    hinted = stated_unit(name, unit) or (not unit and _MAYBE_TIME_WORDS.intersection(words(name)))
    return bool(hinted) and rises(values)


def advances(times: NDArray[Any]) -> bool:
    """Whether these can time a recording, even if they are coarse or now and then start again."""
    steps = np.diff(times[np.isfinite(times)])
    return bool(np.count_nonzero(steps > 0) > 4 * np.count_nonzero(steps < 0))


def rises(values: NDArray[Any]) -> bool:
    """Stricter than `advances`, for a column that may as well be a measurement."""
    steps = np.diff(values[np.isfinite(values)])
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(up > len(steps) / 5 and down <= up / 200)


def is_clock(cells: pd.Series) -> bool:
    return bool(cells.iloc[:100].str.contains(r"^[^:]*\d:\d\d", na=False).mean() > 0.5)


def clock_seconds(cells: pd.Series) -> NDArray[Any]:
    """From 12:00:07.005, 00:07.5 and the like. A date is passed over, as its order is unknown."""
    parts = cells.str.extract(_CLOCK)
    hours, minutes, whole = (parts[n].astype(float) for n in range(3))
    fraction = ("0." + parts[3].fillna("0")).astype(float)
    seconds = hours.fillna(0) * 3600 + minutes * 60 + whole + fraction
    midnights = (seconds.diff() < -_DAY_S / 2).cumsum()
    return np.asarray(seconds + midnights * _DAY_S, float)


def stated_unit(name: str, unit: str) -> float | None:
    """In seconds: from `time (ms)`, `ticks_ms` or `millis`."""
    spelled = (units.normal(word) for word in [unit, *words(name)] if word)
    return next(filter(None, (units.factor(word, "s") for word in spelled if word)), None)


def in_seconds(
    times: NDArray[Any], name: str, unit: str, rate_hz: float | None, where: str
) -> tuple[NDArray[Any], list[str]]:
    """Counted from the first, with a note on any guess. `rate_hz` settles an unstated unit."""
    elapsed = times - times[0]
    if not advances(elapsed):
        raise PaciniError(f"{where}: the first time dwarfs this and all after it. Mend that one.")
    if stated := stated_unit(name, unit):
        return elapsed * stated, []
    step = _usual_step(elapsed)
    if rate_hz:
        for size in _UNITS:
            if abs(step * size * rate_hz - 1) < 0.1:
                return elapsed * size, []
        note = f"the times step by {step:.4g}, which fits --rate in no unit. --rate was used."
        return elapsed / (step * rate_hz), [note]
    for size in _UNITS:
        if 1e9 < times[0] * size < 4e9 and 1e-5 < step * size <= 1:  # a date since 1970
            return elapsed * size, []
    # Any other reading of these would be a sensor slower than 2 Hz or faster than 10 kHz.
    if step < 0.101 or (0.499 < step < 101 and step != 1):
        size = 1.0 if step < 0.101 else 1e-3
        note = f"the times have no unit, and were taken as {_UNITS[size]}. If not, give --rate HZ."
        return elapsed * size, [note]
    raise PaciniError(
        f"{where}: the time steps by {step:.6g}, in no stated unit. "
        "Give --rate HZ, or put the unit in the heading, as in `time (us)`."
    )


def _usual_step(times: NDArray[Any]) -> float:
    """The mean step, leaving out gaps and restarts."""
    steps = np.diff(times)
    return float(np.abs(steps[np.abs(steps) <= 10 * np.quantile(steps[steps > 0], 0.9)].mean()))
