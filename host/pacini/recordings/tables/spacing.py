"""From samples at stated times to samples at an even rate, in pieces between the gaps."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...errors import PaciniError
from ..recording import Gap
from . import thresholds
from .cells import Table
from .thresholds import JUDGED_ROWS

MOST_GAPS = 10_000
_MOST_OVERSAMPLING = 16
_BLOCK = 1 << 17  # Rows are handled this many at a time, so that a long table is never copied.
_MARGIN = 64  # Blocks overlap by this many steps, which is beyond a spline's or filter's reach.


class Spaced(NamedTuple):
    """A table's samples at an even rate, and the times at which its rows lie among them."""

    rate_hz: float
    samples: np.ndarray
    gaps: tuple[Gap, ...]
    notes: list[str]
    time_of: Callable[[np.ndarray], np.ndarray]  # This function maps row numbers to seconds.
    end_s: float
    is_overruled: bool = False  # The times state their unit, but --rate disagreed and won.


def at_rate(samples: np.ndarray, rate_hz: float, starts: np.ndarray) -> Spaced:
    """Samples with no times, at `rate_hz`, split before the rows `starts` with no pause."""
    gaps = tuple(Gap(int(row), int(row) / rate_hz) for row in starts)
    return Spaced(rate_hz, samples, gaps, [], lambda rows: rows / rate_hz, len(samples) / rate_hz)


def evenly_spaced(
    table: Table, seconds: np.ndarray, samples: np.ndarray, cuts: np.ndarray
) -> Spaced:
    """The samples at an even rate, split where their times jump and before the rows `cuts`."""
    head = seconds[:JUDGED_ROWS]
    long, batched, tick = long_step(head), _is_batched(head), _resolution(head)
    longest = max(2 * long, thresholds.LONGEST_BATCH_S) if batched else thresholds.GAP_STEPS * long
    breaks = _rows_after(seconds, lambda steps: np.abs(steps) > longest * 1.001)
    edges = np.union1d([0, len(seconds)], np.r_[breaks, cuts]).astype(int)
    longest_piece = seconds[slice(*edges[np.diff(edges).argmax() :][:2])]
    if len(breaks) > MOST_GAPS or longest_piece[-1] <= longest_piece[0]:
        raise PaciniError(
            f"{table.path}, {table.place(breaks[0] if len(breaks) else 0)}: the times are too "
            f"erratic to follow (the limit is {MOST_GAPS} gaps). Give --rate HZ."
        )
    is_even = _is_even(longest_piece, tick)
    step = (_fitted_step if batched or is_even else _typical_step)(longest_piece)

    parts, starts, moved = [], [], []
    frame, start_s = 0, 0.0
    for first, last in pairwise(edges):
        times, part = seconds[first:last], samples[first:last]
        moved.append(not batched and not _keeps_step(times, step, tick))
        parts.append(_resampled(times, part, step) if moved[-1] else part)
        starts.append(Gap(frame, start_s))
        frame += len(parts[-1])
        # Where the clock starts again, the next piece follows straight on.
        following = seconds[last] - times[0] if last < len(seconds) else 0
        start_s += max(float(following), len(parts[-1]) * step)

    def time_of(rows: np.ndarray) -> np.ndarray:
        piece = np.searchsorted(edges, rows, side="right") - 1
        by_clock, by_count = seconds[rows] - seconds[edges[piece]], (rows - edges[piece]) * step
        within = np.where(np.array(moved)[piece], by_clock, by_count)
        return np.asarray(np.array(starts)[piece, 1] + within)

    notes = []
    if any(moved):
        notes.append("the times are uneven, so the samples were resampled to an even rate.")
        samples = np.concatenate(parts) if len(parts) > 1 else parts[0]
    elif batched and not is_even:
        notes.append("the times come in batches, so the samples were taken as evenly spaced.")
    elif not batched:
        skip = thresholds.SKIP_STEPS * step
        skips = _rows_after(seconds, lambda steps: (steps > skip) & (steps <= longest))
        if 0 < len(skips) < len(seconds) / 100:
            notes.append(f"the time skips a step at {table.place(skips[0])}: a sample may be lost.")
    if len(breaks):
        where = f"{len(breaks)} gaps, the first" if len(breaks) > 1 else "a gap"
        notes.append(f"it was split at {where} before {table.place(breaks[0])}.")
    return Spaced(float(f"{1 / step:.6g}"), samples, tuple(starts[1:]), notes, time_of, start_s)


def long_step(times: np.ndarray) -> float:
    """A step forward that is long, but still ordinary."""
    steps = np.diff(times)
    return float(np.quantile(steps[steps > 0], thresholds.LONG_STEP_QUANTILE, method="lower"))


