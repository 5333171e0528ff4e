"""Upgrading a model of format 1, which lacks the range of power that each band had in training."""

import numpy as np

from pacini_fw.kernels import feature_layout, nearest, wide_sums

from .definition import Model, NeighboursSpec, RangesSpec, features_of
from .frontend import Feature, Lane, first_of_each_channel
from .renumbering import with_features

# An example is a mean, and single windows can be louder, so a range reaches 6 dB above the loudest
# example. That margin is 12 dB if the classifier should tolerate a change of gain.
_HEADROOM = 2 * wide_sums.OCTAVE
_WIDE_HEADROOM = 4 * wide_sums.OCTAVE


def with_estimated_ranges(model: Model) -> Model:
    """The model with ranges from its examples. They are wide, and catch a dead or wild sensor."""
    if not model.labels:
        return model
    frontend = model.frontend
    shared = first_of_each_channel(frontend.lanes_for(model.shared_features()))
    of_trees = [sorted(frontend.lanes_for(features_of(one.tree))) for one in model.trees]
    features = [list(stream.features) for stream in frontend.streams]
    for lane in sorted({*shared}.union(*of_trees)):
        power = Feature(kind="power", channel=lane.channel, band=lane.band)
        if power not in features[lane.stream]:
            features[lane.stream].append(power)
    grown = with_features(model, features)
    limits, powers = _limits(grown), grown.frontend.powers()

    def ranges(lanes: list[Lane], free: bool) -> RangesSpec | None:
        if not lanes:
            return None
        lows, highs = zip(*(limits[lane.stream, lane.channel] for lane in lanes), strict=True)
        ceilings = np.add(highs, _WIDE_HEADROOM if free else _HEADROOM)
        return RangesSpec.between([powers[lane] for lane in lanes], [lows], [ceilings])

    trees = tuple(
        one.model_copy(update={"ranges": ranges(lanes, one.bears_gain(grown.frontend))})
        for one, lanes in zip(grown.trees, of_trees, strict=True)
    )
    changes = {"ranges": ranges(shared, True), "trees": trees, "known_as": model.fingerprint()}
    return Model.model_validate(dict(grown) | changes)


def _limits(model: Model) -> dict[tuple[int, int], tuple[float, float]]:
    """For each (stream, channel), the least and the most power that its bands had in training."""
    features = model.frontend.listed_features()
    powers: dict[tuple[int, int], list[np.ndarray]] = {}
    knn = model.taught_space
    for number, column in zip(knn.whitening.inputs, _unwhitened(knn).T, strict=True):
        stream, feature = features[number]
        # The default features are band 1's power and each band's ratio to the one before. As they
        # are logarithms, their sum is the power of the last and widest band.
        if feature.kind in ("power", "ratio"):
            powers.setdefault((stream, feature.channel), []).append(column)
    limits = {}
    for channel, steps in powers.items():
        # A band-pass band may hold very little of the power, so its limit lies nearer to silence.
        least = (steps[0].min() + 2 * feature_layout.SILENCE) / 3 - wide_sums.OCTAVE
        limits[channel] = least, np.sum(steps, axis=0).max()
    return limits


def _unwhitened(knn: NeighboursSpec) -> np.ndarray:
    """The examples as features. If the whitening cannot be undone, two rows that bound them all."""
    whitening = knn.whitening
    if whitening.dimensions < len(whitening.inputs):
        # Training scaled every window to lie within a quarter of the kernel's largest input.
        centred = np.array([[-1], [1]]) * (nearest.MOST_INPUT // 4)
    else:
        inverse = np.linalg.pinv(np.array(whitening.matrix) / 2**whitening.shift, rcond=1e-4)
        centred = np.array(knn.examples) @ inverse.T
    return np.asarray(centred * np.exp2(whitening.shifts) + whitening.centres)
