"""Recognising a time column, and turning it into seconds."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ...errors import PaciniError
from ...model import units
from . import thresholds
from .names import is_time, words
from .thresholds import JUDGED_ROWS

Clock = Literal["seconds", "minutes"]  # "minutes" is for `10:05`, which may also be hours.
# These words name a time only if the values agree, since some also name a temperature.
_MAYBE_TIME_WORDS = {"t", "ts", "temps", "tempo", "tick", "epoch"}
_UNITS = {1.0: "seconds", 1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}
_CLOCK = r"(?:(\d+):)?(\d+):(\d\d?)(?:[.,:](\d+))?"
_HOUR_S, _DAY_S = 3600, 86_400
_LONG_UNITS = {"minutes": 60, "h": _HOUR_S, "hr": _HOUR_S, "hours": _HOUR_S, "days": _DAY_S}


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
    return "seconds" if cells.str.contains(r"^[^:]*\d:\d\d?[.,:]\d").any() else "minutes"


def clock_seconds(cells: pd.Series) -> np.ndarray:
    """Seconds from cells such as `12:00:07.005`. A date is ignored, since its order is unknown."""
    parts = cells.str.extract(_CLOCK)
    hours, minutes, whole = (parts[n].astype(float) for n in range(3))
    digits = parts[3].fillna("0")
    longest = digits.str.len().max()
    # A sketch may print 20 ms as `.20` and 120 ms as `.120`. A short fraction that ends in a zero
    # shows this, since true fractions are all of one length or drop their trailing zeros.
    if (digits.str.fullmatch(r"[1-9]\d*0") & (digits.str.len() < longest)).any():
        digits = digits.str.zfill(longest)
    fraction = ("0." + digits).astype(float)
    return np.asarray(hours.fillna(0) * 3600 + minutes * 60 + whole + fraction, float)


def unwrapped(seconds: np.ndarray) -> np.ndarray:
    """The times of day, made to keep rising where the clock wraps after 1, 12 or 24 hours."""
    rows = np.flatnonzero(seconds[1:] < seconds[:-1] - _HOUR_S + 60) + 1
    if not len(rows):
        return seconds
    falls, added = seconds[rows - 1] - seconds[rows], np.zeros(len(seconds))
    added[rows] = np.select(
        [falls <= _HOUR_S, abs(falls - _DAY_S / 2) < 60, falls > _DAY_S / 2],
        [_HOUR_S, _DAY_S / 2, _DAY_S],
    )
    return np.asarray(seconds + np.cumsum(added, out=added))


def stated_unit(name: str, unit: str) -> float | None:
    """The unit that a heading such as `time (ms)`, `ticks_ms` or `millis` states, in seconds."""
    long_units = _LONG_UNITS if is_time(name) or name == "t" else {}
    spelled = filter(None, map(units.normal, [unit, *words(name)]))
    return next(filter(None, (long_units.get(w) or units.factor(w, "s") for w in spelled)), None)


class Seconds(NamedTuple):
    """A time column, counted from its first row."""

    values: np.ndarray
    notes: list[str]
    is_overruled: bool  # The column states its unit, but --rate disagreed and was used.


def in_seconds(times: np.ndarray, unit: float | None, rate_hz: float | None, where: str) -> Seconds:
    """Convert times whose stated unit is `unit` seconds. `rate_hz` overrules that unit."""
    elapsed = np.subtract(times, times[0], dtype=float)
    if not advances(elapsed[:JUDGED_ROWS]):
        raise PaciniError(f"{where}: the first time dwarfs this and all after it. Mend that one.")
    step = _usual_step(elapsed[:JUDGED_ROWS])
    if not rate_hz:
        size, notes = (unit, []) if unit else _guessed_unit(float(times[0]), step, where)
    elif size := _fitting_unit(step, unit, rate_hz):
        notes = ["the times fit --rate only in another unit than their own, and were read so."]
        notes = [] if unit in (None, size) else notes
    else:
        elapsed /= step * rate_hz
        found = f"give {1 / (step * unit):.4g} Hz" if unit else f"step by {step:.4g}"
        return Seconds(elapsed, [f"the times {found}, but --rate was used."], bool(unit))
    elapsed *= size
    return Seconds(elapsed, notes, is_overruled=False)


def _fitting_unit(step: float, stated: float | None, rate_hz: float) -> float:
    """The unit in which the times nearly give `rate_hz`, or 0 if there is none."""
    sizes = filter(None, (stated, *_UNITS, _DAY_S))
    return next((s for s in sizes if abs(step * s * rate_hz - 1) < thresholds.UNIT_SLACK), 0)


def _guessed_unit(first: float, step: float, where: str) -> tuple[float, list[str]]:
    for size in _UNITS:
        if 1e9 < first * size < 4e9 and 1e-5 < step * size <= 1:  # The times count from 1970.
            return size, []
    if 36_526 < first < 73_051 and step * _DAY_S < 1.01:  # These days are 2000 to 2099.
        return _DAY_S, ["the times were taken as a spreadsheet's dates, which count days."]
    for size, (least, most) in ((1.0, thresholds.STEPS_IN_SECONDS), (1e-3, thresholds.STEPS_IN_MS)):
        if least < step < most and step != 1:  # Steps of 1 may only count the rows.
            note = f"the times have no unit, and were taken as {_UNITS[size]}."
            return size, [f"{note} If not, give --rate HZ."]
    raise PaciniError(
        f"{where}: the time steps by {step:.6g}, in no stated unit. "
        "Give --rate HZ, or put the unit in the heading, as in `time (us)`."
    )


def _usual_step(times: np.ndarray) -> float:
    """The mean step, leaving out gaps and restarts."""
    steps = np.diff(times)
    long_step = np.quantile(steps[steps > 0], thresholds.LONG_STEP_QUANTILE)
    return float(np.abs(steps[np.abs(steps) <= thresholds.OUTLYING_STEPS * long_step].mean()))
