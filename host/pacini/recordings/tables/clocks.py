"""Giving a table's rows their times: from a column, or else from a rate."""

import numpy as np

from ...errors import PaciniError
from ..recording import FEWEST_FRAMES, UnusableError
from . import shapes, spacing, thresholds, timing
from .cells import Column, Table
from .columns import Roles

_MOST_TIME = 1e19  # Times need a higher limit than samples, since they may be ns since 1970.


def choose_clock(table: Table, roles: Roles, rate_hz: float | None) -> Column | None:
    """The best column of times, if any is usable. Rows that are out of order are sorted by it."""
    if table.rate_hz:
        return None
    for clock in sorted(roles.clocks, key=lambda c: not (c.clock or _stated_unit(c))):
        if clock.clock:
            clock.values = timing.unwrapped(clock.values)
        if _is_coarse(clock) or (rate_hz and _has_holes(clock)):
            continue
        if timing.advances(-clock.head):
            _reorder(table, clock, slice(None, None, -1))
            roles.notes.append("its newest row came first, so it was read from the end.")
        if (order := timing.order_of_swapped(clock.values)) is not None:
            _reorder(table, clock, order)
            roles.notes.append("some neighbouring rows were out of order, and were sorted by time.")
        if timing.advances(clock.head):
            table.check(clock, "Mend the {}, or give --rate HZ.", _MOST_TIME)
            return clock
    return None


def spaced(
    table: Table,
    roles: Roles,
    clock: Column | None,
    samples: np.ndarray,
    rate_hz: float | None,
    cuts: np.ndarray,
) -> spacing.Spaced:
    """The samples at an even rate, split at their gaps and before the rows `cuts`."""
    if clock:
        unit = 1.0 if clock.clock else _stated_unit(clock)
        if not unit and not rate_hz and _is_edge_impulses_sound(clock, roles):
            unit = 1e-3
        where = f"{table.path}, {table.place(1)}"
        seconds, notes, is_overruled = timing.in_seconds(clock.values, unit, rate_hz, where)
        blocks = shapes.even_block_starts(table)
        try:
            found = spacing.evenly_spaced(table, seconds, samples, np.union1d(cuts, blocks))
            if not rate_hz or abs(found.rate_hz / rate_hz - 1) < thresholds.RATE_SLACK:
                notes += found.notes + _notes_on_pieces(table, blocks)
                return found._replace(notes=notes, is_overruled=is_overruled)
        except spacing.ErraticError:
            if not rate_hz:
                raise
    unused = clock or next(iter(roles.clocks), None)
    why, starts = "no time column", shapes.block_starts(table)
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
    notes += _notes_on_pieces(table, starts) or shapes.notes_on_short_blocks(table)
    return spacing.at_rate(samples, rate_hz, np.union1d(starts, cuts))._replace(notes=notes)


def _fault_of(clock: Column) -> str:
    if _has_holes(clock):
        return "have holes"
    return "are too coarse" if _is_coarse(clock) else "do not advance"


def _reorder(table: Table, clock: Column, rows: slice | np.ndarray) -> None:
    for column in {clock, *table.columns}:
        column.keep(rows)


def _is_edge_impulses_sound(clock: Column, roles: Roles) -> bool:
    """Whether this is Edge Impulse's sound, whose times in ms would make 16 kHz look like 16 Hz."""
    names = [column.name.casefold() for column in (clock, *roles.channels)]
    return names == ["timestamp", "audio"] and 1e-3 < float(np.median(np.diff(clock.head))) < 1


def _notes_on_pieces(table: Table, starts: np.ndarray) -> list[str]:
    if not len(starts):
        return []
    count, where = len(starts) + 1, table.place(starts[0])
    return [f"it was split into {count} pieces where its rows break off, first before {where}."]


def _stated_unit(clock: Column) -> float | None:
    return timing.stated_unit(clock.name, clock.unit)


def _has_holes(clock: Column) -> bool:
    return bool(clock.faults(_MOST_TIME).any())


def _is_coarse(clock: Column) -> bool:
    """Whether the times give no rate: they tick too seldom, or `10:05` may be hours or minutes."""
    ticks = int(np.count_nonzero(np.diff(clock.head)))
    enough = min(thresholds.FEWEST_TICKS, len(clock.values) / thresholds.COARSE_TICK_ROWS)
    return clock.clock == "minutes" or 0 < ticks < enough
