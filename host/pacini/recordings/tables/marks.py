"""Columns that mark stretches of rows, with a label or a group."""

import unicodedata
from typing import NamedTuple

import numpy as np

from ...errors import PaciniError
from ...model import units
from ..recording import GROUP_BY_PATH, NO_LABEL_COLUMN, ReadOptions, Span
from . import names
from .cells import Column, Table

MOST_RUNS = 100_000


class Runs(NamedTuple):
    """Stretches of rows that each have one mark. An empty string means that a stretch has none."""

    starts: np.ndarray
    marks: list[str]

    def spans(self, starts_s: np.ndarray, end_s: float) -> tuple[Span, ...]:
        """The marked stretches, given the time at which each starts and the last ends."""
        times = [*starts_s.tolist(), end_s]
        return tuple(span for span in map(Span, times, times[1:], self.marks) if span.label)

    def unmarked(self, rows: int) -> int:
        """How many of the table's `rows` have no mark."""
        lengths = np.diff(self.starts, append=rows)
        return int(sum(n for n, mark in zip(lengths, self.marks, strict=True) if not mark))


def runs_of(table: Table, column: Column | None) -> Runs:
    """The stretches that a column marks. With no column there are none."""
    if not column:
        return Runs(np.zeros(0, int), [])
    starts = column.run_starts()
    if len(starts) > MOST_RUNS:
        raise PaciniError(
            f"{table.path}: {column.title} changes over {MOST_RUNS:,} times, which is the limit. "
            "Split the file; or, if that column is no label, give --label-column none."
        )
    marks = [unicodedata.normalize("NFC", column.text(row)) for row in starts]
    return Runs(starts, ["" if mark.casefold() == "nan" else mark for mark in marks])


def label_column(table: Table, asked: str) -> Column | None:
    """The column of labels that was `asked` for, or else the one whose heading is likeliest."""
    if asked:
        return None if asked == NO_LABEL_COLUMN else _chosen(table, asked, "--label-column")
    found = [column for column in table.columns if names.is_label(column.name)]
    flags = [column for column in found if np.isin(column.head, (0, 1)).all()]
    if len(found) == len(flags) > 1 and np.all(sum(flag.head for flag in flags) == 1):
        raise PaciniError(
            f"{table.path} has a column for each class ({flags[0].name}, {flags[1].name}). "
            "Save the labels in one column, or name one with --label-column."
        )
    # Between equally likely headings, a column of words is preferred to one of numbers.
    return min(found, key=lambda c: (names.label_rank(c.name), c.codes is None), default=None)


def group_column(table: Table, asked: str) -> Column | None:
    """The column that --group-by names, or None if it names a folder or a file."""
    return None if asked in GROUP_BY_PATH else _chosen(table, asked, "--group-by")


def may_mark(at: int, name: str, options: ReadOptions) -> bool:
    """Whether a column may hold labels or groups, and so must be read as text."""
    asked = {_name_in(options.label_column), _name_in(options.group_by)} - {""}
    return names.is_label(name) or not asked.isdisjoint((name.casefold(), str(at + 1)))


def _name_in(asked: str) -> str:
    return units.split_heading(asked.strip())[0].casefold()


def _chosen(table: Table, asked: str, option: str) -> Column:
    """The column that has `asked` as its heading, or else as its position from 1."""
    name = _name_in(asked)
    found = [column for column in table.columns if column.name.casefold() == name]
    found += [column for column in table.columns if str(column.at + 1) == name]
    if not found:
        headings = ", ".join(column.name for column in table.columns[:20] if column.name)
        raise PaciniError(
            f"{table.path} has no column {asked!r}. Give {option} a position from 1 to "
            f"{len(table.columns)}{f', or one of: {headings}' if headings else ''}."
        )
    return found[0]
