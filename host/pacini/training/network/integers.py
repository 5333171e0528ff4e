"""Converting a network of floats to the integers that a board runs."""

import math

import numpy as np

from pacini_fw.kernels.network_layout import MOST_BIAS, MOST_VALUE
from pacini_fw.kernels.wide_sums import OCTAVE

from ...model.network import MOST_WEIGHT, Layer
from .inputs import Inputs
from .layers import SHAPES, FloatLayer, Shape, outputs

SCORE_UNIT = OCTAVE / math.log(2)  # A float's score of one, a factor of e in odds, is this many.
_HEADROOM = 2  # An output may grow to this many times its highest in the examples.
_SILENT = 1e-3  # An output that stays below this says nothing of the scale that the others need.


def integer_layers(layers: list[FloatLayer], inputs: Inputs, rows: np.ndarray) -> list[Layer]:
    """The convolutions, and then the scores. `rows` are of examples, to find how large values get.

    A rectifier passes any scale on. So each output takes the scale at which its weights fill their
    bits, and the next layer's weights undo it.
    """
    values = inputs.of(rows)
    # A board's input to a layer is `units` times the float, plus `zeros`.
    units, zeros = np.full(len(values), inputs.unit), inputs.centres.ravel()
    found = []
    for layer, shape, made in zip(layers, SHAPES, outputs(layers, values), strict=False):
        units, zeros, means = (np.tile(v, shape.taps) for v in (units, zeros, values.mean((1, 2))))
        scales = MOST_WEIGHT / np.maximum(abs(layer.weights / units).max(axis=1), 1e-9)
        # An output that is nearly constant has tiny weights, which must not force a long shift.
        highest = np.maximum(made.max(axis=(1, 2)), _SILENT)
        usual = np.median((scales * highest)[highest >= min(2 * _SILENT, highest.max())])
        scales = np.minimum(scales, 2 * usual / highest)
        shift = max(math.ceil(math.log2(_HEADROOM * (scales * highest).max() / MOST_VALUE)), 0)
        found.append(_rounded(layer, shape, shift, scales, units, zeros, means))
        values, units, zeros = made, scales / 2**shift, np.zeros(len(made))
    last, units = layers[-1], np.tile(units, 2)
    shift = max(
        math.floor(math.log2(MOST_WEIGHT / abs(last.weights / units).max() / SCORE_UNIT)), 0
    )
    means = np.concatenate([values.max(axis=1).mean(axis=1), values.mean(axis=(1, 2))])
    scales = np.full(len(last.weights), SCORE_UNIT * 2**shift)
    return [
        *found,
        _rounded(last, Shape(1, 1), shift, scales, units, 0 * units, means),
    ]


def _rounded(
    layer: FloatLayer,
    shape: Shape,
    shift: int,
    scales: np.ndarray,
    units: np.ndarray,
    zeros: np.ndarray,
    means: np.ndarray,
) -> Layer:
    """A layer whose sums are `scales` times the floats', exactly so for inputs at their `means`."""
    weights = np.rint(layer.weights / units * scales[:, None]).clip(-MOST_WEIGHT, MOST_WEIGHT)
    wanted = scales * (layer.weights @ means + layer.biases.ravel())
    biases = wanted - weights @ (units * means + zeros) + 2**shift // 2
    return Layer(
        taps=shape.taps,
        stride=shape.stride,
        shift=shift,
        biases=np.rint(biases).clip(-MOST_BIAS, MOST_BIAS).astype(int).tolist(),
        weights=weights.astype(int).tolist(),
    )
