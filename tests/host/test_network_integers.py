"""A network of floats keeps its scores when it is rounded for a board."""

import numpy as np
import pytest

from pacini.model.network import NetworkInput
from pacini.training.network.inputs import Inputs
from pacini.training.network.integers import SCORE_UNIT, integer_layers
from pacini.training.network.layers import FloatLayer, first_parameters, normalised, scores
from pacini_fw.kernels.network_layout import MOST_VALUE

BANDS, ROWS = 8, 32


@pytest.mark.parametrize("silent", [0, 16])
def test_rounding_keeps_the_scores_even_if_most_outputs_are_silent(silent):
    random = np.random.default_rng(0)
    rows = random.normal(4000, 500, (200, ROWS, BANDS)).round().astype(np.float32)
    specs = tuple(NetworkInput(1 + band, False, 0, 4) for band in range(BANDS))
    inputs = Inputs(specs, np.full((BANDS, 1, 1), 4000, np.float32))
    parameters = first_parameters(random, BANDS, (24, 24, 24, 24), 3)
    first, *others = normalised(parameters, inputs.of(rows))[1]
    is_silent = (np.arange(24) < silent)[:, None]
    layers = [FloatLayer(first.weights, np.where(is_silent, -100, first.biases)), *others]

    values = rows.astype(int)
    *convolutions, last = integer_layers(layers, inputs, rows)
    for one in convolutions:
        starts = range(0, values.shape[1] - one.taps + 1, one.stride)
        spans = np.stack([values[:, at : at + one.taps].reshape(200, -1) for at in starts], 1)
        values = np.clip(spans @ np.transpose(one.weights) + one.biases >> one.shift, 0, MOST_VALUE)
    found = np.tile(values[:, 0], 2) @ np.transpose(last.weights) + last.biases >> last.shift

    wanted = SCORE_UNIT * scores(layers, inputs.of(rows), 1)[:, 0].T
    assert (found - wanted).std() < 0.1 * wanted.std(axis=0).mean()