def _blocks(times: np.ndarray, overlap: int = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the row numbers and the times of one block after another."""
    for first in range(0, len(times) - overlap, _BLOCK):
        block = times[first : first + _BLOCK + overlap]
        yield np.arange(first, first + len(block)), block


def _rows_after(times: np.ndarray, test: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The rows whose step from the row before passes `test`."""
    return np.concatenate([rows[1:][test(np.diff(block))] for rows, block in _blocks(times, 1)])


def _is_batched(times: np.ndarray) -> bool:
    """Whether samples were timed on arrival, several at once, as phones and serial monitors do.

    The sensor's own clock is even then, and following the stamps would only distort the signal.
    """
    local = _local_steps(times, 256)
    if not len(local := local[local > 0]):
        return False
    short = np.median(local) / 4
    has_bursts = (np.diff(times) < short).mean() > thresholds.BATCHED_SHARE
    return bool(has_bursts and np.quantile(local, 0.05) > short)


def _local_steps(times: np.ndarray, over: int) -> np.ndarray:
    over = max(min(over, len(times) // 4), 1)
    return np.asarray((times[over:] - times[:-over]) / over)


def _resolution(times: np.ndarray) -> float:
    """The step that the times were rounded to, such as 0.001; or 0 if they were not."""
    ticks = (10.0**-places for places in range(7))
    return next((t for t in ticks if np.abs(times / t - np.rint(times / t)).max() < 0.01), 0)


def _fitted_step(times: np.ndarray) -> float:
    """The slope of the least-squares line through the times."""
    count = len(times)
    moment = sum((rows - (count - 1) / 2) @ (block - times[0]) for rows, block in _blocks(times))
    return float(moment / (count * (count**2 - 1) / 12))


def _typical_step(times: np.ndarray) -> float:
    """The mean step. If only a few samples were lost, their longer steps are left out of it."""
    steps = np.diff(times[:JUDGED_ROWS])
    regular = np.abs(steps - np.median(steps)) < np.median(steps) / 4
    return float(np.mean(steps[regular] if regular.mean() > thresholds.REGULAR_SHARE else steps))


def _is_even(times: np.ndarray, tick: float) -> bool:
    """Whether the times lie on a line, but for a little jitter and their rounding to `tick`."""
    step = _fitted_step(times)
    rounding = 1.25 * tick if np.ptp(np.diff(times[:JUDGED_ROWS])) < 1.5 * tick else 0
    errors = (block - step * rows for rows, block in _blocks(times))
    stray = np.ptp([(error.min(), error.max()) for error in errors])
    return bool(stray <= rounding + thresholds.JITTER_STEPS * step)


def _keeps_step(times: np.ndarray, step: float, tick: float) -> bool:
    if len(times) < 4:
        return True
    drift = abs(times[-1] - times[0] - step * (len(times) - 1))
    return _is_even(times, tick) and drift <= 2 * tick + thresholds.DRIFT_SHARE * step * len(times)


def _resampled(times: np.ndarray, samples: np.ndarray, step: float) -> np.ndarray:
    if (times[1:] < times[:-1]).any():
        order = np.argsort(times, kind="stable")
        times, samples = times[order], samples[order]
    # Samples that come faster than `step` would alias, so they go on a finer grid and are filtered.
    shortest = np.quantile(_local_steps(times[:JUDGED_ROWS], 16), 0.02)
    factor = max(math.ceil(step / max(shortest, step / _MOST_OVERSAMPLING) - 0.2), 1)
    frames = round((times[-1] - times[0]) / step) + 1
    even = np.empty((frames, samples.shape[1]), samples.dtype)
    for first in range(0, frames, _BLOCK):
        lead, last = min(first, _MARGIN), min(first + _BLOCK + _MARGIN, frames)
        grid = times[0] + np.arange((first - lead) * factor, last * factor) * (step / factor)
        start, stop = np.searchsorted(times, grid[[0, -1]])
        near = slice(max(start - _MARGIN, 0), stop + _MARGIN)
        block = _on_grid(times[near], samples[near], grid, step, factor)
        even[first : first + _BLOCK] = block[lead : lead + _BLOCK]
    # Whole numbers are kept whole, so that a model can still take them as counts with no scale.
    for recorded, column in zip(samples.T, even.T, strict=True):
        if (recorded == np.rint(recorded)).all():
            np.rint(column, out=column).clip(recorded.min(), recorded.max(), out=column)
    return even


def _on_grid(
    times: np.ndarray, samples: np.ndarray, grid: np.ndarray, step: float, factor: int
) -> np.ndarray:
    """The samples interpolated onto `grid`, and then decimated by `factor`."""
    from scipy.interpolate import make_interp_spline

    # A spline swings wildly between samples that nearly coincide, so those are averaged first.
    firsts = np.flatnonzero(np.diff(times, prepend=-np.inf) > step / factor / 4)
    counts = np.diff(firsts, append=len(times))
    knots = np.add.reduceat(times, firsts) / counts
    means = np.add.reduceat(samples, firsts) / counts[:, None]
    curve = make_interp_spline(knots, means, k=min(len(knots) - 1, 3))
    fine = curve(grid.clip(knots[0], knots[-1]))
    if factor > 1:
        from scipy.signal import resample_poly

        fine = resample_poly(fine, 1, factor, padtype="edge")
    return np.asarray(fine)
