"""Finding out from a text table's first lines how to read the rest."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ...errors import PaciniError
from ...model import units
from ..recording import ReadOptions, UnusableError
from . import thresholds
from .dialect import COMMENT, NUMBER, Dialect, cells_of, find_dialect
from .headings import find_headings
from .names import has_axis, is_label, is_time
from .printouts import Printout
from .shapes import MOST_COLUMNS, MOST_WINDOW_COLUMNS, alternation

_FILE_NAME = re.compile(r"[^\s,;]+\.(?:wav|flac|mp3|ogg|csv|tsv|txt|npy|mat|json|cbor)\b", re.I)


@dataclass(frozen=True)
class Layout:
    """How to read a file's lines."""

    printout: Printout  # The printout strips a serial monitor's additions from each line.
    dialect: Dialect  # The dialect then splits the line into cells.
    headings: tuple[str, ...]  # Columns at the end may have no heading.
    is_titled: bool  # This is true if there are words above the numbers.

    @property
    def width(self) -> int:
        """How many columns to read."""
        return max(self.dialect.width, len(self.headings))


def find_layout(path: Path, head: list[str], options: ReadOptions) -> Layout:
    """The layout that `head`, the first lines of the file at `path`, shows."""
    _refuse_list_of_files(path, head)
    printout = Printout(head)
    if len(printout.sources) > 1:
        raise alternation(path, printout.sources, "the text before their numbers")
    head = printout.plain("\n".join(head)).split("\n")
    most_columns = MOST_WINDOW_COLUMNS if options.window_per_line else MOST_COLUMNS
    dialect = find_dialect(path, head, most_columns)
    headings = printout.names or find_headings(head, dialect)
    if 0 < len(headings) < dialect.filled:
        headings = _aligned(path, headings, head[dialect.first_line :], dialect)
    is_titled = any(re.search(r"[^\W\d]", line) for line in head[: dialect.first_line])
    return Layout(printout, dialect, headings, is_titled)


def _refuse_list_of_files(path: Path, head: list[str]) -> None:
    """Refuse a table that names another file on most lines, as a data set's `metadata.csv` does."""
    lines = [line for line in head if line.strip() and not COMMENT.match(line)]
    if 2 * len({tuple(_FILE_NAME.findall(line)) for line in lines} - {()}) > len(lines):
        raise UnusableError(
            path, "lists other files, and is no recording. Put each class's files in a subfolder."
        )


def _ends_in_labels(headings: tuple[str, ...], cells: pd.DataFrame) -> bool:
    """Whether the last heading names labels, but stands above values too varied to be labels."""
    return is_label(headings[-1]) and cells[len(headings) - 1].nunique() > len(cells) / 2


def _aligned(
    path: Path, headings: tuple[str, ...], lines: list[str], dialect: Dialect
) -> tuple[str, ...]:
    """Match too few headings to their columns, or refuse if it is unclear which have none."""
    rows = (cells_of(line, dialect.separator) for line in lines if not COMMENT.match(line))
    cells = pd.DataFrame(row[: dialect.filled] for row in rows if len(row) >= dialect.filled)
    spare = [cells[at] for at in cells.columns[len(headings) :]]
    spare = [column for column in spare if column.str.fullmatch(NUMBER).any()]
    is_shifted = not cells.empty and (has_axis(headings[0]) or _ends_in_labels(headings, cells))
    if not spare and not is_shifted:
        return headings
    first = pd.to_numeric(cells[0], errors="coerce").dropna().to_numpy()
    is_timed = is_time(units.split_heading(headings[0])[0])
    if len(first) and (first % 1 == 0).all() and (np.diff(first) > 0).all():
        if (np.diff(first) == 1).all():
            return ("row", *headings)  # R writes row numbers with no heading.
        if not is_timed:
            return ("", *headings)  # A logger put its own clock before the board's columns.
    changes = ((column != column.shift()).sum() - 1 for column in spare)
    is_steady = all(thresholds.ROWS_A_CHANGE * count < len(cells) for count in changes)
    if is_steady or (is_timed and len(spare) == 1 and len(headings) > 2):
        return headings
    raise PaciniError(
        f"{path}, line {dialect.first_line + 1}: {dialect.filled} cells under {len(headings)} "
        f"headings ({', '.join(headings)}). Give each column a heading."
    )
