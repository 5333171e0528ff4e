"""Dropping the features that no part of a model reads."""

from ..model import Leaf, Model, Neighbours, Tree, features_of


def pruned(model: Model) -> Model:
    used = model.shared_features() | features_of(*(one.tree for one in model.trees))
    used.update(model.basis.whitening.inputs, model.background.bands if model.background else ())
    streams, kept, first = [], [], 0
    for stream in model.frontend.streams:
        size, pooled = len(stream.feature_names()), stream.pooled * len(stream.channels)
        own = [
            n for n in range(size) if first + n in used or not pooled <= n < len(stream.features)
        ]
        features = tuple(stream.features[n] for n in own if n < len(stream.features))
        streams.append(stream.model_copy(update={"features": features}))
        kept += [first + n for n in own]
        first += size
    places = {old: new for new, old in enumerate(kept)}

    def tree(node: Tree) -> Tree:
        if isinstance(node, Leaf):
            return node
        feature = node.feature if node.discriminant else places[node.feature]
        return node.model_copy(
            update={"feature": feature, "low": tree(node.low), "high": tree(node.high)}
        )

    def knn(old: Neighbours) -> Neighbours:
        inputs = tuple(places[feature] for feature in old.whitening.inputs)
        return old.model_copy(
            update={"whitening": old.whitening.model_copy(update={"inputs": inputs})}
        )

    background = model.background
    changes = {
        "frontend": model.frontend.model_copy(update={"streams": tuple(streams)}),
        "neighbours": knn(model.neighbours),
        "reference": model.reference and knn(model.reference),
        "forest": tuple(map(tree, model.forest)),
        "trees": tuple(one.model_copy(update={"tree": tree(one.tree)}) for one in model.trees),
        "background": background
        and background.model_copy(update={"bands": tuple(places[b] for b in background.bands)}),
    }
    return Model.model_validate(dict(model) | changes)
