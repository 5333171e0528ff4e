"""A table's cells, held column by column in the smallest types that fit them."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...errors import PaciniError
from ..recording import MOST_VALUE
from . import thresholds, timing

MOST_WORDS = 1000  # A column keeps this many different texts. Further ones share the last code.


@dataclass(eq=False)
class Column:
    """The numbers in a column, and the text in those of its cells that hold none."""

    at: int  # Positions count from 0.
    values: np.ndarray  # A cell that holds no number is NaN.
    name: str = ""
    unit: str = ""
    codes: NDArray[np.int16] | None = None  # Each cell's code is its text's number in `words`.
    words: dict[str, int] = field(default_factory=lambda: {"": 0})
    clock: timing.Clock | None = None  # If the cells are times of day, `values` are seconds.
    # If set, cells are labels, read as text: `1.10` is not `1.1`, nor `1:10` a time.
    is_spelled: bool = False

    @property
    def title(self) -> str:
        """The column's name in messages."""
        return self.name or f"column {self.at + 1}"

    @property
    def head(self) -> NDArray[np.float64]:
        """The first values, by which the column is judged."""
        return self.values[: thresholds.JUDGED_ROWS].astype(float)

    def faults(self, most: float = MOST_VALUE) -> NDArray[np.bool_]:
        """A mask of the cells that hold no number, or one whose size reaches `most`."""
        return ~((self.values < most) & (self.values > -most))

    def text(self, row: int) -> str:
        """A cell as a string, whether it holds a number or text."""
        if not np.isnan(value := float(self.values[row])):
            return f"{value + 0:.15g}"
        return "" if self.codes is None else list(self.words)[self.codes[row]]

    def run_starts(self, rows: int | None = None) -> NDArray[np.intp]:
        """The first row of each run of equal cells, among the first `rows`."""
        values = self.values[:rows]
        differs = (values[1:] != values[:-1]) & ~(np.isnan(values[1:]) & np.isnan(values[:-1]))
        if self.codes is not None:
            differs |= np.diff(self.codes[:rows]) != 0
        return np.flatnonzero(np.r_[True, differs])

    def fill(self, first: int, cells: pd.Series, decimal: str = ".") -> None:
        """Store `cells` from the row `first` on."""
        if cells.dtype.kind in "iuf":
            numbers = cells.to_numpy(float)
        else:
            numbers = self._parsed(first, cells.fillna("").astype(str).str.strip(), decimal)
        with np.errstate(invalid="ignore", over="ignore"):
            kinds = (np.int8, np.int16, np.float32, np.float64)
            exact = next(k for k in kinds if np.array_equal(numbers.astype(k), numbers, True))
        if not np.can_cast(exact, self.values.dtype):
            narrow, self.values = self.values, np.empty(len(self.values), exact)
            self.values[:first] = narrow[:first]
        self.values[first : first + len(numbers)] = numbers

    def keep(self, rows: slice | np.ndarray) -> None:
        """Keep only these rows, in this order."""
        self.values = self.values[rows]
        self.codes = None if self.codes is None else self.codes[rows]

    def release(self) -> np.ndarray:
        """Hand over the values so that their memory can be freed. The column keeps its length."""
        values, self.values = self.values, np.broadcast_to(np.nan, len(self.values))
        return values

    def _parsed(self, first: int, text: pd.Series, decimal: str) -> np.ndarray:
        codes, distinct = pd.factorize(text)
        self.clock = None if self.is_spelled else self.clock or timing.clock_of(text)
        if self.clock:
            numbers = timing.clock_seconds(pd.Series(distinct), self.clock)
        else:
            parsed = pd.to_numeric(distinct.str.replace(decimal, "."), errors="coerce")
            numbers = np.where(np.isinf(parsed), np.nan, parsed)
            if self.is_spelled:
                is_decimal = distinct.str.fullmatch(r"[-+]?\d*[.,]\d*[1-9]0+")
                numbers = np.where(is_decimal, np.nan, numbers)
        own = np.zeros(len(distinct), np.int16)
        is_text = np.isnan(numbers)
        for at, word in zip(np.flatnonzero(is_text), distinct[is_text], strict=True):
            if len(self.words) < MOST_WORDS:
                self.words.setdefault(word, len(self.words))
            own[at] = self.words.get(word, MOST_WORDS - 1)
        if own.any():
            if self.codes is None:
                self.codes = np.zeros(len(self.values), np.int16)
            self.codes[first : first + len(codes)] = own[codes]
        return np.asarray(numbers[codes], float)


def empty_column(at: int, rows: int) -> Column:
    """A column with room for that many rows. It takes no memory until it is filled."""
    return Column(at, np.empty(rows, np.int8))


@dataclass
class Table:
    """A file's columns. The steps of `assembly` give them their roles, and add to the notes."""

    path: Path
    columns: list[Column]
    row_word: str  # Messages call a row by this word, such as "line" or "sample".
    first_row: int = 1  # Messages give the first row this number.
    # For each blank or skipped line among the rows, this holds the row that follows the line.
    skips: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    stamps: Column | None = None  # A serial monitor may have put a time of day before each line.
    rate_hz: float | None = None  # This is set only if the file states its rate.
    notes: list[str] = field(default_factory=list)
    channels: list[Column] = field(default_factory=list)
    clocks: list[Column] = field(default_factory=list)
    label: Column | None = None
    group: Column | None = None
    counter: Column | None = None

    @property
    def rows(self) -> int:
        """The number of rows."""
        return len(self.columns[0].values)

    def leave_out(self, column: Column, why: str) -> None:
        """Note that a column is not used. `why` continues a sentence that starts with its title."""
        self.notes.append(f"{column.title} {why}, and was left out.")

    def place(self, row: int) -> str:
        """Where a row is in the file, as messages say it: "line 12"."""
        skipped = np.searchsorted(self.skips, row, side="right")
        return f"{self.row_word} {self.first_row + row + skipped}"

    def check(self, column: Column, remedy: str, most: float = MOST_VALUE) -> None:
        """Refuse a cell that holds no number. `{}` in `remedy` stands for the word for a row."""
        faults = column.faults(most)
        if not (count := np.count_nonzero(faults)):
            return
        row = int(faults.argmax())
        if np.isfinite(column.values[row]):
            fault = f"is {column.values[row]:g}, beyond the limit of {most:g}"
        elif cell := column.text(row):
            fault = f"holds {cell[:40]!r}, which is no {'time' if column.clock else 'number'}"
        else:
            fault = "is empty"
        more = f" (the first of {count} faults)" if count > 1 else ""
        raise PaciniError(
            f"{self.path}, {self.place(row)}: {column.title} {fault}{more}. "
            + remedy.format(self.row_word)
        )
