"""The text of workbooks, and small tables that people keep by hand, of labels or of costs."""

import io
import unicodedata
import warnings
from collections.abc import Callable
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from ...errors import PaciniError
from ..decoding import open_text
from ..recording import UnusableError
from .dialect import cells_of

MOST_BYTES = 16 << 20
_TITLE_LINES = 20  # The headings may follow this many lines of titles.


def sheets_of(path: Path, rows: int | None = None) -> dict[str, str]:
    """Each sheet of an .xlsx file, or its first `rows`, as the text that Excel would save."""
    how = {"header": None, "nrows": rows, "dtype": object, "na_filter": False, "engine": "openpyxl"}
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about styles and charts.
            sheets = pd.read_excel(path, None, **how)
    except (BadZipFile, KeyError, ValueError, SyntaxError):
        raise UnusableError(path, "is not a whole .xlsx workbook. Save it again.") from None
    form = {"sep": "\t", "header": False, "index": False, "lineterminator": "\n"}
    return {name: sheet.to_csv(**form) for name, sheet in sheets.items()}


def text_of(path: Path) -> str:
    """The text of a small file, or of a workbook's first sheet."""
    if path.stat().st_size > MOST_BYTES:
        raise PaciniError(f"{path} is over the limit of {MOST_BYTES >> 20} MB. Split it.")
    if path.suffix.lower() == ".xlsx":
        return next(iter(sheets_of(path).values()))
    with open_text(path) as file:
        return file.read()


def read_sheet(path: Path, text: str, fits: Callable[[list[str]], object]) -> pd.DataFrame | None:
    """The cells under the first headings that `fits` accepts, as text that is indexed by line.

    The headings are in lower case. Any cells beyond them are joined under the heading "".
    """
    for number, line in enumerate(lines := text.split("\n", _TITLE_LINES), 1):
        separator = next((mark for mark in "\t;|" if mark in line), ",")
        if number > _TITLE_LINES or fits(names := cells_of(line.lstrip("# ").lower(), separator)):
            break
    if number > _TITLE_LINES or not fits(names):
        return None
    rows = unicodedata.normalize("NFKC", "\n".join(lines[number - 1 :]))
    width = 2 + max(row.count(separator) for row in rows.split("\n"))
    how = {"dtype": str, "na_filter": False, "skip_blank_lines": False, "skipinitialspace": True}
    try:
        table = pd.read_csv(io.StringIO(rows), sep=separator, names=range(width), **how)
    except pd.errors.ParserError as error:
        raise UnusableError(path, f"is damaged ({error}). Mend it, or save it again.") from None
    table = table.set_axis(table.index + number).map(str.strip).iloc[1:]
    table = table[(table != "").any(axis=1) & ~table[0].str.match("#(?![A-Z0-9])")]
    surplus = table.iloc[:, len(names) :].sum(axis=1)
    return pd.DataFrame({name: table[names.index(name)] for name in names if name} | {"": surplus})
