"""A trained network. The firmware's `kernels.network_layout` explains how a board runs it."""

import math
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from pacini_fw.kernels import bank_layout
from pacini_fw.kernels import network_layout as layout

from .frontend import Index, StreamSpec
from .record import Record

MOST_WEIGHT = layout.WEIGHT_BIAS - 1
MOST_ROWS = 256  # A network's window has at most this many rows.
_Shift = Annotated[int, Field(ge=0, le=30)]
_Count = Annotated[int, Field(ge=1, le=MOST_ROWS)]


class NetworkInput(NamedTuple):
    """How one input is read from a row: see the fields of the same names in `network_layout`."""

    column: Index
    is_step: bool
    least: Annotated[int, Field(gt=-(1 << 24), lt=1 << 24)]
    shift: _Shift


class Layer(Record):
    """outputs = (weights @ the last `taps` rows + biases) >> shift, once every `stride` rows."""

    taps: _Count
    stride: _Count
    shift: _Shift
    biases: tuple[Annotated[int, Field(ge=-layout.MOST_BIAS, le=layout.MOST_BIAS)], ...]
    weights: tuple[tuple[Annotated[int, Field(ge=-MOST_WEIGHT, le=MOST_WEIGHT)], ...], ...]

    def takes(self, width: int) -> bool:
        """Whether it is whole, and suits rows of that many values."""
        is_whole = len(self.biases) == len(self.weights) and self.stride <= self.taps
        size = self.taps * width
        return is_whole and {*map(len, self.weights)} == {size} and size <= layout.MOST_PRODUCTS


class NetworkSpec(Record):
    """Convolutions along the `rows`, a pool of their last outputs, and a score for each class."""

    rows: StreamSpec  # Its gate says what a row holds, and how loud a sound wakes the network.
    inputs: tuple[NetworkInput, ...] = Field(min_length=1)
    convolutions: tuple[Layer, ...] = Field(min_length=1, max_length=16)
    pooled: _Count
    scores: Layer
    cost: float = Field(ge=0, allow_inf_nan=False)  # This is what its bands cost.
    # An event is known if its margin reaches the limit. Each class has its usual length, in rows.
    limit: int = Field(default=0, ge=0, le=2 * layout.MOST_VALUE)
    lengths: tuple[Annotated[int, Field(ge=0, le=MOST_ROWS)], ...] = ()

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        gate = self.rows.gate
        if not gate or max(one.column for one in self.inputs) >= gate.row_size(self.rows.width):
            raise ValueError("the network's inputs do not fit its rows")
        if (gate.has_path or self.lengths) and self.rows.hop_frames > bank_layout.BATCH:
            raise ValueError("the network's rows are too long")
        *widths, last = len(self.inputs), *(len(one.biases) for one in self.convolutions)
        are_whole = all(map(Layer.takes, self.convolutions, widths))
        if not are_whole or any(width % layout.GROUP for width in [*widths[1:], last]):
            raise ValueError("the network's layers do not fit each other")
        if not self.scores.takes(2 * last) or self.scores.taps > 1 or len(self.scores.biases) < 2:
            raise ValueError("the network's scores do not fit its layers")
        if self.step_rows < 2 or self.window_rows > MOST_ROWS:
            raise ValueError("the network's step is too short, or its window too long")
        return self

    @property
    def bands(self) -> int:
        """How many bands it has on, counting the gate's."""
        return self.rows.width - 1

    @property
    def sleeps(self) -> bool:
        """Whether it rests while all is quiet. For motion it does not, lest it miss slow turns."""
        return bool(self.lengths and self.rows.gate and not self.rows.gate.has_path)

    @property
    def step_rows(self) -> int:
        """It gives a verdict once in this many rows."""
        return math.prod(one.stride for one in self.convolutions)

    @property
    def window_rows(self) -> int:
        """A verdict depends on this many rows."""
        rows = self.pooled
        for one in reversed(self.convolutions):
            rows = (rows - 1) * one.stride + one.taps
        return rows

    @property
    def weight_count(self) -> int:
        """How many weights it has, each of which takes a byte on a board."""
        return sum(len(row) for one in (*self.convolutions, self.scores) for row in one.weights)

    @property
    def products_a_step(self) -> int:
        """How many multiplications a verdict takes."""
        total = 0
        for one in (*self.convolutions, self.scores):
            total = total * one.stride + sum(map(len, one.weights))
        return total
