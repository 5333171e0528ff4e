"""Giving a model another list of features."""

from collections.abc import Sequence

from .definition import Leaf, Model, NeighboursSpec, RangesSpec, Tree
from .frontend import Feature, Frontend


def with_features(model: Model, features: Sequence[Sequence[Feature]]) -> Model:
    """The same model on these features for each stream, which must hold all that it reads."""
    streams = tuple(
        stream.model_copy(update={"features": tuple(own)})
        for stream, own in zip(model.frontend.streams, features, strict=True)
    )
    frontend = model.frontend.model_copy(update={"streams": streams})
    places = {key: number for number, key in enumerate(_keys(frontend))}
    keys = _keys(model.frontend)

    def moved(numbers: Sequence[int]) -> tuple[int, ...]:
        return tuple(places[keys[number]] for number in numbers)

    def tree(node: Tree) -> Tree:
        if isinstance(node, Leaf):
            return node
        feature = node.feature if node.discriminant else places[keys[node.feature]]
        return node.model_copy(
            update={"feature": feature, "low": tree(node.low), "high": tree(node.high)}
        )

    def knn(old: NeighboursSpec) -> NeighboursSpec:
        whitening = old.whitening.model_copy(update={"inputs": moved(old.whitening.inputs)})
        return old.model_copy(update={"whitening": whitening})

    def ranges(old: RangesSpec | None) -> RangesSpec | None:
        return old and old.model_copy(update={"levels": moved(old.levels)})

    background = model.background
    changes = {
        "frontend": frontend,
        "neighbours": knn(model.neighbours),
        "ranges": ranges(model.ranges),
        "reference": model.reference and knn(model.reference),
        "forest": tuple(map(tree, model.forest)),
        "trees": tuple(
            one.model_copy(update={"tree": tree(one.tree), "ranges": ranges(one.ranges)})
            for one in model.trees
        ),
        "weights": {
            name: one.model_copy(update={"inputs": moved(one.inputs)})
            for name, one in model.weights.items()
        },
        "background": background
        and background.model_copy(update={"bands": moved(background.bands)}),
    }
    return Model.model_validate(dict(model) | changes)


def _keys(frontend: Frontend) -> list[tuple[int, Feature | int]]:
    """A key for each feature that survives renumbering: its stream, and itself or its bin."""
    keys: list[tuple[int, Feature | int]] = []
    for number, stream in enumerate(frontend.streams):
        keys += [(number, feature) for feature in stream.features]
        keys += [(number, at) for at in range(stream.bins * len(stream.channels))]
    return keys
