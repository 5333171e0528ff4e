"""Training a network of floats by gradient descent."""

import math
from collections.abc import Callable

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import getval

from .. import tuning
from .descent import Descent
from .examples import EventExamples, StateExamples
from .inputs import Inputs
from .layers import FloatLayer, Parameters, first_parameters, normalised, pooled_in, scores

Examples = StateExamples | EventExamples
_BATCH = 96
_LARGE_BATCH = 1024
# Once in this many steps, the network is tried on _TRIED examples that must not fire. Those that
# come nearest to firing are kept, and each batch then has _FALSE_A_BATCH of them.
_SEARCH_STEPS, _TRIED, _KEPT, _FALSE_A_BATCH = 100, 2048, 400, 16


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
        descent, false_events = Descent(self._parameters), None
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
            slopes = grad(_loss)(self._parameters, *self._blended(inputs, self._targets(classes)))
            done = step / steps
            share = min(done / 0.1 + 0.04, 0.5 + math.cos(math.pi * done) / 2)
            descent.step(slopes, share * tuning.LEARNING_RATE)
            advance(1)
        return self._layers(examples, 2 * _LARGE_BATCH)

    def _layers(self, examples: Examples, count: int) -> list[FloatLayer]:
        rows, _ = examples.batch(self.random, count)
        return normalised(self._parameters, self.inputs.of(rows))[1]

    def _targets(self, classes: np.ndarray) -> np.ndarray:
        smoothing = tuning.LABEL_SMOOTHING
        one_hot = np.eye(self._classes, dtype=np.float32)[:, classes]
        return (1 - smoothing) * one_hot + smoothing / self._classes

    def _blended(self, *arrays: np.ndarray) -> list[np.ndarray]:
        """Blend a little of another example into each, in its inputs and its targets alike.

        This is the mixup of H. Zhang and others. Without it the network learns its few minutes of
        talk by heart, and is then very sure of some wrong words in new talk.
        """
        shares = self.random.beta(tuning.BLENDING, tuning.BLENDING, _BATCH).astype(np.float32)
        shares, others = np.minimum(shares, 1 - shares), self.random.permutation(_BATCH)
        return [one + shares * (one[..., others] - one) for one in arrays]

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
