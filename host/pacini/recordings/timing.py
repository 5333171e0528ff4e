"""From a time column to a sample rate."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import PaciniError
from . import units

_TIME_WORDS = {"t", "ts", "time", "timestamp", "datetime", "elapsed", "zeit", "temps", "tiempo"}
_SECONDS_IN = (1.0, 1e-3, 1e-6, 1e-9)


def is_time(name: str) -> bool:
    words = _words(name)
    return bool(words) and (
        bool(_TIME_WORDS.intersection(words) - {"t"})
        or (words[0] == "t" and all(map(_seconds_in, words[1:])))
        or (len(words) == 1 and len(words[0]) > 1 and _seconds_in(words[0]) is not None)
    )


def looks_like_time(cells: pd.Series) -> bool:
    """For a table with no headings: no vibration rises at every sample."""
    if not pd.api.types.is_numeric_dtype(cells):
        return False
    return len(cells) >= 16 and bool((np.diff(cells) > 0).all())


def clock_seconds(path: Path, cells: pd.Series) -> NDArray[Any]:
    """Seconds from times of day, such as 2025-03-01 12:00:00.005 or 12:00:00.005."""
    times = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True)
    if times.isna().any():
        line = times.index[times.isna()][0]
        raise PaciniError(
            f"{path}, line {line}: {str(cells[line])[:40]!r} is not a time. "
            "Mend the line, or remove the time column and give --rate HZ."
        )
    seconds: NDArray[Any] = (times - times.iloc[0]).dt.total_seconds().to_numpy()
    return seconds


def rate_of(
    path: Path, times: NDArray[Any], lines: Sequence[int], name: str, unit: str, hint: float | None
) -> float:
    """The rate of evenly spaced `times`. The `hint` from --rate settles an unstated unit."""
    if len(times) < 2 or times[-1] <= times[0]:
        raise PaciniError(
            f"{path}: its times do not advance. Remove the time column and give --rate HZ."
        )
    step = (times[-1] - times[0]) / (len(times) - 1)
    # Rounding may move a time by up to a step; a sample lost or out of order moves it further.
    slips = np.abs(np.diff(times) - step) / step
    drift = np.abs(times - times[0] - step * np.arange(len(times))) / step
    if slips.max() > 0.9 or drift.max() > 1 + 0.01 * len(times):
        at = int(slips.argmax()) + 1
        raise PaciniError(
            f"{path}, line {lines[at]}: the time steps by {times[at] - times[at - 1]:.6g} where "
            f"{step:.6g} is usual. Pacini needs evenly spaced samples: split the file at a gap, "
            "or remove the time column and give --rate HZ."
        )
    stated = _seconds_in(unit) or next(filter(None, map(_seconds_in, _words(name))), None)
    seconds = stated or _likely_unit(step, hint)
    if seconds:
        return float(f"{1 / (step * seconds):.6g}")
    if hint:
        return hint
    raise PaciniError(
        f"{path}, line {lines[1]}: the time steps by {step:.6g}, in no stated unit. "
        "Give --rate HZ, or put the unit in the heading, as in `time (us)`."
    )


def _likely_unit(step: float, hint: float | None) -> float | None:
    if hint and (fitting := [unit for unit in _SECONDS_IN if 0.8 < step * unit * hint < 1.25]):
        return fitting[0]
    # Any other reading of these would be a sensor slower than 2 Hz or faster than 10 kHz.
    if step <= 0.1:
        return 1.0
    return 1e-3 if 0.5 <= step <= 100 and step != 1 else None


def _seconds_in(unit: str) -> float | None:
    return units.factor(units.normal(unit), "s") if unit else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
