"""C4.5's search for a threshold on a continuous feature."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..jit import compiled


@compiled
def _bits(weight: float) -> float:
    return weight * math.log2(weight) if weight > 1e-9 else 0.0


@compiled
def best_cuts(
    values: NDArray[Any],
    order: NDArray[Any],
    classes: NDArray[Any],
    class_weights: NDArray[Any],
    least: int,
) -> NDArray[Any]:
    """For each row of `values`, sorted by `order`: the best gain, its ratio and its threshold.

    The gain is less the bits needed to name the threshold (Quinlan, 1996). That is the stopping
    rule: where none is left, the node stays a leaf.
    """
    cuts, count = np.zeros((len(values), 3)), len(classes)
    whole = np.bincount(classes, minlength=len(class_weights)) * class_weights
    total, whole_bits = whole.sum(), 0.0
    for weight in whole:
        whole_bits += _bits(weight)
    for feature in range(len(values)):
        low, low_total, class_bits = np.zeros(len(whole)), 0.0, whole_bits
        best, best_sides, candidates = 0.0, 0.0, 0
        for at in range(count - least):
            label = classes[order[feature, at]]
            class_bits -= _bits(low[label]) + _bits(whole[label] - low[label])
            low[label] += class_weights[label]
            low_total += class_weights[label]
            class_bits += _bits(low[label]) + _bits(whole[label] - low[label])
            here, above = (
                values[feature, order[feature, at]],
                values[feature, order[feature, at + 1]],
            )
            if at + 1 >= least and here < above:
                candidates += 1
                sides = _bits(total) - _bits(low_total) - _bits(total - low_total)
                gain = sides + class_bits - whole_bits
                if gain > best + 1e-9:
                    middle = here / 2 + above / 2
                    best, best_sides, cuts[feature, 2] = (
                        gain,
                        sides,
                        middle if middle < above else here,
                    )
        if best > 0:
            best -= math.log2(candidates)
            cuts[feature, 0], cuts[feature, 1] = best / total, best / best_sides
    return cuts
