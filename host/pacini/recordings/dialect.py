"""How a text table is laid out: its separator, its decimal mark and where its numbers start."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

from ..errors import PaciniError
from . import units

HEAD_LINES = 500
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Dialect:
    separator: str  # a space stands for any run of white space
    decimal: str
    first_line: int  # the index of the first line of numbers
    numeric: tuple[bool, ...]  # for each column
    headings: tuple[str, ...]  # empty where the table has none


def find_dialect(path: Path, head: list[str]) -> Dialect:
    """Judge by the later lines of `head`: titles and comments come before the numbers."""
    separator = _separator(head)
    rows = [_cells(line, separator) for line in head]
    filled = [row for row in rows if any(map(_is_number, row))]
    if not filled:
        raise PaciniError(
            f"{path} has no rows of numbers. Save it as UTF-8 CSV, with a column for each channel."
        )
    body = filled[len(filled) // 2 :]
    width = max(map(len, body)) if len(body) < 4 else mode(map(len, body))
    numeric = tuple(
        2 * sum(_is_number(row[column]) for row in body if len(row) > column) >= len(body)
        for column in range(width)
    )
    first = next((at for at, row in enumerate(rows) if _is_data(row, numeric)), len(rows))
    headings = _headings(rows[:first], width)
    cells = [cell for row in rows[first:] for cell in row if _is_number(cell)]
    return Dialect(separator, _decimal_mark(path, cells), first, numeric, headings)


def _separator(head: list[str]) -> str:
    lines = [line.strip(" ") for line in head if line.strip()]
    body = lines[len(lines) // 2 :]
    for separator in "\t;, ":
        if 2 * sum(separator in line for line in body) > len(body):
            one_column = (
                separator == ","
                and all(map(_DECIMAL_COMMA.fullmatch, body))
                and any(re.search("[a-zA-Z]", line) for line in lines[:1])
                and not any("," in line for line in lines if not _DECIMAL_COMMA.fullmatch(line))
            )
            return ";" if one_column else separator
    return ";"


def _cells(line: str, separator: str) -> list[str]:
    line = line.lstrip(" #") if line.lstrip().startswith("#") else line
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _is_data(row: list[str], numeric: tuple[bool, ...]) -> bool:
    cells = [cell for cell, wanted in zip(row, numeric, strict=False) if wanted and cell]
    return 2 * sum(map(_is_number, cells)) > len(cells)


def _headings(rows: list[list[str]], width: int) -> tuple[str, ...]:
    """The last row before the numbers that is as wide as they are, with any row of units."""
    wide = [row for row in rows if len(row) >= width]
    if not wide:
        return ()
    last = wide[-1]
    if last[0].startswith(";"):  # ";Headers, time, x, y, z"
        return tuple(cell.lstrip("; ") for cell in last[-width:])
    bare = [cell.strip("()[]-") for cell in last]
    if len(wide) > 1 and all(units.is_known(units.normal(cell)) for cell in bare if cell):
        return tuple(f"{name} ({unit})" for name, unit in zip(wide[-2], bare, strict=False))
    return tuple(last)


def _decimal_mark(path: Path, cells: list[str]) -> str:
    with_comma = [cell for cell in cells if "," in cell]
    if len(with_comma) <= sum("." in cell for cell in cells):
        return "."
    if all(map(_MAYBE_THOUSANDS.fullmatch, with_comma)):
        raise PaciniError(
            f"{path}: the comma in {with_comma[0]} could mark decimals or thousands. "
            "Save the file with decimal points and no thousands separators."
        )
    return ","
