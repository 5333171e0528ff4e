"""Training a network of floats by gradient descent."""

import math
from collections.abc import Callable

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import getval

from .. import tuning
from .examples import EventExamples, StateExamples
from .inputs import Inputs
from .layers import FloatLayer, Parameters, first_parameters, normalised, pooled_in, scores

Examples = StateExamples | EventExamples
_BATCH = 96
_LARGE_BATCH = 1024
# Once in this many steps, the network is tried on _TRIED examples that must not fire. Those that
# come nearest to firing are kept, and each batch then has _FALSE_A_BATCH of them.
_SEARCH_STEPS, _TRIED, _KEPT, _FALSE_A_BATCH = 100, 2048, 200, 8


class Fitter:
    """Trains one network, in one or more spells. On one computer, a `seed` always ends the same."""

    def __init__(self, examples: Examples, classes: int, reads_means: bool, seed: int) -> None:
        self.random, self._classes = np.random.default_rng(seed), classes
        self.inputs = Inputs.suiting(
            examples.batch(self.random, _LARGE_BATCH)[0], examples.tape, reads_means
        )
        is_of_words = examples.tape.is_sound and isinstance(examples, EventExamples)
        widths = tuning.WIDTHS_FOR_WORDS if is_of_words else tuning.WIDTHS
        widths = tuning.WIDTHS_FOR_TWO if classes == 2 else widths
        self._parameters = first_parameters(self.random, len(self.inputs.specs), widths, classes)

    def train(
        self, examples: Examples, steps: int, advance: Callable[[float], None]
    ) -> list[FloatLayer]:
        """Go on training, at a learning rate that rises and then falls to zero."""
        adam, false_events = _Adam(self._parameters), None
        for step in range(steps):
            rows, classes = examples.batch(self.random, _BATCH)
            if isinstance(examples, EventExamples) and step >= steps // 4:
                if false_events is None or step % _SEARCH_STEPS == 0:
                    false_events = self._false_events(examples, false_events)
                # A batch ends with examples that must not fire, so their classes stay right.
                rows[-_FALSE_A_BATCH:] = self.random.choice(false_events, _FALSE_A_BATCH)
            inputs = self.inputs.of(rows)
            if examples.tape.is_sound:
                inputs += tuning.INPUT_NOISE * self.random.standard_normal(inputs.shape, np.float32)
            slopes = grad(_loss)(self._parameters, inputs, self._targets(classes))
            done = step / steps
            share = min(done / 0.1 + 0.04, 0.5 + math.cos(math.pi * done) / 2)
            adam.step(slopes, share * tuning.LEARNING_RATE)
            advance(1)
        return self._layers(examples, 2 * _LARGE_BATCH)

    def _layers(self, examples: Examples, count: int) -> list[FloatLayer]:
        rows, _ = examples.batch(self.random, count)
        return normalised(self._parameters, self.inputs.of(rows))[1]

    def _targets(self, classes: np.ndarray) -> np.ndarray:
        smoothing = tuning.LABEL_SMOOTHING
        one_hot = np.eye(self._classes, dtype=np.float32)[:, classes]
        return (1 - smoothing) * one_hot + smoothing / self._classes

    def _false_events(self, examples: EventExamples, known: np.ndarray | None) -> np.ndarray:
        """The rows of the examples that come nearest to firing, of new ones and the `known`."""
        layers = self._layers(examples, 2 * _BATCH)
        tried = [examples.others(self.random, 4 * _BATCH) for _ in range(_TRIED // (4 * _BATCH))]
        tried += [] if known is None else [known]
        pooled = pooled_in(examples.rows)
        found = np.hstack([scores(layers, self.inputs.of(rows), pooled)[:, 0] for rows in tried])
        margins = np.delete(found, examples.other, axis=0).max(axis=0) - found[examples.other]
        return np.concatenate(tried)[np.argsort(margins)[-_KEPT:]]


def _loss(parameters: Parameters, inputs: np.ndarray, targets: np.ndarray) -> float:
    """The cross-entropy of a batch."""
    found = normalised(parameters, inputs)[0]
    found = found - getval(found).max(axis=0)
    total = anp.sum(anp.log(anp.sum(anp.exp(found), 0))) - anp.sum(found * targets)
    return total / targets.shape[1]  # type: ignore[no-any-return]


class _Adam:
    """Adam with decoupled weight decay. That of `autograd` has neither a decay nor a schedule."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters, self._steps = parameters, 0
        self._means, self._squares = ([np.zeros_like(p) for p in parameters] for _ in range(2))

    def step(self, slopes: Parameters, rate: float) -> None:
        self._steps += 1
        size = rate * math.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        for parameter, slope, mean, square in zip(
            self._parameters, slopes, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            if parameter.shape[1] > 1:
                parameter *= 1 - rate * tuning.WEIGHT_DECAY
            parameter -= size * mean / (np.sqrt(square) + 1e-8)
