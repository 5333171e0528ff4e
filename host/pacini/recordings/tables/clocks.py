"""Giving a table's rows their times: from a column, or else from a rate."""

import numpy as np

from ...errors import PaciniError
from ..recording import FEWEST_FRAMES, UnusableError
from . import spacing, thresholds, timing
from .cells import Column, Table

_MOST_TIME = 1e19  # Times need a higher limit than samples, since they may be ns since 1970.
_UNITS = {1.0: "seconds", 1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}


def choose_clock(table: Table, rate_hz: float | None) -> Column | None:
    """The best column of times, if any is usable. Rows that are out of order are sorted by it."""
    if table.rate_hz:
        return None
    for clock in sorted(table.clocks, key=lambda c: not _stated_unit(c)):
        if clock.clock:
            clock.values = timing.unwrapped(clock.values)
        if _is_coarse(clock) or (rate_hz and clock.faults(_MOST_TIME).any()):
            continue
        if timing.advances(-clock.head):
            _reorder(table, clock, slice(None, None, -1))
            table.notes.append("its newest row came first, so it was read from the end.")
        if (order := timing.order_of_swapped(clock.values)) is not None:
            _reorder(table, clock, order)
            table.notes.append("some neighbouring rows were out of order, and were sorted by time.")
        if timing.advances(clock.head):
            table.check(clock, "Mend the {}, or give --rate HZ.", _MOST_TIME)
            return clock
    return None


def spaced(
    table: Table, clock: Column | None, samples: np.ndarray, rate_hz: float | None, cuts: np.ndarray
) -> spacing.Spaced:
    """The samples at an even rate, split at their gaps and before the rows `cuts`."""
    if clock and (found := _by_clock(table, clock, samples, rate_hz, cuts)):
        return found
    unused = clock or next(iter(table.clocks), None)
    why = "no time column"
    starts, on_short_blocks = _block_starts(table, is_timed=False)
    if table.counter:  # It is no time, but a long jump in it still shows a gap.
        longest = thresholds.GAP_STEPS * spacing.long_step(table.counter.head)
        jumps = np.diff(table.counter.values.astype(float)) > longest
        starts = np.union1d(starts, np.flatnonzero(jumps) + 1)
    if unused:
        why = f"the times in {unused.title} {'are erratic' if clock else _fault_of(unused)}"
        if unused.clock == "minutes":
            steps = np.diff(unused.values.astype(float))
            starts = np.union1d(starts, np.flatnonzero((steps > 1) | (steps < 0)) + 1)
    if not (rate_hz := table.rate_hz or rate_hz):
        if table.rows < FEWEST_FRAMES:
            raise UnusableError(table.path, "has too few rows to tell its rate. Give --rate HZ.")
        if unused:
            table.check(unused, "Mend the {}, or give --rate HZ.", _MOST_TIME)
        raise PaciniError(f"{table.path}: {why}. Give its sample rate with --rate HZ.")
    notes = [f"{why}, and were left out."] if unused and not table.rate_hz else []
    notes += _notes_on_pieces(table, starts) or on_short_blocks
    return spacing.at_rate(samples, rate_hz, np.union1d(starts, cuts))._replace(notes=notes)


def _by_clock(
    table: Table, clock: Column, samples: np.ndarray, rate_hz: float | None, cuts: np.ndarray
) -> spacing.Spaced | None:
    """Space the samples by their times. Gives None if the times are poor and there is a rate."""
    where = f"{table.path}, {table.place(1)}"
    times = np.subtract(clock.values, clock.values[0], dtype=float)
    if not timing.advances(head := times[: thresholds.JUDGED_ROWS]):
        raise PaciniError(f"{where}: the first time dwarfs this and all after it. Mend that one.")
    step, stated, is_overruled = _usual_step(head), _stated_unit(clock), False
    if not rate_hz:
        unit, notes = (stated, []) if stated else _guessed_unit(table, clock, step, where)
        times *= unit
    elif unit := _fitting_unit(step, stated, rate_hz):
        note = "the times fit --rate only in another unit than their own, and were read so."
        notes = [] if stated in (None, unit) else [note]
        times *= unit
    else:
        they = f"give {1 / (step * stated):.4g} Hz" if stated else f"step by {step:.4g}"
        notes, is_overruled = [f"the times {they}, but --rate was used."], bool(stated)
        if not stated:  # They may only count, so they show the gaps and move no sample.
            steps = np.diff(times, prepend=0)
            is_gap = np.abs(steps) > thresholds.GAP_STEPS * spacing.long_step(head)
            times = np.where(is_gap, steps, step).cumsum() - step
        times /= step * rate_hz

    blocks, _ = _block_starts(table, is_timed=True)
    try:
        found = spacing.evenly_spaced(table, times, samples, np.union1d(cuts, blocks))
    except PaciniError:
        if rate_hz:
            return None
        raise
    notes += found.notes + _notes_on_pieces(table, blocks)
    fits = not rate_hz or abs(found.rate_hz / rate_hz - 1) < thresholds.RATE_SLACK
    return found._replace(notes=notes, is_overruled=is_overruled) if fits else None


