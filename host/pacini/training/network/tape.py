"""All recordings' rows end to end, in a form in which signals can be added."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from pacini_fw.kernels.gate_layout import ROW_SHIFT
from pacini_fw.kernels.wide_sums import OCTAVE

LEVEL_OCTAVE = OCTAVE >> ROW_SHIFT  # A level in a row rises by this much as its power doubles.


class Tape:
    """Each row of `values` has the powers of `bands` band-pass bands, and then any channels' means.

    The recording of the number `n` starts at the row `starts[n]`. `hiss` has the powers of white
    noise in the same bands.
    """

    def __init__(self, recordings: Sequence[np.ndarray], hiss: np.ndarray, bands: int) -> None:
        self.bands, self.starts = bands, np.cumsum([0, *map(len, recordings)])
        self.values, self.hiss = self._linear(np.concatenate(recordings)), self._linear(hiss)
        self.is_sound = self.values.shape[1] == bands
        self.powers = self.values[:, :bands].sum(axis=1)

    def rows_from(self, values: np.ndarray) -> np.ndarray:
        """Such values as the firmware's rows would hold them, without the gate's level."""
        levels = np.log2(values[..., : self.bands] + np.float32(1e-30)) * LEVEL_OCTAVE
        return levels if self.is_sound else np.concatenate([levels, values[..., self.bands :]], -1)

    def _linear(self, rows: np.ndarray) -> np.ndarray:
        values = rows[:, 1:].astype(np.float32)
        values[:, : self.bands] = np.exp2(values[:, : self.bands] / LEVEL_OCTAVE)
        return values


@dataclass
class Stretches:
    """Stretches of a tape, each from the row `first` up to `end`, with the number of its class.

    The rows from `low` up to `high` may be played with it, as they hold nothing of another class.
    """

    first: np.ndarray
    end: np.ndarray
    low: np.ndarray
    high: np.ndarray
    label: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        """Stretches from a tuple of the five fields for each."""
        return cls(*np.array(rows, int).reshape(-1, 5).T)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The stretches of all the parts, in order."""
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.label)

    def __getitem__(self, wanted: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[wanted] for field in fields(self)))

    @property
    def length(self) -> np.ndarray:
        """How many rows each has."""
        return np.asarray(self.end - self.first)
