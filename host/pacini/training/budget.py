"""Choosing features whose cost fits --budget, for the classifiers other than the tree."""

import numpy as np
from numpy.typing import NDArray

from ..errors import PaciniError
from ..model.frontend import Frontend, Lane
from ..words import in_digits


def affordable_features(
    values: NDArray[np.int32],
    classes: np.ndarray,
    needs: dict[int, frozenset[Lane]],
    costs: dict[Lane, float],
    budget: float,
) -> list[int]:
    """The numbers of the features to use, such that their lanes cost at most `budget`.

    `needs` has each feature's lanes. Lanes are added greedily, by how much they separate the
    classes (Wilks' lambda) for their cost. Raises PaciniError if no feature fits.
    """
    numbers = list(needs)
    chosen = values[:, numbers].astype(float)
    labels, places = np.unique(classes, return_inverse=True)
    within = chosen - np.array([chosen[classes == c].mean(axis=0) for c in labels])[places]
    centred = chosen - chosen.mean(axis=0)
    ridge = np.diag(0.1 * (within**2).sum(axis=0) + len(chosen))
    total, spread = centred.T @ centred + ridge, within.T @ within + ridge

    def usable(on: frozenset[Lane]) -> list[int]:
        return [at for at, number in enumerate(numbers) if needs[number] <= on]

    def separation(on: frozenset[Lane]) -> float:
        part = np.ix_(usable(on), usable(on))
        return float(np.linalg.slogdet(total[part])[1] - np.linalg.slogdet(spread[part])[1])

    def cost(on: frozenset[Lane]) -> float:
        return sum(costs[lane] for lane in on)

    on: frozenset[Lane] = frozenset()
    while steps := [
        on | need
        for need in dict.fromkeys(needs.values())
        if not need <= on and cost(on | need) <= budget * (1 + 1e-9)
    ]:
        so_far, spent = separation(on), cost(on)
        on = max(steps, key=lambda step: (separation(step) - so_far) / (cost(step) - spent + 1e-9))
    if not on:
        raise _too_small(budget, min(map(cost, needs.values())))
    return [numbers[at] for at in usable(on)]


def affordable_stride(frontend: Frontend, costs: dict[Lane, float], budget: float) -> int:
    """The least stride N that fits the budget, with bands 0, 1 and every Nth on.

    Raises PaciniError if there is none.
    """
    bands = min(stream.pooled for stream in frontend.streams) + 1
    for stride in range(1, bands + 1):
        on = {0, 1, *range(stride, bands + 1, stride)}
        if (cost := sum(costs[lane] for lane in costs if lane.band in on)) <= budget * (1 + 1e-9):
            return stride
    raise _too_small(budget, cost)


def _too_small(budget: float, least: float) -> PaciniError:
    return PaciniError(
        f"--budget {in_digits(budget, 12)} is too small for any feature. "
        f"Give at least {in_digits(least, round_up=True)}. "
        "It counts cycles a second on a Pico, unless --costs gives another unit."
    )
