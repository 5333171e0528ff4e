"""The cost-aware trees as questions in plain words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from pacini_fw.kernels import wide_sums

from ..model import FULL_VOTE, Leaf, Model, Tree, features_of, walk
from ..model.bands import band_name
from ..model.frontend import Feature, StreamSpec

_DB_A_STEP = 10 * math.log10(2) / wide_sums.OCTAVE
_AGAINST = {
    "shifted": "against the whole signal",
    "above_floor": "against its background",
    "smoothed": "against its background, smoothed",
    "slow_average": "against its background, smoothed slowly",
}


@dataclass(frozen=True)
class Verdict:
    """A leaf: the number of its class, and how sure it is."""

    label: int
    share: float  # The class has this share of the leaf's votes.


@dataclass(frozen=True)
class Question:
    """A split: is the subject above this level?"""

    subject: str
    threshold_db: float
    above: "Question | Verdict"
    below: "Question | Verdict"


@dataclass(frozen=True)
class Drawing:
    """One context's tree, with the names of its bands and its size."""

    context: str
    bands: list[str]
    questions: int
    depth: int
    root: Question | Verdict


def trees(model: Model) -> Iterator[Drawing]:
    """A drawing for each of the model's contexts."""
    streams = model.frontend.streams
    features: list[tuple[StreamSpec, Feature | None]] = []
    for stream in streams:
        histograms = [None] * stream.bins * len(stream.channels)
        features += [(stream, feature) for feature in (*stream.features, *histograms)]

    def worded(node: Tree) -> Question | Verdict:
        if isinstance(node, Leaf):
            label = max(node.votes, key=node.votes.__getitem__)
            return Verdict(label, node.votes[label] / FULL_VOTE)
        stream, feature = features[node.feature]
        assert feature, "a cost-aware tree reads no histogram"
        # Powers are in counts, and people think in the recordings' unit.
        scale_bits = stream.channels[feature.channel].scale_bits if feature.kind == "power" else 0
        threshold_db = (node.threshold - 2 * scale_bits * wide_sums.OCTAVE) * _DB_A_STEP
        subject = _subject(stream, feature)
        return Question(subject, threshold_db, worded(node.high), worded(node.low))

    for one in model.trees:
        bands = {(u.stream, u.band) for u in model.frontend.lanes_for(features_of(one.tree))}
        names = [band_name(streams[number], band) for number, band in sorted(bands)]
        depths = [depth for node, depth in walk(one.tree) if isinstance(node, Leaf)]
        yield Drawing(one.context, names, len(depths) - 1, max(depths), worded(one.tree))


def _subject(stream: StreamSpec, feature: Feature) -> str:
    subject = f"{stream.channels[feature.channel].name} at {band_name(stream, feature.band)}"
    if feature.kind == "ratio":
        return f"{subject} against {band_name(stream, feature.other[1])}"
    return f"{subject} {_AGAINST.get(feature.kind, '')}".strip()
