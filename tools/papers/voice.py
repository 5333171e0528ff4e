"""The second paper's setting: its bands, their assumed costs, and the frames to learn and test."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacini.deploy.costs import band_costs
from pacini.hosted import runner
from pacini.model import TreeFeatures
from pacini.model.frontend import Lane
from pacini.recordings.clips import Clip, clips_of
from pacini.scores import balanced_accuracy
from pacini.training import bandpass, folds
from pacini.training.c45 import CostAwareTree
from pacini.training.copies import find_copies
from pacini.training.featuresets import build_catalogue
from pacini.training.inputs import choose_inputs
from pacini.training.options import TrainOptions
from pacini.training.windows import Windows

from . import noizeus
from .noizeus import CONTEXTS, FRAME_S, LABELS

LEARNED_SNRS_DB = (0, 5, 10, 15, 20)
TESTED_SNRS_DB = (-10, 0, 10)
CENTRES_HZ = bandpass.centres_hz(noizeus.RATE_HZ)
FULL_COST = 382
# The paper prints only the sum. An analogue filter's power grows with its frequency.
BAND_COSTS = tuple(FULL_COST * hz / sum(CENTRES_HZ) for hz in CENTRES_HZ)
OPTIONS = TrainOptions(window_s=FRAME_S, hop_s=FRAME_S, costs=BAND_COSTS)


class Voice:
    def __init__(self, folder: Path) -> None:
        takes = [
            noizeus.take(folder, context, noizeus.LEARNED, snr)
            for context in CONTEXTS
            for snr in LEARNED_SNRS_DB
        ]
        inputs, hops = choose_inputs(takes, OPTIONS)
        self.catalogue = build_catalogue(inputs, hops, OPTIONS)
        frontend = self.catalogue.frontend
        by_band = band_costs(frontend, BAND_COSTS)
        self.costs = {lane: by_band[lane.stream][lane.band] for lane in frontend.lanes()}
        self._needs = [sorted(lanes) for lanes in frontend.lanes_by_feature()]
        self.band_passes = [self._needs[n][0] for n in self.catalogue.groups["energy"]]

        def measure(clips: list[Clip]) -> folds.Measured:
            extract = partial(runner.extract, frontend)
            return folds.measure(extract, hops, clips, find_copies(clips), LABELS, CONTEXTS)

        measured = measure(clips_of(takes, inputs, hops))
        self.learned, self.folded = measured.labelled, measured.folded
        self.test_clips: dict[int, list[Clip]] = {}  # by SNR, then by context
        self.tested: dict[int, Windows] = {}
        for snr in TESTED_SNRS_DB:
            takes = [noizeus.take(folder, context, noizeus.UNSEEN, snr) for context in CONTEXTS]
            clips = self.test_clips[snr] = clips_of(takes, inputs, hops)
            self.tested[snr] = measure(clips).labelled

    def paper_tree(
        self, windows: Windows, features: TreeFeatures, most_leaves: int, cost_aware: bool
    ) -> CostAwareTree:
        """Algorithm 1, which is plain C4.5 where all bands cost the same."""
        tree = CostAwareTree(
            needs=[self._needs[n] for n in self.catalogue.groups[features]],
            costs=self.costs if cost_aware else None,
            counting="each",
            max_leaves=most_leaves,
            balanced=True,
        )
        return tree.fit(self._columns(windows, features), windows.classes)

    def accuracy(self, tree: CostAwareTree, features: TreeFeatures, windows: Windows) -> float:
        return balanced_accuracy(windows.classes, tree.predict(self._columns(windows, features)))

    def cost_of(self, bands: frozenset[Lane]) -> float:
        return sum(self.costs[band] for band in bands)

    def _columns(self, windows: Windows, features: TreeFeatures) -> NDArray[np.int32]:
        return windows.values[:, self.catalogue.groups[features]]


def in_context(windows: Windows, context: str) -> Windows:
    wanted: NDArray[Any] = windows.contexts == CONTEXTS.index(context)
    return windows.where(wanted)
