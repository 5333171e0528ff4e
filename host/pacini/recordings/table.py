"""CSV files and their relatives, from text to rows of cells."""

import io
import re
import unicodedata
from itertools import islice
from pathlib import Path

import pandas as pd

from ..errors import PaciniError
from . import printouts, units
from .columns import Table, recording_of
from .dialect import COMMENT, HEAD_LINES, MISSING, NUMBER, Dialect, cells_of, find_dialect, trimmed
from .headings import find_headings
from .recording import ReadOptions, Recording


def is_table(path: Path) -> bool:
    """Whether a text file is rows of numbers rather than prose."""
    with path.open(encoding="utf-8", errors="replace") as file:
        lines = [line for line in file.read(1 << 16).splitlines() if line.strip()]
    rows = sum(2 * sum(map(str.isdigit, line)) > sum(map(str.isalpha, line)) for line in lines)
    return rows >= 16 and 2 * rows > len(lines)


def read_table(path: Path, options: ReadOptions) -> Recording:
    # A card that loses power leaves the rest of its block zeroed.
    text = path.read_text(encoding="utf-8-sig", errors="replace").rstrip("\0\x1a")
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    text, stamps = printouts.without_stamps(text)
    text, names = printouts.without_names(printouts.without_brackets(text))
    head = [line.rstrip("\n") for line in islice(io.StringIO(text[: 1 << 20]), HEAD_LINES)]
    dialect = find_dialect(path, head)
    names = names or find_headings(head, dialect)

    cells = _parse(path, text, dialect, max(dialect.width, len(names)))
    prose = _lines_of_prose(cells)
    torn = [*dialect.torn_lines, *_torn_last_line(text, dialect)]
    cells = cells.drop([*prose, *torn], errors="ignore")
    notes = [f"line {line} is incomplete, and was left out." for line in torn]
    if prose:
        more = f", as were {len(prose) - 1} more" if len(prose) > 1 else ""
        notes.append(f"line {prose[0]} holds no numbers, and was left out{more}.")
    if not names and any(re.search(r"[^\W\d]", line) for line in head[: dialect.first_line]):
        notes.append("the text above the numbers was taken for a title, not for headings.")

    headings = _aligned(path, names, cells, dialect)
    stamps = None if stamps is None else stamps.reindex(cells.index)
    table = Table(path, cells, headings, "line", dialect.decimal, stamps, notes=tuple(notes))
    return recording_of(table, options)


def _parse(path: Path, text: str, dialect: Dialect, width: int) -> pd.DataFrame:
    """The rows from the first of numbers on, indexed by line number."""
    body = COMMENT.sub("", text.split("\n", dialect.first_line)[-1])
    try:
        table = pd.read_csv(
            # pandas takes the table's width from its first line: make that the widest allowed.
            io.BytesIO((dialect.separator.join("0" * (width + 1)) + "\n" + body).encode()),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            decimal=dialect.decimal,
            header=None,
            usecols=range(width + 1),
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except ValueError:
        raise PaciniError(f"{path} has a quotation mark that is never closed. Remove it.") from None
    table.index += dialect.first_line
    table = table.iloc[1:]
    surplus = table.pop(width).dropna().astype(str)
    if len(surplus := surplus[surplus.str.fullmatch(NUMBER)]):
        raise PaciniError(
            f"{path}, line {surplus.index[0]}: more cells than the other rows' {width}. "
            "Mend or remove that line."
        )
    return table.dropna(how="all")


def _lines_of_prose(cells: pd.DataFrame) -> list[int]:
    """Such as the banner and headings that a board prints again when it restarts."""
    if pd.api.types.is_numeric_dtype(cells[0]):
        return []
    rows = cells[cells[0].astype(str).str.match(r"\s*([^-+.,\d\s]|--|$)", na=False)]
    for column in rows:
        text = rows[column].dropna().astype(str).str.strip()
        has_value = text.str.fullmatch(NUMBER) | text.str.fullmatch(MISSING) & (
            text.str[:2] != "--"
        )
        rows = rows.drop(text.index[has_value])
    return list(rows.index)


def _torn_last_line(text: str, dialect: Dialect) -> list[int]:
    """Its number, if a logger stopped before the end of it."""
    tail = text[-(1 << 14) :].rstrip().split("\n")
    *rows, last = (cells_of(line, dialect.separator) for line in tail)
    rows = [row for row in map(trimmed, rows[1:]) if len(row) == dialect.filled]
    ends = [row[-1] for row in rows if NUMBER.fullmatch(row[-1])]
    if len(ends) < 2 or not re.match(r"[-+.\d]", "".join(last)):
        return []
    torn = len(trimmed(last)) < dialect.filled and len(last) < dialect.width
    if not torn and not text.endswith("\n"):
        cell = last[dialect.filled - 1]
        # A whole line may lack its newline too: only a number shorter than all before it is cut.
        torn = not MISSING.fullmatch(cell.strip("-")) and (
            not NUMBER.fullmatch(cell) or _length(cell) < min(map(_length, ends))
        )
    return [text.rstrip().count("\n") + 1] if torn else []


def _length(number: str) -> tuple[int, int]:
    """Of its decimals; or, with none, of its digits."""
    whole, *decimals = re.split("[.,]", number.lstrip("+-"))
    return (len(decimals[-1]), 0) if decimals else (0, len(whole))


def _aligned(
    path: Path, names: tuple[str, ...], cells: pd.DataFrame, dialect: Dialect
) -> tuple[tuple[str, str], ...]:
    """A name and a unit for each column."""
    if names and len(names) < dialect.filled:
        first, last = (pd.to_numeric(cells[n], errors="coerce") for n in (0, dialect.filled - 1))
        if (first.diff().iloc[1:] > 0).all() and (first % 1 == 0).all() and last.notna().any():
            names = ("row", *names)  # as R writes its tables
        elif last.notna().any():
            raise PaciniError(
                f"{path}, line {cells.index[0]}: {dialect.filled} cells under {len(names)} "
                f"headings ({', '.join(names)}). Give each column a heading."
            )
    return tuple(map(units.split_heading, names))
