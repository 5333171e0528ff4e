"""The report's view of the cost-aware trees: their questions, and accuracy against bands on."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pacini_fw.kernels import wide_sums

from ..jobs.states.training import StatesTraining
from ..model import FULL_VOTE, Leaf, Model, Split, Tree, features_of, walk
from ..model.bands import band_name
from ..training.tree_search import Trial
from .plot import Axis

_DB_A_STEP = 10 * math.log10(2) / wide_sums.OCTAVE
_FEWEST_BANDS = 6  # The axis of bands goes at least this far, so that its ticks are whole numbers.
_AGAINST = {
    "shifted": "against the whole signal",
    "above_floor": "against its background",
    "smoothed": "against its background, smoothed",
    "slow_average": "against its background, smoothed slowly",
}


class Drawing(NamedTuple):
    """One context's tree, with the names of its bands and its size."""

    context: str
    bands: list[str]
    questions: int
    depth: int
    root: Tree
    question_at: Callable[[Split], tuple[str, float]]
    full_vote: int = FULL_VOTE


def trees(model: Model) -> Iterator[Drawing]:
    """A drawing for each of the model's contexts."""
    streams, features = model.frontend.streams, model.frontend.listed_features()

    def question_at(split: Split) -> tuple[str, float]:
        """What the split measures, in words, and its threshold in dB."""
        number, feature = features[split.feature]
        stream = streams[number]
        channel = stream.channels[feature.channel]
        against = _AGAINST.get(feature.kind, "")
        if feature.kind == "ratio":
            against = f"against {band_name(stream, feature.other[1])}"
        subject = f"{channel.name} at {band_name(stream, feature.band)} {against}".strip()
        # The model holds a power in 16-bit counts, so convert it to the recordings' own unit.
        scale_bits = channel.scale_bits if feature.kind == "power" else 0
        return subject, (split.threshold - 2 * scale_bits * wide_sums.OCTAVE) * _DB_A_STEP

    for one in model.trees:
        bands = {(u.stream, u.band) for u in model.frontend.lanes_for(features_of(one.tree))}
        names = [band_name(streams[number], band) for number, band in sorted(bands)]
        depths = [depth for node, depth in walk(one.tree) if isinstance(node, Leaf)]
        yield Drawing(one.context, names, len(depths) - 1, max(depths), one.tree, question_at)


class TradeOff(NamedTuple):
    """The chart's axes, and each context's trial trees, of which True marks the chosen one."""

    x: Axis
    y: Axis
    curves: dict[str, list[tuple[Trial, bool]]]


def trade_off(done: StatesTraining) -> TradeOff:
    """The chart of accuracy against the number of bands on, for the trees that were tried."""
    curves: dict[str, list[tuple[Trial, bool]]] = {}
    for tree, trial, is_chosen in done.trade_off():
        curves.setdefault(tree.context, []).append((trial, is_chosen))
    trials = [trial for curve in curves.values() for trial, _ in curve]
    return TradeOff(
        Axis(0, max(_FEWEST_BANDS, *(trial.bands_on + 1 for trial in trials))),
        Axis(max(100 * min(trial.accuracy for trial in trials) - 10, 0), 102, upright=True),
        dict(sorted(curves.items())),
    )
