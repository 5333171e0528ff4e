"""The second paper's figure 2: what a tree of a given accuracy costs, by context and features."""

from itertools import product
from statistics import median
from typing import get_args

import numpy as np
from matplotlib.figure import Figure

from pacini.model import TreeFeatures
from pacini.training.windows import Windows

from . import noizeus, script
from .noizeus import CONTEXTS
from .voice import FULL_COST, Voice, in_context

ACCURACY = 0.82
FEATURE_SETS: tuple[TreeFeatures, ...] = get_args(TreeFeatures)
_LEAVES = (2, 3, 4, 5, 6, 8, 12, 16, 32)
_FRAMES = 1000  # that each tree learns from

Costs = dict[tuple[str, TreeFeatures], list[float]]


def cost_of_smallest(
    voice: Voice, windows: Windows, features: TreeFeatures, seed: int
) -> float | None:
    """Of the smallest tree on a random draw of frames that has the accuracy on the others."""
    drawn = np.random.default_rng(seed).permutation(len(windows)) < _FRAMES
    for leaves in _LEAVES:
        tree = voice.paper_tree(windows.where(drawn), features, leaves, cost_aware=False)
        if voice.accuracy(tree, features, windows.where(~drawn)) >= ACCURACY:
            return voice.cost_of(tree.bands_)
    return None


def plot(found: Costs, repeats: int) -> Figure:
    figure = Figure((10, 5.4), layout="constrained")
    panels = figure.subplots(len(FEATURE_SETS), len(CONTEXTS), sharex=True, sharey=True)
    for axes, (features, context) in zip(panels.flat, product(FEATURE_SETS, CONTEXTS), strict=True):
        colour = f"C{FEATURE_SETS.index(features)}"
        axes.hist(found[context, features], bins=20, range=(0, 1.1 * FULL_COST), color=colour)
        axes.set(xlabel=context, ylabel=features)
        axes.label_outer()
    figure.suptitle(f"Trees that reach {100 * ACCURACY:.0f} %, of {repeats} in each panel")
    figure.supxlabel("Tree cost")
    return figure


def main() -> None:
    run = script.start(__doc__, noizeus.FOLDER, repeats=30)
    voice = Voice(run.data)
    found: Costs = {}
    for context, features in product(CONTEXTS, FEATURE_SETS):
        windows = in_context(voice.learned, context)
        costs = (cost_of_smallest(voice, windows, features, seed) for seed in range(run.repeats))
        found[context, features] = [cost for cost in costs if cost is not None]

    def cell(costs: list[float]) -> str:
        return f"{median(costs):.0f} ({len(costs)})" if costs else "(0)"

    rows = ((name, *(cell(found[c, name]) for c in CONTEXTS)) for name in FEATURE_SETS)
    script.print_table(("Median cost (trees)", *CONTEXTS), rows)
    run.save(plot(found, run.repeats), "trees-costs")


if __name__ == "__main__":
    main()
