"""Parsing text tables and Excel's sheets into columns, a block at a time to spare memory."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from ...errors import PaciniError
from ...model import units
from ..decoding import head_of, open_text
from ..recording import ReadOptions, Recording
from . import thresholds
from .assembly import recording_of
from .cells import Column, Table, empty_column
from .columns import may_mark
from .dialect import COMMENT, MISSING, NUMBER, Dialect, cells_of, find_dialect, trimmed
from .headings import aligned, find_headings
from .printouts import Printout
from .shapes import most_columns
from .sheets import sheets_of

_BLOCK = 1 << 20  # A block has this many characters, and the rest of its last line.


def is_table(head: str) -> bool:
    """Whether a text is rows of numbers rather than prose: its lines differ in little else."""
    lines = [line for line in head.splitlines() if line.strip()]
    shapes = Counter(re.sub(r"[-+\d\s.]", "", line) for line in lines if re.search(r"\d", line))
    rows = sum(2 * sum(map(str.isdigit, line)) > sum(map(str.isalpha, line)) for line in lines)
    rows = max(rows, sum(count for count in shapes.values() if count >= thresholds.FEWEST_ROWS))
    is_long = rows >= thresholds.FEWEST_ROWS or len(head) > thresholds.LONG_LINE * len(lines)
    return is_long and 2 * rows > len(lines)


def read_table(path: Path, options: ReadOptions) -> Recording:
    """Read a CSV file or one of its relatives."""
    start = head_of(path).rpartition("\n")[0] if options.start_only else None
    with open_text(path) if start is None else io.StringIO(start + "\n") as file:
        table = _table_of(path, file, options)
    return recording_of(table, options)


def read_workbook(path: Path, options: ReadOptions) -> Recording:
    """The longest sheet of an .xlsx file, read as the text that Excel would save of it."""
    sheets = sheets_of(path)
    name = max(sheets, key=lambda name: sheets[name].count("\n"))
    table = _table_of(path, io.StringIO(sheets[name]), options)
    table.row_word = "row"
    if others := [repr(other) for other in sheets if other != name and sheets[other].strip()]:
        table.notes.append(f"only the sheet {name!r} was read, and not {', '.join(others)}.")
    return recording_of(table, options)


def _table_of(path: Path, file: TextIO, options: ReadOptions) -> Table:
    """The columns of the open text `file`. Messages name it as `path`."""
    head = next(_blocks(file))[0].split("\n", thresholds.HEAD_LINES)[: thresholds.HEAD_LINES]
    printout = Printout(path, head)
    text, times = printout.plain("\n".join(head))
    head = text.split("\n")
    if times and not times[0] and re.search(r"\d[\s,;|]+[-+]?\d|^\W*\d", head[0]):
        head[0] = "?"  # The log starts within this line, and so it has lost its time.
    dialect = find_dialect(path, head, most_columns(options))
    is_named = any(not heading.startswith(" ") for heading in printout.headings)
    headings = [] if is_named else aligned(path, find_headings(head, dialect), head, dialect)

    room = 1 + sum(block.count("\n") for block, _ in _blocks(file))
    # One extra column catches any text that lies beyond the usual width of a row.
    columns = [empty_column(at, room) for at in range(max(dialect.width, len(headings)) + 1)]
    for source in (printout.headings, headings):
        for column, (name, unit) in zip(columns, map(units.split_heading, source), strict=False):
            column.name, column.unit = name, unit or column.unit
    for column in columns:
        column.is_spelled = may_mark(column.at, column.name, options)
    stamps = empty_column(0, room)
    line, rows, skips, torn = dialect.first_line + 1, 0, [], [*dialect.torn_lines]
    prose = [number for number, text in enumerate(head[: dialect.first_line], 1) if text == "?"]
    for number, (block, is_last) in enumerate(_blocks(file)):
        if columns[0].is_spelled:
            _refuse_commented_labels(path, block, dialect)
        block = block if number else block.split("\n", dialect.first_line)[-1]
        text, times = printout.plain(block)
        cells = _parse(path, text, dialect, columns, line)
        prose += (banners := _lines_of_prose(cells, dialect))
        torn += [line + at for at in _torn_last_line(text, dialect)] if is_last else []
        cells = cells.drop([*banners, *torn], errors="ignore")
        _refuse_surplus(path, cells)
        for column in columns:
            column.fill(rows, cells[column.at], dialect.decimal)
        if printout.is_stamped:
            stamps.fill(rows, pd.Series(times).iloc[cells.index - line])
        skipped = np.setdiff1d(np.arange(line, line + text.count("\n")), cells.index)
        skips.append((rows + cells.index.searchsorted(skipped)).astype(np.int32))
        line, rows = line + text.count("\n"), rows + len(cells)
    for column in (*columns, stamps):
        column.keep(slice(rows))
    stamps.name = "time"

    notes = [f"line {line} is incomplete, and was left out." for line in torn]
    if prose:
        more = f", as were {len(prose) - 1} more" if len(prose) > 1 else ""
        notes.append(f"line {prose[0]} holds no samples, and was left out{more}.")
    if not (headings or is_named) and re.search(r"[^\W\d]", "".join(head[: dialect.first_line])):
        notes.append("the text above the numbers was taken for a title, not for headings.")
    if columns[-1].codes is None:
        columns.pop()
    table = Table(path, columns, "line", dialect.first_line + 1, np.concatenate(skips), notes=notes)
    table.stamps = stamps if printout.is_stamped else None
    return table


def _blocks(file: TextIO) -> Iterator[tuple[str, bool]]:
    """Yield blocks of whole lines from the file's start, each with whether it is the last."""
    file.seek(0)
    block, is_last = file.read(_BLOCK) + file.readline(), False
    while not is_last:
        following = file.read(_BLOCK) + file.readline()
        if is_last := not following.endswith("\n") or len(following) < _BLOCK:
            # An SD card that loses power leaves zeros at the end of the file.
            block = (block + following).rstrip("\0\x1a")
        yield unicodedata.normalize("NFKC", block).replace("\N{MINUS SIGN}", "-"), is_last
        block = following