def _fitting_unit(step: float, stated: float | None, rate_hz: float) -> float:
    """The unit in which the times nearly give `rate_hz`, or 0 if there is none."""
    sizes = filter(None, (stated, *_UNITS, timing.DAY_S))
    return next((s for s in sizes if abs(step * s * rate_hz - 1) < thresholds.UNIT_SLACK), 0)


def _guessed_unit(table: Table, clock: Column, step: float, where: str) -> tuple[float, list[str]]:
    first, has_axes = float(clock.values[0]), len(table.channels) > 2
    for size in _UNITS:
        if 1e9 < first * size < 4e9 and 1e-5 < step * size <= 1:  # The times count from 1970.
            return size, []
    if 36_526 < first < 73_051 and step * timing.DAY_S < 1.01:  # These days are 2000 to 2099.
        return timing.DAY_S, ["the times were taken as a spreadsheet's dates, which count days."]
    slowest = thresholds.SLOWEST_GUESS_OF_AXES_HZ if has_axes else thresholds.SLOWEST_GUESS_HZ
    for size, fastest in thresholds.FASTEST_GUESS_HZ.items():
        if slowest < 1 / (step * size) < fastest:
            note = f"the times have no unit, and were taken as {_UNITS[size]}."
            return size, [f"{note} If not, give --rate HZ."]
    raise PaciniError(
        f"{where}: the time steps by {step:.6g}, in no stated unit. "
        "Give --rate HZ, or put the unit in the heading, as in `time (us)`."
    )


def _usual_step(times: np.ndarray) -> float:
    """The mean step, leaving out gaps and restarts."""
    steps, longest = np.diff(times), thresholds.OUTLYING_STEPS * spacing.long_step(times)
    return float(np.abs(steps[np.abs(steps) <= longest].mean()))


def _block_starts(table: Table, is_timed: bool) -> tuple[np.ndarray, list[str]]:
    """The rows that start a gesture after blank lines or text, and a note if blocks are joined."""
    rows, lines = np.unique(table.skips, return_counts=True)
    is_double_spaced = 2 * len(rows) > table.rows
    usual_lines = np.median(lines) if is_double_spaced else 0
    starts = rows[(lines > usual_lines) & (rows > 0) & (rows < table.rows)]
    lengths = np.diff(starts, prepend=0, append=table.rows)
    # The weights make this the length of the block that a typical row is in.
    usual = int(np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf"))
    if len(starts) and usual < thresholds.SHORTEST_BLOCK:
        return starts[:0], [f"its blocks of about {usual} rows were joined, as too short alone."]
    # Times that run on across the breaks are believed, unless three blocks are of similar length.
    alike = np.count_nonzero(np.abs(np.log2(lengths / usual)) <= 1)
    return starts[:0] if is_timed and alike < 3 else starts, []


def _reorder(table: Table, clock: Column, rows: slice | np.ndarray) -> None:
    for column in {clock, *table.columns}:
        column.keep(rows)


def _notes_on_pieces(table: Table, starts: np.ndarray) -> list[str]:
    if not len(starts):
        return []
    count, where = len(starts) + 1, table.place(starts[0])
    return [f"it was split into {count} pieces where its rows break off, first before {where}."]


def _stated_unit(clock: Column) -> float | None:
    return 1.0 if clock.clock else timing.stated_unit(clock.name, clock.unit)


def _fault_of(clock: Column) -> str:
    """Why a column's times give no rate, to follow the words "the times"."""
    if clock.faults(_MOST_TIME).any():
        return "have holes"
    return "are too coarse" if _is_coarse(clock) else "do not advance"


def _is_coarse(clock: Column) -> bool:
    """Whether the times give no rate: they tick too seldom, or `10:05` may be hours or minutes."""
    ticks = int(np.count_nonzero(np.diff(clock.head)))
    enough = min(thresholds.FEWEST_TICKS, len(clock.values) / thresholds.COARSE_TICK_ROWS)
    return clock.clock == "minutes" or 0 < ticks < enough
