"""Arrays of numbers: NumPy's .npy files and MATLAB's .mat files."""

import math
import re
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy

from ..errors import PaciniError
from ..model import units
from .recording import FEWEST_FRAMES, ReadOptions, Recording, UnusableError
from .tables import names, timing
from .tables.assembly import recording_of
from .tables.cells import Column, Table
from .tables.shapes import MOST_COLUMNS, WINDOW_REMEDY, most_columns

_MOST_ROWS_OF_CHANNELS = 6  # An IMU has six axes. More rows than that may be windows.
_RATE_NAME = re.compile(r"fs|sr|(sampl(e|ing)_?)?rate|sampling_?freq(uency)?", re.IGNORECASE)


def read_npy(path: Path, options: ReadOptions) -> Recording:
    """Read an array as a table. Its fields' names, if it has any, are the headings."""
    array, notes = _mapped(path)
    if fields := array.dtype.names:
        columns = [_column(path, at, array[name], name) for at, name in enumerate(fields)]
    else:
        parts = _columns_of(path, array, options, notes)
        columns = [_column(path, at, part, "") for at, part in enumerate(parts)]
    return recording_of(Table(path, columns, "row", 0, notes=notes), options)


def read_mat(path: Path, options: ReadOptions) -> Recording:
    """Read the longest variables as columns, and a number with a name like `fs` as the rate."""
    variables = dict(_variables(_load_mat(path)))
    rates = {
        name: float(value.item())
        for name, value in variables.items()
        if _RATE_NAME.fullmatch(name.rpartition(".")[2])
        if value.size == 1 and value.dtype.kind in "iuf" and 0 < value.item() < math.inf
    }
    if len(set(rates.values())) > 1 and not options.rate_hz:
        raise PaciniError(f"{path} has several rates: {', '.join(rates)}. Give --rate HZ.")
    chosen = list(rates) if len(set(rates.values())) == 1 else []
    lengths = {n: max(v.shape, default=1) for n, v in variables.items() if v.dtype.kind in "iuf"}
    if (longest := max(lengths.values(), default=0)) < FEWEST_FRAMES:
        remedy = "Save the samples as one; or write a timetable as CSV, with writetimetable."
        raise UnusableError(path, f"has no array of real numbers. {remedy}")
    used = [name for name, length in lengths.items() if length == longest]
    notes = []
    if unused := [name for name in variables if name not in (*used, *chosen)]:
        notes.append(f"only {', '.join(used)} was read, and not {', '.join(unused)}.")
    columns: list[Column] = []
    for name in used:
        parts = _columns_of(path, variables[name], options, notes)
        for number, part in enumerate(parts, 1):
            heading = _heading(path, name, part, options) if len(used) > 1 else ""
            heading += str(number) if heading and len(parts) > 1 else ""
            columns.append(_column(path, len(columns), part, heading))
    rate_hz = rates[chosen[0]] if chosen else None
    return recording_of(Table(path, columns, "row", rate_hz=rate_hz, notes=notes), options)


def _mapped(path: Path) -> tuple[np.ndarray, list[str]]:
    """Memory-map the file's whole rows, and return any notes. It never unpickles."""
    try:
        with path.open("rb") as file:
            is_first = npy.read_magic(file) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            (shape, by_column, kind), offset = read_header(file), file.tell()
        if kind.hasobject or not shape:
            raise PaciniError(f"{path} is not an array of plain numbers. Save real numbers.")
        notes, row_bytes = [], kind.itemsize * math.prod(shape[1:])
        rows = (path.stat().st_size - offset) // row_bytes
        # A logger writes the header first, and may stop before it can correct the row count.
        is_unfinished = rows < shape[0] or not shape[0]
        if is_unfinished and not by_column and rows >= max(shape[1:], default=1):
            notes.append(
                f"it was not finished: its header says {shape[0]} rows, and it has {rows}."
            )
            shape = (rows, *shape[1:])
        return np.memmap(path, kind, "r", offset, shape, "F" if by_column else "C"), notes
    except (ValueError, ArithmeticError, SyntaxError, TokenError):
        raise UnusableError(
            path, "is not a whole .npy file. Save it again with numpy.save(path, samples)."
        ) from None


def _columns_of(
    path: Path, array: np.ndarray, options: ReadOptions, notes: list[str]
) -> list[np.ndarray]:
    windows = options.window_per_line
    if windows and array.ndim == 3 and array.shape[2] == windows:
        array = array.reshape(len(array), -1)
    elif array.ndim == 2 and len(array) < array.shape[1] and not windows:
        if len(array) > _MOST_ROWS_OF_CHANNELS and not options.columns:
            raise PaciniError(
                f"{path} has {len(array)} rows of {array.shape[1]} values. {WINDOW_REMEDY} "
                "If each row is a channel, save the array transposed."
            )
        array = array.T
        notes.append("it has more columns than rows, so each row was taken as a channel.")
    if not array.size or array.ndim > 2 or array.size > most_columns(options) * len(array):
        raise PaciniError(
            f"{path} has the shape {array.shape}. Save a row for each sample and a column for "
            f"each channel, {MOST_COLUMNS} at most; or, for windows by samples by axes, give "
            "--window-per-line with the number of axes."
        )
    return list(array.reshape(len(array), -1).T)


def _column(path: Path, at: int, values: np.ndarray, heading: str) -> Column:
    if values.dtype.kind not in "iuf" or values.ndim > 1:
        raise PaciniError(f"{path} holds values of the type {values.dtype}. Save real numbers.")
    wide_enough = np.float32 if values.dtype == np.float16 else values.dtype
    return Column(at, np.asarray(values, wide_enough), *units.split_heading(heading))


def _load_mat(path: Path) -> dict[str, Any]:
    from scipy.io.matlab import MatReadError, loadmat

    try:
        # SciPy warns of objects such as timetables, which it cannot read.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return dict(loadmat(file, simplify_cells=True))
    except NotImplementedError:
        reason = "is in MATLAB's 7.3 format, which is not read. Save it with save(name, '-v7')."
    except (MatReadError, ValueError, TypeError, IndexError, OSError, zlib.error):
        reason = "is not a whole .mat file. Save it again with save(name, '-v7')."
    raise UnusableError(path, reason)


def _variables(content: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    """Yield each variable's name and value. A structure's fields count as variables."""
    for name, value in content.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, np.asarray(None if isinstance(value, list) else value)


def _heading(path: Path, name: str, values: np.ndarray, options: ReadOptions) -> str:
    """A variable's name. A signal that is named as a time must be chosen by a word of its name."""
    name = name.rpartition(".")[2]
    if not names.is_time(name) or timing.advances(values.astype(float)):
        return name
    if not options.columns:
        raise PaciniError(
            f"{path}: {name} is named as a time, but does not rise. If it is a signal, give "
            "--columns with a word of its name that tells it from the others."
        )
    return next((one for one in options.columns if one.casefold() in names.words(name)), name)
