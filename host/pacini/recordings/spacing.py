"""From samples at stated times to samples at an even rate, in pieces between the gaps."""

import math
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import PaciniError
from .recording import Gap

GAP_STEPS = 5
MOST_GAPS = 10_000
_LONGEST_BATCH_S = 0.25
_MOST_OVERSAMPLING = 16


class Spaced(NamedTuple):
    rate_hz: float
    samples: NDArray[Any]
    gaps: tuple[Gap, ...]
    notes: list[str]


def evenly_spaced(
    path: Path, seconds: NDArray[Any], samples: NDArray[Any], place: Callable[[int], str]
) -> Spaced:
    """`place` names a row, for messages."""
    steps, batched = np.diff(seconds), _is_batched(seconds)
    long_step = np.quantile(steps[steps > 0], 0.9, method="lower")
    longest = max(2 * long_step, _LONGEST_BATCH_S) if batched else GAP_STEPS * long_step
    breaks = np.flatnonzero(np.abs(steps) > longest * 1.001) + 1
    pieces = [slice(a, b) for a, b in pairwise([0, *breaks, len(seconds)])]
    main = seconds[max(pieces, key=lambda piece: piece.stop - piece.start)]
    if len(breaks) > MOST_GAPS or main[-1] <= main[0]:
        raise PaciniError(
            f"{path}, {place(breaks[0] if len(breaks) else 0)}: the times are too erratic to "
            f"follow (the limit is {MOST_GAPS} gaps). Remove them, and give --rate HZ."
        )
    tick = _resolution(seconds)
    step = _fitted_step(main) if batched or _is_even(main, tick) else _typical_step(main)

    parts: list[NDArray[Any]] = []
    gaps, frame, start_s, uneven = [], 0, 0.0, False
    for piece in pieces:
        times, part = seconds[piece], samples[piece]
        if not batched and not _keeps_step(times, step, tick):
            part, uneven = _resampled(times, part, step), True
        if parts:
            gaps.append(Gap(frame, start_s))
        parts.append(part)
        frame += len(part)
        # Where the clock starts again, the next piece follows straight on.
        following = seconds[piece.stop] - times[0] if piece.stop < len(seconds) else 0
        start_s += max(float(following), len(part) * step)

    notes = []
    skips = np.flatnonzero((steps > 1.9 * step) & (steps <= longest)) + 1
    if uneven:
        notes.append("the times are uneven, so the samples were resampled to an even rate.")
    elif batched and not _is_even(main, tick):
        notes.append("the times come in batches, so the samples were taken as evenly spaced.")
    elif not batched and 0 < len(skips) < len(steps) / 100:
        notes.append(f"the time skips a step at {place(skips[0])}: a sample may be lost.")
    if gaps:
        where = f"{len(gaps)} gaps, the first" if len(gaps) > 1 else "a gap"
        notes.append(f"it was split at {where} before {place(breaks[0])}.")
    return Spaced(float(f"{1 / step:.6g}"), np.concatenate(parts), tuple(gaps), notes)


def _is_batched(times: NDArray[Any]) -> bool:
    """Phones and serial monitors stamp samples as they arrive, several at once.

    The sensor's own clock is even then, and following the stamps would only distort the signal.
    """
    local = _local_steps(times, 256)
    if not len(local := local[local > 0]):
        return False
    short = np.median(local) / 4
    return bool((np.diff(times) < short).mean() > 0.1 and np.quantile(local, 0.05) > short)


def _local_steps(times: NDArray[Any], over: int) -> NDArray[Any]:
    over = max(min(over, len(times) // 4), 1)
    return np.asarray((times[over:] - times[:-over]) / over)


def _resolution(times: NDArray[Any]) -> float:
    """The decimal place that the times were rounded to."""
    ticks = (10.0**-places for places in range(7))
    return next((t for t in ticks if np.abs(times / t - np.rint(times / t)).max() < 0.01), 0)


def _fitted_step(times: NDArray[Any]) -> float:
    rows = np.arange(len(times)) - (len(times) - 1) / 2
    return float((rows * (times - times[0])).sum() / (rows * rows).sum())


def _typical_step(times: NDArray[Any]) -> float:
    """The sensor's own where it only lost a few samples, so that the others stay in place."""
    steps = np.diff(times)
    regular = np.abs(steps - np.median(steps)) < np.median(steps) / 4
    return float(steps[regular].mean() if regular.mean() > 0.95 else steps.mean())


def _is_even(times: NDArray[Any], tick: float) -> bool:
    step = _fitted_step(times)
    slack = 1.25 * tick if np.ptp(np.diff(times)) < 1.5 * tick else 0
    return bool(np.ptp(times - step * np.arange(len(times))) <= slack + 0.05 * step)


def _keeps_step(times: NDArray[Any], step: float, tick: float) -> bool:
    if len(times) < 4:
        return True
    drift = abs(times[-1] - times[0] - step * (len(times) - 1))
    return _is_even(times, tick) and drift <= 2 * tick + 0.01 * step * len(times)


def _resampled(times: NDArray[Any], samples: NDArray[Any], step: float) -> NDArray[Any]:
    from scipy.interpolate import make_interp_spline
    from scipy.signal import resample_poly

    order = np.argsort(times, kind="stable")
    times, samples = times[order], samples[order]
    # Where samples come faster than `step`, go by a finer grid and filter, lest they alias.
    fastest = max(np.quantile(_local_steps(times, 16), 0.02), step / _MOST_OVERSAMPLING)
    factor = max(math.ceil(step / fastest - 0.2), 1)
    # A spline swings wildly between samples that nearly coincide: those become their mean.
    firsts = np.flatnonzero(np.diff(times, prepend=-np.inf) > step / factor / 4)
    counts = np.diff(firsts, append=len(times))
    knots = np.add.reduceat(times, firsts) / counts
    if len(knots) < 4:
        return samples
    curve = make_interp_spline(knots, np.add.reduceat(samples, firsts) / counts[:, None])
    frames = round((times[-1] - times[0]) / step) + 1
    grid = times[0] + np.arange(frames * factor) * (step / factor)
    even = resample_poly(curve(grid.clip(knots[0], knots[-1])), 1, factor, padtype="edge")
    # A sensor's counts stay counts, which a model takes with no scale.
    whole = (samples == np.rint(samples)).all(axis=0)
    counted = np.rint(even).clip(samples.min(axis=0), samples.max(axis=0))
    return np.asarray(np.where(whole, counted, even))
