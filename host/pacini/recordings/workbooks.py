"""Excel's .xlsx files."""

import io
import warnings
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from .recording import ReadOptions, Recording, UnusableError
from .tables.assembly import recording_of
from .tables.text import table_of


def read_workbook(path: Path, options: ReadOptions) -> Recording:
    """The longest sheet, read as the text that Excel would save of it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns about styles and charts.
            sheets = pd.read_excel(
                path, None, header=None, dtype=object, keep_default_na=False, engine="openpyxl"
            )
    except (BadZipFile, KeyError, ValueError, SyntaxError):
        raise UnusableError(path, "is not a whole .xlsx workbook. Save it again.") from None
    name = max(sheets, key=lambda name: len(sheets[name]))
    text = sheets[name].to_csv(sep="\t", header=False, index=False, lineterminator="\n")
    table = replace(table_of(path, io.StringIO(text), options), row_word="row")
    if others := [repr(other) for other in sheets if other != name and len(sheets[other])]:
        note = f"only the sheet {name!r} was read, and not {', '.join(others)}."
        table = replace(table, notes=(*table.notes, note))
    return recording_of(table, options)
