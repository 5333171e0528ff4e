"""Giving a model another list of features."""

from collections.abc import Sequence

from .definition import Leaf, Model, NeighboursSpec, Tree
from .frontend import Feature, Frontend
from .record import Record


def with_features(model: Model, features: Sequence[Sequence[Feature]]) -> Model:
    """The same model on these features for each stream, which must hold all that it reads."""
    streams = tuple(
        stream.model_copy(update={"features": tuple(own)})
        for stream, own in zip(model.frontend.streams, features, strict=True)
    )
    frontend = model.frontend.model_copy(update={"streams": streams})
    places = {key: number for number, key in enumerate(_keys(frontend))}
    keys = _keys(model.frontend)

    def moved(part: Record | None, field: str) -> Record | None:
        """A copy of a part of the model, with the new numbers in its list of features."""
        if part is None:
            return None
        numbers = tuple(places[keys[number]] for number in getattr(part, field))
        return part.model_copy(update={field: numbers})

    def tree(node: Tree) -> Tree:
        if isinstance(node, Leaf):
            return node
        feature = node.feature if node.discriminant else places[keys[node.feature]]
        low, high = tree(node.low), tree(node.high)
        return node.model_copy(update={"feature": feature, "low": low, "high": high})

    def knn(old: NeighboursSpec) -> NeighboursSpec:
        return old.model_copy(update={"whitening": moved(old.whitening, "inputs")})

    changes = {
        "frontend": frontend,
        "neighbours": knn(model.neighbours),
        "ranges": moved(model.ranges, "levels"),
        "reference": model.reference and knn(model.reference),
        "forest": tuple(map(tree, model.forest)),
        "trees": tuple(
            one.model_copy(update={"tree": tree(one.tree), "ranges": moved(one.ranges, "levels")})
            for one in model.trees
        ),
        "weights": {name: moved(one, "inputs") for name, one in model.weights.items()},
        "background": moved(model.background, "bands"),
    }
    return Model.model_validate(dict(model) | changes)


def _keys(frontend: Frontend) -> list[tuple[int, Feature | int]]:
    """Identify each feature without its number: by its stream, and its Feature or histogram bin."""
    keys: list[tuple[int, Feature | int]] = []
    for number, stream in enumerate(frontend.streams):
        keys += [(number, feature) for feature in stream.features]
        keys += [(number, at) for at in range(stream.bins * len(stream.channels))]
    return keys
