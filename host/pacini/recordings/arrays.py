"""NumPy's .npy files."""

from pathlib import Path
from tokenize import TokenError

import numpy as np
import pandas as pd

from ..errors import PaciniError
from . import units
from .columns import MOST_COLUMNS, Table, recording_of
from .recording import ReadOptions, Recording


def read_array(path: Path, options: ReadOptions) -> Recording:
    try:
        # Mapping never unpickles, and allocates nothing on the header's word.
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, OverflowError, SyntaxError, TokenError):
        raise PaciniError(
            f"{path} is not a whole .npy file of plain numbers. "
            "Save it again with numpy.save(path, samples.astype(float))."
        ) from None
    notes, names = [], array.dtype.names or ()
    if array.ndim == 2 and len(array) < array.shape[1]:
        array = array.T
        notes.append("it has more columns than rows, so each row was taken as a channel.")
    if not array.size or array.ndim not in (1, 2) or array.size > MOST_COLUMNS * len(array):
        raise PaciniError(
            f"{path} has the shape {array.shape}. Save a row for each sample and a column for "
            f"each channel, {MOST_COLUMNS} at most, and each recording in a file of its own."
        )
    columns = [array[name] for name in names] or list(array.reshape(len(array), -1).T)
    if any(column.dtype.kind not in "iuf" or column.ndim > 1 for column in columns):
        raise PaciniError(f"{path} holds values of the type {array.dtype}. Save real numbers.")
    cells = pd.DataFrame({at: np.array(c, float) for at, c in enumerate(columns)}, copy=False)
    headings = tuple(map(units.split_heading, names))
    return recording_of(Table(path, cells, headings, "row", notes=tuple(notes)), options)
