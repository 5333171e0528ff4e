"""The second paper's figures 3 and 4: the bands, accuracy, size and cost of each kind of tree."""

from collections.abc import Iterator
from statistics import mean
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from pacini.model import TreeFeatures
from pacini.training.c45 import CostAwareTree
from pacini.training.tree_search import TreeFitter

from . import noizeus, script, webrtc
from .noizeus import CONTEXTS
from .voice import BAND_COSTS, CENTRES_HZ, OPTIONS, TESTED_SNRS_DB, Voice, in_context

_PAPER_FEATURES: TreeFeatures = "difference"
# The paper gives no stopping rule, so each kind may grow to the mean size that it prints.
_INDEPENDENT_LEAVES, _DEPENDENT_LEAVES, _COST_AWARE_LEAVES = 63, 7, 5


class Detector(NamedTuple):
    tree: CostAwareTree
    features: TreeFeatures
    contexts: tuple[str, ...]  # that it serves

    @property
    def where(self) -> str:
        return "all" if self.contexts == CONTEXTS else self.contexts[0]


def paper_detectors(voice: Voice, leaves: int, cost_aware: bool) -> Iterator[Detector]:
    for context in CONTEXTS:
        windows = in_context(voice.learned, context)
        tree = voice.paper_tree(windows, _PAPER_FEATURES, leaves, cost_aware)
        yield Detector(tree, _PAPER_FEATURES, (context,))


def default_detectors(voice: Voice) -> Iterator[Detector]:
    """As `pacini train --contexts --costs` chooses and fits them."""
    fitter = TreeFitter(voice.catalogue, voice.costs, OPTIONS)
    for context in CONTEXTS:
        choice = fitter.choose(in_context(voice.folded, context)).choice
        tree = fitter.estimator(in_context(voice.learned, context), choice)
        yield Detector(tree, choice.feature_set, (context,))


def detectors(voice: Voice) -> dict[str, list[Detector]]:
    shared = voice.paper_tree(voice.learned, _PAPER_FEATURES, _INDEPENDENT_LEAVES, cost_aware=False)
    return {
        "Context-independent": [Detector(shared, _PAPER_FEATURES, CONTEXTS)],
        "Context-dependent": list(paper_detectors(voice, _DEPENDENT_LEAVES, cost_aware=False)),
        "Cost- and context-dependent": list(
            paper_detectors(voice, _COST_AWARE_LEAVES, cost_aware=True)
        ),
        "Pacini's default": list(default_detectors(voice)),
    }


def figures(voice: Voice, detector: Detector) -> list[float]:
    tree, features, contexts = detector
    accuracies = (
        100 * mean(voice.accuracy(tree, features, in_context(tested, c)) for c in contexts)
        for tested in voice.tested.values()
    )
    leaves = sum(not node.children for node in tree.root_.walk())
    return [*accuracies, leaves, len(tree.bands_), voice.cost_of(tree.bands_)]


def rows(voice: Voice, kinds: dict[str, list[Detector]]) -> Iterator[script.Row]:
    for kind, group in kinds.items():
        table = [figures(voice, detector) for detector in group]
        for detector, row in zip(group, table, strict=True):
            yield kind, detector.where, detector.features, *(f"{round(n, 1):g}" for n in row)
        if len(group) > 1:
            yield kind, "mean", "", *(f"{n:.1f}" for n in np.mean(table, axis=0))
    for mode in webrtc.MODES:
        shares = ([webrtc.accuracy(c, mode) for c in clips] for clips in voice.test_clips.values())
        yield f"WebRTC, mode {mode}", "mean", "", *map(script.percent, shares), "", "", ""


def plot_bands(voice: Voice, kinds: dict[str, list[Detector]]) -> Figure:
    figure = Figure((9, 5.6), layout="constrained")
    prices, chosen = figure.subplots(2, sharex=True, height_ratios=(1, 3))
    prices.bar(range(len(BAND_COSTS)), BAND_COSTS, color="grey")
    prices.set(ylabel="Assumed cost", title="The bands that each tree turns on")
    names: list[str] = []
    for number, (kind, group) in enumerate(kinds.items()):
        for detector in group:
            on = [n for n, band in enumerate(voice.band_passes) if band in detector.tree.bands_]
            chosen.scatter(on, [len(names)] * len(on), s=110, marker="s", color=f"C{number}")
            names.append(f"{kind}: {detector.where}")
    chosen.set_yticks(range(len(names)), names)
    chosen.set_xticks(range(len(CENTRES_HZ)), [f"{hz:.0f}" for hz in CENTRES_HZ], size=8)
    chosen.set(xlabel="Centre of the band, Hz", axisbelow=True)
    chosen.invert_yaxis()
    chosen.grid(alpha=0.3)
    return figure


def main() -> None:
    run = script.start(__doc__, noizeus.FOLDER)
    voice = Voice(run.data)
    kinds = detectors(voice)
    centres, prices = (f"{hz:.0f}" for hz in CENTRES_HZ), (f"{n:.1f}" for n in BAND_COSTS)
    script.print_table(("Hz", *centres), [("Cost", *prices)])
    snrs = (f"{snr} dB" for snr in TESTED_SNRS_DB)
    headings = ("Detector", "Context", "Features", *snrs, "Leaves", "Bands", "Cost")
    script.print_table(headings, rows(voice, kinds))
    run.save(plot_bands(voice, kinds), "trees-bands")


if __name__ == "__main__":
    main()
