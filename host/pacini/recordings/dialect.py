"""How a text table is laid out: its separator, its decimal mark and where its numbers start."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

from ..errors import PaciniError
from .columns import MOST_COLUMNS
from .timing import is_time

HEAD_LINES = 500
# What programs print in place of a number.
MISSING = re.compile(r"[-+]?(nan|inf(inity)?|ovf|n/?a|null|none|-+)|#[\w/]+[!?]|#n/a", re.I)
COMMENT = re.compile(
    r"^ *(#(?![\w/]+[!?]|N/A)|//|%|; *(\d+ )?[A-Za-z]+\b(?![(\[;]| [(\[])).*", re.M
)
NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?", re.I)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")
_LONGEST_LINE = 100_000


@dataclass(frozen=True)
class Dialect:
    separator: str  # a space stands for any run of white space
    decimal: str
    first_line: int  # the index of the first whole row of numbers
    width: int  # in cells
    filled: int  # the same without empty cells at the end
    torn_lines: tuple[int, ...]  # the numbers of lines just before the first, with too few cells


def find_dialect(path: Path, head: list[str]) -> Dialect:
    """Judge by the later lines of `head`: titles and comments come before the numbers."""
    lines = ["" if COMMENT.match(line) else line for line in head]
    separator = _separator(lines)
    rows = [cells_of(line, separator) for line in lines]
    numbered = [row for row in rows if any(map(NUMBER.fullmatch, row))]
    if not numbered:
        raise PaciniError(
            f"{path} has no rows of numbers. Save it as UTF-8 CSV, with a column for each channel."
        )
    body = numbered[len(numbered) // 2 :]
    usual = max if len(body) < 4 else mode
    width, filled = usual(map(len, body)), usual(len(trimmed(row)) for row in body)
    if width > MOST_COLUMNS:
        raise PaciniError(
            f"{path} has over {MOST_COLUMNS} columns, which is the limit. "
            "Save a row for each sample and a column for each channel."
        )
    numeric = [
        2 * sum(_is_value(row[column]) for row in body if len(row) > column) >= len(body)
        for column in range(width)
    ]
    data = [at for at, row in enumerate(rows) if _is_data(row, numeric)]
    whole = [at for at in data if len(rows[at]) >= filled] or [len(rows)]
    first = whole[0]
    if len(whole) > 1 and _numbers_the_columns(rows[first], rows[whole[1]]):
        first = whole[1]
    torn = tuple(at + 1 for at in data if at == whole[0] - 1)
    cells = [cell for row in rows[first:] for cell in row if NUMBER.fullmatch(cell)]
    return Dialect(separator, _decimal_mark(path, cells), first, width, filled, torn)


def cells_of(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    cells = csv.reader([line[:_LONGEST_LINE]], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(cells, [])]


def trimmed(cells: list[str]) -> list[str]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def _separator(head: list[str]) -> str:
    lines = [line.strip(" ") for line in head if line.strip()]
    body = lines[len(lines) // 2 :]
    words = [word for line in body for word in line.split()]
    found = next((s for s in "\t;|, " if 2 * sum(s in line for line in body) > len(body)), ";")
    if found == "," and all(map(_DECIMAL_COMMA.fullmatch, words)):
        if len(words) > len(body):
            return " "
        others = [line for line in lines if not _DECIMAL_COMMA.fullmatch(line)]
        if others and "," not in others[-1]:  # one heading, and so one column
            return ";"
    return found


def _is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or MISSING.fullmatch(cell))


def _is_data(row: list[str], numeric: list[bool]) -> bool:
    cells = [cell for cell, wanted in zip(row, numeric, strict=False) if wanted and cell]
    is_rule = not "".join(cells).strip("-")
    values = sum(map(_is_value, cells))
    mostly = 2 * values > len(cells) or (values > 0 and row[0][:1].isdigit())
    return mostly and not is_rule and not is_time(cells[0])


def _numbers_the_columns(row: list[str], following: list[str]) -> bool:
    """Whether this is `0,1,2`, the headings of a data frame that was given none."""
    cells = [cell for cell in row if cell]
    fractions = all("." in cell for cell in following[-len(cells) :])
    return cells == [str(n) for n in range(len(cells))] and len(cells) > 1 and fractions


def _decimal_mark(path: Path, cells: list[str]) -> str:
    commas, points = ([cell for cell in cells if mark in cell] for mark in ",.")
    for marked in (commas, points) if commas else ():
        if marked and all(map(_MAYBE_THOUSANDS.fullmatch, marked)):
            raise PaciniError(
                f"{path}: the mark in {marked[0]} could be for decimals or thousands. "
                "Save the file with decimal points and no thousands separators."
            )
    return "," if len(commas) > len(points) else "."
