"""CSV files and their relatives."""

import io
import re
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import PaciniError
from . import timing, units
from .dialect import HEAD_LINES, Dialect, find_dialect
from .recording import ReadOptions, Recording

_COMMENT = re.compile(r"^ *(#|//|;[ ]*[A-Za-z]).*", re.MULTILINE)


def read_table(path: Path, options: ReadOptions) -> Recording:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    head = text.split("\n", HEAD_LINES)[:HEAD_LINES]
    dialect = find_dialect(path, head)
    table = _parse(path, text, dialect)
    headings = [units.split_heading(heading) for heading in dialect.headings]
    clocks = [at for at, (name, _) in enumerate(headings) if timing.is_time(name)]
    if not headings and sum(dialect.numeric) > 1 and timing.looks_like_time(table[0]):
        clocks = [0]

    columns = [at for at, numeric in enumerate(dialect.numeric) if numeric and at not in clocks]
    columns = [at for at in columns if not _counts_rows(table[at], headings[at : at + 1])]
    if not columns:
        raise PaciniError(f"{path} has no column of samples. Give it one for each channel.")
    names = {
        at: headings[at][0] if headings and headings[at][0] else f"column{position + 1}"
        for position, at in enumerate(columns)
    }
    wanted = {name.casefold() for name in options.columns}
    columns = [at for at in columns if names[at].casefold() in wanted] or columns
    _check_names(path, [names[at] for at in columns])

    samples = np.column_stack([_numbers(path, table[at], names[at], dialect) for at in columns])
    if clocks:
        clock = clocks[0]
        name, unit = headings[clock] if headings else ("", "")
        if dialect.numeric[clock]:
            times = _numbers(path, table[clock], name or "column 1", dialect)
        else:
            times, unit = timing.clock_seconds(path, table[clock]), "s"
        rate_hz = timing.rate_of(path, times, table.index, name, unit, options.rate_hz)
    elif options.rate_hz:
        rate_hz = options.rate_hz
    else:
        raise PaciniError(f"{path} has no time column. Give its sample rate with --rate HZ.")
    return Recording(
        path,
        rate_hz,
        samples,
        channels=tuple(names[at] for at in columns),
        units=tuple(headings[at][1] if headings else "" for at in columns),
        named=bool(headings),
    )


def _parse(path: Path, text: str, dialect: Dialect) -> pd.DataFrame:
    """The rows of numbers, indexed by line number."""
    width = len(dialect.numeric)
    body = _COMMENT.sub("", text.split("\n", dialect.first_line)[-1])
    try:
        table = pd.read_csv(
            # pandas takes the table's width from its first line: make that the widest allowed.
            io.StringIO(dialect.separator.join("0" * (width + 1)) + "\n" + body),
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
    table = table.iloc[1:].dropna(how="all")
    surplus = pd.to_numeric(table.pop(width), errors="coerce").dropna()
    if len(surplus):
        raise PaciniError(
            f"{path}, line {surplus.index[0]}: more cells than the other rows' {width}. "
            "Mend or remove that line."
        )
    # A logger that loses power stops in mid-line.
    if len(table) > 1 and not text.endswith("\n") and pd.isna(table.iloc[-1, -1]):
        table = table.iloc[:-1]
    return table


def _numbers(path: Path, cells: pd.Series, name: str, dialect: Dialect) -> NDArray[Any]:
    plain = cells
    if not pd.api.types.is_numeric_dtype(cells):
        plain = cells.str.strip().str.replace(dialect.decimal, ".")
    values: NDArray[Any] = pd.to_numeric(plain, errors="coerce").to_numpy(float)
    faulty = cells[~np.isfinite(values)]
    if len(faulty):
        cell = faulty.iloc[0]
        found = "is empty" if pd.isna(cell) else f"holds {str(cell)[:40]!r}, which is no number"
        raise PaciniError(
            f"{path}, line {faulty.index[0]}: {name} {found}. "
            "Mend the line, or leave the column out with --columns."
        )
    return values


def _counts_rows(cells: pd.Series, heading: list[tuple[str, str]]) -> bool:
    """Whether this is a row number, such as spreadsheets and data frames add."""
    if not heading or not pd.api.types.is_numeric_dtype(cells):
        return False
    return len(cells) > 2 and bool((np.diff(cells) == 1).all())


def _check_names(path: Path, names: list[str]) -> None:
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise PaciniError(f"{path} has two columns named {name!r}. Rename one.")
