"""How a text table is laid out: its separator, its decimal mark and where its numbers start."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

from ...errors import PaciniError
from ..recording import UnusableError
from . import thresholds
from .names import is_time
from .shapes import WINDOW_REMEDY

# Programs print these words in place of a number.
MISSING = re.compile(r"[-+]?(nan|inf(inity)?|ovf|n/?a|null|none|-+)|#[\w/]+[!?]|#n/a", re.I)
COMMENT = re.compile(
    r"^ *(#(?![\w/]+[!?]|N/A)|//|%|; *(\d+ )?[A-Za-z]+\b(?![(\[;]| [(\[])).*", re.M
)
NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?", re.I)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Dialect:
    """How to split a table's lines into cells, and which lines hold its numbers."""

    separator: str  # A space stands for any run of white space.
    decimal: str
    first_line: int  # This is the index of the first whole row of numbers.
    width: int  # A usual row has this many cells.
    filled: int  # This is the width without the empty cells at a row's end.
    numeric: int  # This is the width up to the last column of numbers.
    starts_with_number: bool
    torn_lines: tuple[int, ...]  # This has the number of a cut-off line before the first row.


def find_dialect(path: Path, head: list[str], most_columns: int) -> Dialect:
    """Find the dialect from the later lines of `head`, since titles and comments come first."""
    lines = ["" if COMMENT.match(line) else line for line in head]
    separator = separator_of(lines)
    rows = [cells_of(line, separator) for line in lines]
    numbered = [row for row in rows if any(map(NUMBER.fullmatch, row))]
    if not numbered:
        raise UnusableError(
            path, "has no rows of numbers. Save it as CSV, with a column for each channel."
        )
    body = numbered[len(numbered) // 2 :]
    usual = max if len(body) < 4 else mode
    width, filled = usual(map(len, body)), usual(len(trimmed(row)) for row in body)
    if width > most_columns:
        raise PaciniError(
            f"{path} has over {most_columns} columns, which is the limit. "
            f"Save a row for each sample and a column for each channel. {WINDOW_REMEDY}"
        )
    numeric = [
        2 * sum(_is_value(row[column]) for row in body if len(row) > column) >= len(body)
        for column in range(width)
    ]
    data = [at for at, row in enumerate(rows) if _is_data(row, numeric)]
    numbers = max((at + 1 for at in range(filled) if numeric[at]), default=filled)
    # Many rows that lack the same cells are still data: an extra column starts later in the file.
    short = Counter(len(rows[at]) for at in data if 1 < len(rows[at]) < numbers)
    usual_short = [cells for cells, count in short.items() if count >= thresholds.FEWEST_SHORT_ROWS]
    least = min(usual_short, default=numbers)
    whole = [at for at in data if len(rows[at]) >= least] or [len(rows)]
    first, second = whole[0], whole[:2][-1]
    # An oscilloscope heads its channels with numbers, as in `x-axis,1,2`, above a row of units.
    is_above_units = second == first + 2 and numeric[0] and not _is_value(rows[first][0])
    if second > first and (is_above_units or _numbers_the_columns(rows[first], rows[second])):
        first = second
    torn = tuple(at + 1 for at in data if at == whole[0] - 1)
    cells = [cell for row in rows[first:] for cell in row if NUMBER.fullmatch(cell)]
    decimal = _decimal_mark(path, cells)
    return Dialect(separator, decimal, first, width, filled, numbers, numeric[0], torn)


def cells_of(line: str, separator: str) -> list[str]:
    """A line's cells, without quotes and spaces around them."""
    line = " ".join(line.split()) if separator == " " else line
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # A cell was too long to be a heading or a number.
        return []
    return [cell.strip() for cell in cells]


def trimmed(cells: list[str]) -> list[str]:
    """The cells without the empty ones at the end."""
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def separator_of(head: list[str]) -> str:
    """The mark between the cells of most of the later lines."""
    lines = [line.strip(" ") for line in head if line.strip()]
    body = lines[len(lines) // 2 :]
    words = [word for line in body for word in line.split()]
    found = next((s for s in "\t;|, " if 2 * sum(s in line for line in body) > len(body)), ";")
    if found == "," and all(map(_DECIMAL_COMMA.fullmatch, words)):
        if len(words) > len(body):
            return " "
        others = [line for line in lines if not _DECIMAL_COMMA.fullmatch(line)]
        if others and "," not in others[-1]:  # Under a single heading, `1,5` is one number.
            return ";"
    return found


def _is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or MISSING.fullmatch(cell))


def _is_data(row: list[str], numeric: list[bool]) -> bool:
    cells = [cell for cell, wanted in zip(row, numeric, strict=False) if wanted and cell]
    is_rule = not "".join(cells).strip("-")
    # A lone dash is not counted as a value, because a row of units has one for "no unit".
    values = sum(_is_value(cell) for cell in cells if cell != "-")
    mostly = 2 * values > len(cells) or (values > 0 and row[0][:1].isdigit())
    return mostly and not is_rule and not is_time(cells[0])


def _numbers_the_columns(row: list[str], following: list[str]) -> bool:
    """Whether `row` is `0,1,2`, which pandas writes as the headings of unnamed columns."""
    cells = [cell for cell in row if NUMBER.fullmatch(cell)]
    below = [cell for cell in following if NUMBER.fullmatch(cell)]
    if len(cells) < 2 or cells != [str(n) for n in range(len(cells))]:
        return False
    return len(cells) >= thresholds.SHORTEST_WINDOW or all("." in c for c in below[-len(cells) :])


def _decimal_mark(path: Path, cells: list[str]) -> str:
    commas, points = ([cell for cell in cells if mark in cell] for mark in ",.")
    for marked in (commas, points) if commas else ():
        if marked and all(map(_MAYBE_THOUSANDS.fullmatch, marked)):
            raise PaciniError(
                f"{path}: the mark in {marked[0]} could be for decimals or thousands. "
                "Save the file with decimal points and no thousands separators."
            )
    return "," if len(commas) > len(points) else "."
