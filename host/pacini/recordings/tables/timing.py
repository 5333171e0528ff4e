"""Recognising a column of times, and reading times of day."""

from typing import Literal

import numpy as np
import pandas as pd

from ...model import units
from . import thresholds
from .names import is_time, words
from .thresholds import JUDGED_ROWS

# Only a date with its year first is read, since 3/9 has two meanings. `10:05` may also be hours.
Clock = Literal["dates", "seconds", "minutes"]
# These words name a time only if the values agree, since some also name a temperature.
_MAYBE_TIME_WORDS = {"t", "ts", "temps", "tempo", "tick", "epoch"}
_CLOCK = r"(?:(\d+):)?(\d+):(\d\d?)(?:[.,:](\d+))?"
_ORIGIN = pd.Timestamp("2020-01-01", tz="UTC")  # A recent origin keeps the fractions exact.
_HOUR_S, DAY_S = 3600, 86_400
_LONG_UNITS = {"minutes": 60, "h": _HOUR_S, "hr": _HOUR_S, "hours": _HOUR_S, "days": DAY_S}


def is_time_column(name: str, unit: str, values: np.ndarray) -> bool:
    """Whether a column holds times. Its values decide where its heading is ambiguous."""
    if is_time(name):
        return True
    is_short = bool(_MAYBE_TIME_WORDS.intersection(words(name)))
    if is_short and values[0] > 1e9:  # A time since 1970 may have been rounded so that it is flat.
        return True
    return bool(stated_unit(name, unit) or (is_short and not unit)) and rises(values)


def advances(times: np.ndarray) -> bool:
    """Whether the times mostly go forward. They may be coarse, or start again now and then."""
    steps = np.diff(times[np.isfinite(times)])
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(up > thresholds.RISES_A_RESTART * down)


def rises(values: np.ndarray) -> bool:
    """Whether values rise so steadily that they are times, although they could be a measurement."""
    steps = np.diff(values[np.isfinite(values)])
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(up > len(steps) / thresholds.STEPS_A_RISE and down <= up / thresholds.RISES_A_FALL)


def order_of_swapped(times: np.ndarray) -> np.ndarray | None:
    """The order that sorts the rows, where some have changed places with near neighbours."""
    if not (times[1:] < times[:-1]).any() or np.isnan(times).any():
        return None
    steps = np.diff(times.astype(float))
    if not (forward := steps[:JUDGED_ROWS][steps[:JUDGED_ROWS] > 0]).size:
        return None
    longest_swap = thresholds.MOST_DISPLACED / 2 * forward.mean()
    restarts = steps < -min(longest_swap, np.ptp(times.astype(float)) / 4)
    if not ((steps < 0) & ~restarts).any():
        return None
    del steps
    order = np.lexsort((times, np.r_[False, restarts].cumsum(dtype=np.int32)))
    is_near = np.abs(order - np.arange(len(order))).max() <= thresholds.MOST_DISPLACED
    return order if is_near and restarts.mean() < 0.1 else None


def clock_of(cells: pd.Series) -> Clock | None:
    """How fine the times of day in these cells are, or None if they hold no such times."""
    cells = cells[cells != ""].iloc[:100]
    if not cells.str.contains(r"^[^:]*\d:(?:\d\d|\d:\d)").mean() > 0.5:
        return None
    if not cells.str.contains(r"^[^:]*\d:\d\d?[.,:]\d").any():
        return "minutes"
    is_dated = cells.str.match(r"\d{4}-(?!.*\.[1-9]0\b)") & ~np.isnan(clock_seconds(cells, "dates"))
    return "dates" if is_dated.mean() > 0.95 else "seconds"


def clock_seconds(cells: pd.Series, clock: Clock) -> np.ndarray:
    """Seconds from cells such as `12:00:07.005`. A cell that holds no time gives NaN."""
    if clock == "dates":
        dates = pd.to_datetime(cells, errors="coerce", utc=True, format="ISO8601")
        return np.asarray((dates - _ORIGIN).dt.total_seconds(), float)
    parts = cells.str.extract(_CLOCK)
    hours, minutes, whole = (parts[n].astype(float) for n in range(3))
    codes, digits = pd.factorize(parts[3].fillna("0"))
    longest = digits.str.len().max()
    # A sketch may print 20 ms as `.20` and 120 ms as `.120`. A short fraction that ends in a zero
    # shows this, since true fractions are all of one length or drop their trailing zeros.
    if (digits.str.fullmatch(r"[1-9]\d*0") & (digits.str.len() < longest)).any():
        digits = digits.str.zfill(longest)
    fraction = np.asarray("0." + digits, float)[codes]
    return np.asarray(hours.fillna(0) * 3600 + minutes * 60 + whole + fraction, float)


def unwrapped(seconds: np.ndarray) -> np.ndarray:
    """The times of day, made to keep rising where the clock wraps after 1, 12 or 24 hours."""
    rows = np.flatnonzero(seconds[1:] < seconds[:-1] - _HOUR_S + 60) + 1
    if not len(rows):
        return seconds
    falls, added = seconds[rows - 1] - seconds[rows], np.zeros(len(seconds))
    added[rows] = np.select(
        [falls <= _HOUR_S, abs(falls - DAY_S / 2) < 60, falls > DAY_S / 2],
        [_HOUR_S, DAY_S / 2, DAY_S],
    )
    return np.asarray(seconds + np.cumsum(added, out=added))


def stated_unit(name: str, unit: str) -> float | None:
    """The unit that a heading such as `time (ms)`, `ticks_ms` or `millis` states, in seconds."""
    long_units = _LONG_UNITS if is_time(name) or name == "t" else {}
    spelled = filter(None, map(units.normal, [unit, *words(name)]))
    return next(filter(None, (long_units.get(w) or units.factor(w, "s") for w in spelled)), None)
