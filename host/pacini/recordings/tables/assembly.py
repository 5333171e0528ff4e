"""From a table's columns to a recording."""

from collections.abc import Sequence

import numpy as np

from ...errors import PaciniError
from ..recording import FEWEST_FRAMES, ReadOptions, Recording, UnusableError
from . import clocks, shapes, spacing, thresholds
from .cells import Column, Table
from .columns import Roles, roles_of, settle_channels
from .marks import runs_of

# More samples than this are held as float32 to save memory. That keeps 24 bits; a model uses 16.
_MOST_DOUBLES = 1 << 22


def recording_of(table: Table, options: ReadOptions) -> Recording:
    """A table's samples at an even rate, with their labels."""
    try:
        return _assembled(table, options)
    except PaciniError as error:
        # A logger that was cut off leaves a stub, which must not stop a folder from being read.
        is_stub = table.rows < FEWEST_FRAMES and len(table.columns) < thresholds.SHORTEST_WINDOW
        if not is_stub or isinstance(error, UnusableError):
            raise
        fault = str(error).removeprefix(str(table.path)).lstrip(",: ")
        raise UnusableError(table.path, f"has hardly any rows; {fault}") from None


def _assembled(table: Table, options: ReadOptions) -> Recording:
    if not table.columns or not table.rows:
        raise UnusableError(table.path, "has no whole row of numbers. Record it again.")
    roles = roles_of(table, options)
    count = options.window_per_line
    if count and len(roles.channels) > count:
        axes, clock = _window_axes(table, roles, count, options), None
        named = "column1" not in axes
    else:
        if not count:
            shapes.refuse_windows(table, roles, options)
        shapes.refuse_alternation(table, roles)
        if not (count or options.columns or table.rate_hz):
            shapes.refuse_unmarked_turns(table, roles)
        named = any(channel.name for channel in roles.channels)
        settle_channels(table, roles, options)
        axes = {channel.name: [channel] for channel in roles.channels}
        clock = clocks.choose_clock(table, roles, options.rate_hz)

    labels, groups = runs_of(table, roles.label), runs_of(table, roles.group)
    if roles.group and not all(groups.marks):
        place = table.place(groups.starts[groups.marks.index("")])
        raise PaciniError(f"{table.path}, {place}: {roles.group.title} is empty. Name its group.")
    if roles.label and (count := labels.unmarked(table.rows)):
        roles.notes.append(f"{count} of {table.rows} rows have no label in {roles.label.title}.")

    samples = _samples(list(axes.values()))
    if (frames := len(samples) // table.rows) > 1:
        even = spacing.at_rate(samples, options.rate_hz or 1, np.arange(1, table.rows) * frames)
    else:
        even = clocks.spaced(table, roles, clock, samples, options.rate_hz, groups.starts[1:])
    return Recording(
        table.path,
        even.rate_hz,
        even.samples,
        tuple(axes),
        tuple(columns[0].unit for columns in axes.values()),
        named,
        even.gaps,
        (*table.notes, *roles.notes, *even.notes),
        label_column=roles.label.title if roles.label else "",
        labels=labels.spans(even.time_of(labels.starts * frames), even.end_s),
        is_overruled=even.is_overruled,
        groups=groups.spans(even.time_of(groups.starts * frames), even.end_s),
    )


def _window_axes(
    table: Table, roles: Roles, count: int, options: ReadOptions
) -> dict[str, list[Column]]:
    axes = shapes.axes_of(table, roles, count)
    if not options.rate_hz:
        raise PaciniError(f"{table.path}: a window a line has no times. Give --rate HZ.")
    for columns in axes.values():
        for column in columns:
            table.check(column, "Mend or remove the {}: all windows need one length.")
    return axes


def _samples(axes: Sequence[Sequence[Column]]) -> np.ndarray:
    """One array with a column for each axis. An axis's table columns are interleaved in it."""
    shape = len(axes[0][0].values) * len(axes[0]), len(axes)
    samples = np.empty(shape, np.float32 if shape[0] * shape[1] > _MOST_DOUBLES else float)
    for at, columns in enumerate(axes):
        for frame, column in enumerate(columns):
            samples[frame :: len(columns), at] = column.release()
    return samples