def _parse(
    path: Path, text: str, dialect: Dialect, columns: list[Column], first_line: int
) -> pd.DataFrame:
    """The rows of `text`, indexed by their line numbers in the file."""
    body, width = COMMENT.sub("", text), len(columns) - 1
    try:
        table = pd.read_csv(
            # pandas takes the table's width from its first line, so a full-width line is added.
            io.BytesIO((dialect.separator.join("0" * (width + 1)) + "\n" + body).encode()),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            decimal=dialect.decimal,
            header=None,
            usecols=range(width + 1),
            dtype={column.at: str for column in columns if column.is_spelled},
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        if "out of memory" in str(error):
            raise MemoryError from None
        is_open = "EOF inside string" in str(error)
        fault = "has a quotation mark that is never closed" if is_open else f"is damaged ({error})"
        raise PaciniError(f"{path} {fault}. Mend it, or save it again.") from None
    table.index += first_line - 1
    return table.iloc[1:].dropna(how="all")


def _refuse_surplus(path: Path, cells: pd.DataFrame) -> None:
    surplus = cells[width := cells.columns[-1]].dropna().astype(str)
    if len(surplus := surplus[surplus.str.fullmatch(NUMBER)]):
        raise PaciniError(
            f"{path}, line {surplus.index[0]}: more cells than the other rows' {width}. "
            "Mend or remove that line."
        )


def _refuse_commented_labels(path: Path, text: str, dialect: Dialect) -> None:
    """Refuse a comment such as `#1,0.2,9.8`, which may be a row of the class `#1`."""
    for comment in COMMENT.finditer(text):
        label, *cells = cells_of(comment[0], dialect.separator) or [""]
        if len(cells) + 1 >= dialect.filled and any(map(NUMBER.fullmatch, cells[-1:])):
            raise PaciniError(
                f"{path}: {label!r} could be a label, or start a comment. Start the label with a "
                "letter or a digit, or remove its lines."
            )


def _lines_of_prose(cells: pd.DataFrame, dialect: Dialect) -> list[int]:
    """The lines that hold no samples, such as a board's banner, or `-,-,-,2` between gestures."""
    if pd.api.types.is_numeric_dtype(cells[0]):
        return []
    rows = cells[cells[0].astype(str).str.match(r"\s*([^-+.,\d\s]|--|-?$)", na=False)]
    # Where rows start with a number, a line that starts with text may hold a few, as its count.
    values, most = pd.Series(0, rows.index), (dialect.filled - 1) // 2 * dialect.starts_with_number
    for column in rows.columns[:-1]:
        text = rows[column].reindex(values.index).astype(str).fillna("").str.strip()
        is_rule = text.str.fullmatch("-+")
        values += text.str.fullmatch(NUMBER) | text.str.fullmatch(MISSING) & ~is_rule
        values = values[values <= most]
    return list(values.index)


def _torn_last_line(text: str, dialect: Dialect) -> list[int]:
    """A list with the last line's index if a logger stopped within that line, or an empty one."""
    tail = text[-max(1 << 14, 64 * dialect.width) :].rstrip().split("\n")
    *rows, last = (cells_of(line, dialect.separator) for line in tail)
    rows = [row for row in map(trimmed, rows[1:]) if len(row) == dialect.filled]
    ends = [row[-1] for row in rows]
    if len(ends) < 2 or not re.search(r"(^|\t)[-+.\d]", "\t".join(last)):
        return []
    is_short = len(trimmed(last)) < dialect.filled and len(last) < dialect.width
    is_open, numbers = not text.endswith("\n"), list(filter(NUMBER.fullmatch, ends))
    torn = is_short and (is_open or len(numbers) > 1 or len(last) < dialect.numeric)
    cell = "" if is_short else last[dialect.filled - 1]
    if not is_short and is_open and len(numbers) < 2:
        # The line ends in a label, which would become a class of its own if it was cut.
        torn = cell not in ends and ends[-1].startswith(cell)
    elif not is_short and is_open:
        # A whole line may lack its newline too. So its last number counts as cut only if it is
        # shorter than all those above it.
        is_whole = NUMBER.fullmatch(cell) and _length(cell) >= min(map(_length, numbers))
        torn = not (is_whole or MISSING.fullmatch(cell.strip("-")))
    return [text.rstrip().count("\n")] if torn else []


def _length(number: str) -> tuple[int, int]:
    """A key that orders numbers by their count of decimals, and whole ones by their digits."""
    whole, *decimals = re.split("[.,]", number.lstrip("+-"))
    return (len(decimals[-1]), 0) if decimals else (0, len(whole))
