"""The steps by which training moves a network's parameters against their slopes."""

import math

import numpy as np

from .. import tuning
from .layers import SHAPES, Parameters


class _Adam:
    """Adam's direction for one array. The Adam of `autograd` has neither a decay nor a schedule."""

    def __init__(self, like: np.ndarray) -> None:
        self._mean, self._square, self._steps = np.zeros_like(like), np.zeros_like(like), 0

    def direction(self, slope: np.ndarray) -> np.ndarray:
        self._steps += 1
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.01 * (slope * slope - self._square)
        size = math.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        return np.asarray(size * self._mean / (np.sqrt(self._square) + 1e-8))


class _Muon:
    """K. Jordan's Muon direction for a convolution: its weights' orthogonalised momentum.

    Neighbouring bands and rows are much alike, so a few patterns dominate every slope. Giving all
    patterns an equal step lets so small a network learn the faint ones too.
    """

    def __init__(self, like: np.ndarray) -> None:
        self._momentum = np.zeros_like(like)

    def direction(self, slope: np.ndarray) -> np.ndarray:
        self._momentum = 0.95 * self._momentum + slope
        ahead = slope + 0.95 * self._momentum
        powers, patterns = np.linalg.eigh(ahead @ ahead.T)
        # Patterns that are hardly there are only rounding errors, and must not be raised.
        gains = (abs(powers) + 1e-5 * powers[-1] + 1e-20) ** -0.5
        size = tuning.CONVOLUTION_STEP * math.sqrt(max(slope.shape))
        return np.asarray(size * (patterns * gains) @ patterns.T @ ahead)


class Descent:
    """Changes the `parameters` in place, and lets the weights among them decay."""

    def __init__(self, parameters: Parameters) -> None:
        convolutions = range(0, 2 * len(SHAPES), 2)
        self._parameters = parameters
        self._rules: list[_Muon | _Adam] = [
            _Muon(one) if number in convolutions else _Adam(one)
            for number, one in enumerate(parameters)
        ]

    def step(self, slopes: Parameters, rate: float) -> None:
        """Take one step, at that learning rate."""
        for parameter, slope, rule in zip(self._parameters, slopes, self._rules, strict=True):
            if parameter.shape[1] > 1:
                parameter *= 1 - rate * tuning.WEIGHT_DECAY
            parameter -= rate * rule.direction(slope)
