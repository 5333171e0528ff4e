"""The cost-aware tree's accuracy against the bands that it keeps on."""

from dataclasses import dataclass

from ..jobs.states.training import StatesTraining
from ..training.tree_search import Trial
from .plot import Axis

_FEWEST_BANDS = 6  # The axis goes at least this far, so that its ticks are whole numbers.


@dataclass(frozen=True)
class TradeOff:
    """The chart's axes, and for each context its trials, with whether each was chosen."""

    x: Axis
    y: Axis
    curves: dict[str, list[tuple[Trial, bool]]]


def trade_off(done: StatesTraining) -> TradeOff:
    """The chart of the trees that a training tried."""
    curves: dict[str, list[tuple[Trial, bool]]] = {}
    for tree, trial, is_chosen in done.trade_off():
        curves.setdefault(tree.context, []).append((trial, is_chosen))
    trials = [trial for curve in curves.values() for trial, _ in curve]
    return TradeOff(
        Axis(0, max(_FEWEST_BANDS, *(trial.bands_on + 1 for trial in trials))),
        Axis(max(100 * min(trial.accuracy for trial in trials) - 10, 0), 102, upright=True),
        dict(sorted(curves.items())),
    )
