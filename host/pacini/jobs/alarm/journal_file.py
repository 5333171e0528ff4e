"""A board's journal as a CSV file."""

import csv
import io
import re
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ...errors import PaciniError
from ...files import write_whole
from ...recordings.decoding import head_of, open_text
from ...words import as_cell
from .journal import Row

_NEEDED = ("start", "up_s", "event", "detail", "anomaly")
# The group is the character between the columns, which a spreadsheet may have changed.
_HEADING = re.compile(
    "^" + "".join(rf"(?=.*\b{name}\b)" for name in _NEEDED) + r".*?([,;\t|])", re.I | re.M
)
_TEXT = ("time", "event", "detail")
_ROW = TypeAdapter(Row, config={"allow_inf_nan": False})


def is_journal(path: Path) -> bool:
    """Whether the path is that of a file which `save` wrote."""
    return path.is_file() and bool(_HEADING.search(head_of(path)))


def save(rows: list[Row], path: Path) -> None:
    """Write the rows. Raises PaciniError if that would replace anything that they lack."""
    if path.exists():
        if not is_journal(path):
            raise PaciniError(f"{path} exists and is not a journal. Choose another name.")
        earlier = [(one.start, one.up_s, one.event) for one in load(path)]
        # The last of those was the hour under way, which has another time by now.
        if set(earlier) - set(earlier[-1:]) - {(one.start, one.up_s, one.event) for one in rows}:
            raise PaciniError(f"{path} has entries that this board has not. Choose another name.")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([Row._fields, *(one._replace(detail=as_cell(one.detail)) for one in rows)])
    write_whole(path, text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read UTF-8.


def load(path: Path) -> list[Row]:
    """The rows of a journal's file, oldest first. Raises PaciniError at one that is damaged."""
    with open_text(path) as file:
        text = file.read()
    heading = _HEADING.search(text)
    assert heading
    before, table = text.count("\n", 0, heading.start()), io.StringIO(text[heading.start() :])
    lines = csv.reader(table, delimiter=heading[1], skipinitialspace=True)
    names, rows = [name.strip().casefold() for name in next(lines)], []
    for line in lines:
        cells = {name: cell.strip() for name, cell in zip(names, line, strict=False)}
        # A row with no event is empty or somebody's total, and a heading may come again.
        if cells.get("event", "").casefold() not in ("", "event"):
            rows.append(_row_of(cells, f"Line {before + lines.line_num} of {path}"))
    return sorted(rows, key=lambda row: (row.start, row.up_s))


def _row_of(cells: dict[str, str], where: str) -> Row:
    values: dict[str, str | None] = {}
    for name in Row._fields:
        cell = cells.get(name, "")
        if name in _TEXT:
            values[name] = cell.removeprefix("'") if cell or name != "time" else None
        elif name in ("start", "up_s", "seconds"):  # A mark in a whole number groups its digits.
            values[name] = re.sub(r"[,.\s'](?=\d{3}(\D|$))", "", cell) or None
        else:
            values[name] = cell.replace(",", ".") or None
    try:
        return _ROW.validate_python(values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise PaciniError(
            f"{where} has {cells.get(name, '')!r} as its {name}. Mend or remove that line, or "
            "save the journal again with `pacini journal -o`."
        ) from None
