"""From a table's columns to a recording."""

import unicodedata
from itertools import chain, pairwise

import numpy as np

from ...errors import PaciniError
from ..recording import FEWEST_FRAMES, ReadOptions, Recording, Span, UnusableError
from . import clocks, shapes, spacing, thresholds
from .cells import Column, Table
from .columns import give_roles, settle_channels

MOST_RUNS = 100_000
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
    give_roles(table, options)
    count = options.window_per_line
    if count and len(table.channels) > count:
        axes, clock = shapes.axes_of(table, count), None
        named = "column1" not in axes
        if not options.rate_hz:
            raise PaciniError(f"{table.path}: lines of windows have no times. Give --rate HZ.")
        for column in chain(*axes.values()):
            table.check(column, "Mend or remove the {}: all windows need one length.")
    else:
        if not count:
            shapes.refuse_windows(table, options)
        shapes.refuse_alternation(table)
        if not (count or options.columns or table.rate_hz):
            shapes.refuse_unmarked_turns(table)
        named = any(channel.name for channel in table.channels)
        settle_channels(table, options)
        axes = {channel.name: [channel] for channel in table.channels}
        clock = clocks.choose_clock(table, options.rate_hz)

    labels, groups = _marks(table, table.label), _marks(table, table.group)
    if table.group and (empty := [row for row in groups if not groups[row]]):
        place = table.place(empty[0])
        raise PaciniError(f"{table.path}, {place}: {table.group.title} is empty. Name its group.")
    count = sum(end - row for row, end in pairwise([*labels, table.rows]) if not labels[row])
    if table.label and count:
        table.notes.append(f"{count} of {table.rows} rows have no label in {table.label.title}.")

    samples = _samples(list(axes.values()))
    if (frames := len(samples) // table.rows) > 1:
        even = spacing.at_rate(samples, options.rate_hz or 1, np.arange(1, table.rows) * frames)
    else:
        even = clocks.spaced(table, clock, samples, options.rate_hz, np.array([*groups][1:], int))

    def spans(marks: dict[int, str]) -> tuple[Span, ...]:
        times = [*even.time_of(np.array([*marks], int) * frames).tolist(), even.end_s]
        return tuple(span for span in map(Span, times, times[1:], marks.values()) if span.label)

    return Recording(
        table.path,
        even.rate_hz,
        even.samples,
        tuple(axes),
        tuple(columns[0].unit for columns in axes.values()),
        named,
        even.gaps,
        (*table.notes, *even.notes),
        label_column=table.label.title if table.label else "",
        labels=spans(labels),
        is_overruled=even.is_overruled,
        groups=spans(groups),
    )


def _marks(table: Table, column: Column | None) -> dict[int, str]:
    """Map the first row of each run of equal cells to its label or group, or to "" for none."""
    if not column:
        return {}
    if len(starts := column.run_starts()) > MOST_RUNS:
        raise PaciniError(
            f"{table.path}: {column.title} changes over {MOST_RUNS:,} times, which is the limit. "
            "Split the file; or, if that column is no label, give --label-column none."
        )
    marks = {row: unicodedata.normalize("NFC", column.text(row)) for row in starts.tolist()}
    return {row: "" if mark.casefold() == "nan" else mark for row, mark in marks.items()}


def _samples(axes: list[list[Column]]) -> np.ndarray:
    """One array with a column for each axis. An axis's table columns are interleaved in it."""
    shape = len(axes[0][0].values) * len(axes[0]), len(axes)
    samples = np.empty(shape, np.float32 if shape[0] * shape[1] > _MOST_DOUBLES else float)
    for at, columns in enumerate(axes):
        for frame, column in enumerate(columns):
            samples[frame :: len(columns), at] = column.release()
    return samples
