"""How a network's inputs are read from rows, alike for training and for a board."""

from dataclasses import dataclass

import numpy as np

from pacini_fw.kernels.network_layout import INPUT_BITS, MOST_VALUE

from ...model.network import NetworkInput
from .tape import LEVEL_OCTAVE, Tape

# On a board, an input's standard deviation is about this many units, so that 16 either way fit.
_DEVIATION = 512
# Levels this far below the quietest hundredth of the examples' count as equally silent.
_DEPTH = LEVEL_OCTAVE


@dataclass(frozen=True)
class Inputs:
    """A board's integer inputs, which training takes less their `centres` and over `_DEVIATION`."""

    specs: tuple[NetworkInput, ...]
    centres: np.ndarray

    @classmethod
    def suiting(cls, rows: np.ndarray, tape: Tape, reads_means: bool) -> "Inputs":
        """Inputs for examples like these: the levels, any means, and the changes of those means."""
        levels, means = range(tape.bands), range(tape.bands, rows.shape[2])
        groups = [(levels, False), (means if reads_means else (), False), (means, True)]
        specs = []
        for columns, is_step in groups:
            for column in columns:
                values = np.diff(rows[..., column]) if is_step else rows[..., column]
                shift = max(round(np.log2(values.std() * 2**INPUT_BITS / _DEVIATION + 1e-9)), 0)
                least = values.mean() - MOST_VALUE / 2 * 2.0 ** (shift - INPUT_BITS)
                if column in levels:
                    least = max(least, np.quantile(values, 0.01) - _DEPTH)
                # The firmware's rows start with the gate's level, which the tape has left out.
                specs.append(NetworkInput(column + 1, is_step, round(float(least)), shift))
        uncentred = cls(tuple(specs), np.zeros((len(specs), 1, 1), np.float32))
        return cls(tuple(specs), _DEVIATION * uncentred.of(rows).mean(axis=(1, 2), keepdims=True))

    @property
    def unit(self) -> float:
        """One of training's units is this many of a board's."""
        return _DEVIATION

    def of(self, rows: np.ndarray) -> np.ndarray:
        """Training's inputs for some examples' rows, indexed by input, row and example."""
        columns, are_steps, least, shifts = np.array(self.specs).T
        values = rows.transpose(2, 1, 0)[columns - 1]
        steps = are_steps > 0
        values[steps] = np.diff(values[steps], axis=1, prepend=values[steps, :1])
        values -= least.astype(np.float32)[:, None, None]
        values *= np.exp2(INPUT_BITS - shifts, dtype=np.float32)[:, None, None]
        np.clip(values, 0, MOST_VALUE, out=values)
        return np.ascontiguousarray((values - self.centres) / np.float32(_DEVIATION))
