"""Dropping the features that no part of a model reads."""

from ..model import Model
from ..model.renumbering import with_features


def pruned(model: Model) -> Model:
    """The same model, with only the features that it reads, numbered anew."""
    used, kept, first = model.read_features(), [], 0
    for stream in model.frontend.streams:
        pooled = stream.pooled * len(stream.channels)
        kept.append([f for n, f in enumerate(stream.features) if n < pooled or first + n in used])
        first += len(stream.feature_names())
    return with_features(model, kept)
