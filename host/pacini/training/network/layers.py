"""A network of floats, written so that `autograd` can differentiate it.

Its arrays are indexed by channel, row and example, which makes NumPy's inner loops long.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator


class Shape(NamedTuple):
    """A convolution makes one row of `taps` rows, once every `stride` rows."""

    taps: int
    stride: int


class FloatLayer(NamedTuple):
    """A layer's weights, with a row for each output, and its biases, as a column."""

    weights: np.ndarray
    biases: np.ndarray


SHAPES = (Shape(4, 2), Shape(3, 1), Shape(5, 2), Shape(5, 1))
STEP_ROWS = 4  # This is the product of the strides.
FIELD_ROWS = 32  # One output of the last convolution depends on this many rows.
_FIRST_BIAS = -0.3  # This leaves about two outputs in three at zero, which a board skips.
# For each convolution, training has its weights and then the bias that follows its batch
# normalisation. The weights and biases of the scores come last. There is no gain: the next layer
# can stand in for one, and a gain that reaches zero silences its output for good.
Parameters = list[Any]


def first_parameters(
    random: Generator, inputs: int, widths: Sequence[int], classes: int
) -> Parameters:
    """Random parameters to start training from, for convolutions with so many outputs."""
    found = []
    for (taps, _), outputs in zip(SHAPES, widths, strict=True):
        weights = random.normal(0, (taps * inputs) ** -0.5, (outputs, taps * inputs))
        found += [weights, np.full((outputs, 1), _FIRST_BIAS)]
        inputs = outputs
    found += [random.normal(0, 0.05, (classes, 2 * inputs)), np.zeros((classes, 1))]
    return [one.astype(np.float32) for one in found]


@primitive  # type: ignore[untyped-decorator]
def patches(values: np.ndarray, shape: Shape) -> np.ndarray:
    """A column for each output row of each example, holding the rows that it is made of."""
    spans = sliding_window_view(values, shape.taps, axis=1)[:, :: shape.stride]
    return spans.transpose(3, 0, 1, 2).reshape(shape.taps * len(values), -1)


def _back_to_rows(_: Any, values: np.ndarray, shape: Shape) -> Callable[[np.ndarray], np.ndarray]:
    # `autograd` could differentiate slices instead, but would take five times as long.
    def summed(slopes: np.ndarray) -> np.ndarray:
        total = np.zeros_like(values)
        for tap, own in enumerate(slopes.reshape(shape.taps, len(values), -1, values.shape[2])):
            total[:, tap :: shape.stride][:, : own.shape[1]] += own
        return total

    return summed


defvjp(patches, _back_to_rows)


def normalised(parameters: Parameters, values: Any) -> tuple[Any, list[FloatLayer]]:
    """A batch's scores, and the plain layers that its batch normalisation amounts to."""
    layers, count = [], values.shape[2]
    for number, shape in enumerate(SHAPES):
        weights, bias = parameters[2 * number : 2 * number + 2]
        sums = weights @ patches(values, shape)
        evenly = np.full((sums.shape[1], 1), 1 / sums.shape[1], np.float32)
        mean = sums @ evenly
        scale = (_mean_squares(sums) - mean * mean + 1e-4) ** -0.5
        bias = bias - mean * scale
        values = sums * scale + bias
        values = anp.reshape(values * (getval(values) > 0), (len(bias), -1, count))
        layers.append(FloatLayer(getval(weights) * getval(scale), getval(bias)))
    is_highest = getval(values) == getval(values).max(axis=1, keepdims=True)
    pooled = anp.concatenate(
        [anp.sum(values * is_highest, 1), anp.sum(values, 1) / values.shape[1]]
    )
    weights, bias = parameters[-2:]
    return weights @ pooled + bias, [*layers, FloatLayer(getval(weights), getval(bias))]


def _mean_squares(sums: Any) -> Any:
    return (sums * sums) @ np.full((sums.shape[1], 1), 1 / sums.shape[1], np.float32)


def outputs(layers: list[FloatLayer], values: np.ndarray) -> list[np.ndarray]:
    """The output of each convolution."""
    found = [values]
    for layer, shape in zip(layers, SHAPES, strict=False):
        sums = layer.weights @ patches(found[-1], shape) + layer.biases
        found.append(np.maximum(sums, 0).reshape(len(sums), -1, values.shape[2]))
    return found[1:]


def scores(layers: list[FloatLayer], values: np.ndarray, pooled: int) -> np.ndarray:
    """Each class's score at each step of each example, with that many outputs in the pool."""
    last = outputs(layers, values)[-1]
    pool = np.array([last[:, at : last.shape[1] - pooled + 1 + at] for at in range(pooled)])
    both = np.concatenate([pool.max(axis=0), pool.mean(axis=0)])
    return np.asarray(np.tensordot(layers[-1].weights, both, 1) + layers[-1].biases[..., None])


def pooled_in(rows: int) -> int:
    """How many outputs of the last convolution a window of that many rows has."""
    return (rows - FIELD_ROWS) // STEP_ROWS + 1
