"""Dropping the features and bands that no part of a model reads."""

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


def without_unused_bands(model: Model, kept: int) -> Model:
    """The same model, with only its first `kept` band-pass bands and those that it reads."""
    streams, costs = [], []
    for stream, prices in zip(model.frontend.streams, model.costs, strict=True):
        first = 1 + len(stream.keeps)
        used = {band for feature in stream.features for _, band in feature.bands()}
        bands = [band for band in range(stream.width) if band < first + kept or band in used]
        places: dict[int | None, int] = {band: place for place, band in enumerate(bands)}
        features = tuple(
            f.model_copy(update={"band": places[f.band], "other_band": places.get(f.other_band)})
            for f in stream.features
        )
        resonators = tuple(stream.resonators[band - first] for band in bands[first:])
        streams.append(stream.model_copy(update={"features": features, "resonators": resonators}))
        costs.append(tuple(prices[band] for band in bands))
    frontend = model.frontend.model_copy(update={"streams": tuple(streams)})
    return model.model_copy(update={"frontend": frontend, "costs": tuple(costs)})
