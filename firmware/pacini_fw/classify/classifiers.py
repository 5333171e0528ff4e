"""From a window's features to a verdict, by a trained classifier and the taught examples."""

from ..arrays import Words
from ..kernels import nearest, wide_sums
from . import classifier_named
from .trained import NO_GUESS, Classifier, Examples, Needs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Classifiers:
    """A model's trained classifiers, of which one is `active`.

    It starts with the model's own choice, or with nearest neighbours where that is not loaded.
    After `decide`, the verdict is in `best`, `percent`, `excess` and `alarm`. The excess that the
    window had before taught examples were considered is in `trained_excess`.
    """

    def __init__(self, model: "dict[str, Any]") -> None:
        self.examples = Examples(model)
        # This has each classifier's tables, or the name of a module with them, until `named` puts
        # the classifier in their place.
        self.by_name: dict[str, Any] = dict(model["classifiers"])
        self.name: str = model["classifier"]
        if not self.is_loaded(self.name):
            self.name = "knn"
        self.active = self.named(self.name) if self.by_name else Classifier({}, self.examples)
        self.taught_tables, self.taught_needs = model["taught"], Needs(model["taught_needs"])
        self.taught_inputs = model["taught_needs"]["features"]
        self.best, self.percent, self.excess, self.alarm = NO_GUESS, 0, nearest.MOST_EXCESS, -1
        self.trained_excess = self.excess
        # `decide` calls these hooks: `overrule` for taught examples, and then `review` for a watch.
        self.overrule: Callable[[Words], None] | None = None
        self.review: Callable[[Words], None] | None = None
        self.scale_anomaly(model["sensitivity"])

    def named(self, name: str) -> Classifier:
        """The classifier of that name, whose code stays in flash until it is asked for."""
        if isinstance(tables := self.by_name[name], str):
            tables = __import__(tables, None, None, ["TABLES"]).TABLES
        if isinstance(tables, dict):
            if name != self.name:
                self.examples.load()
            self.by_name[name] = classifier_named(name)(tables, self.examples)
        classifier: Classifier = self.by_name[name]
        return classifier

    def is_known(self) -> bool:
        """Whether the last window lay within the limit."""
        return self.excess <= 0

    def scale_anomaly(self, percent: int) -> None:
        """Scale distances by `percent` / 100. An excess is a logarithm, so this adds a `bias`."""
        self.sensitivity = percent
        self.bias = 2 * (wide_sums.log2(percent) - wide_sums.log2(100))

    def is_loaded(self, name: str) -> bool:
        """Whether the classifier of that name can be chosen without taking more memory."""
        return name not in self.by_name or self.named(name).loaded

    def choose(self, name: str, context: int) -> None:
        """Make the classifier of that name active, in that context. May raise MemoryError."""
        if name != self.name:
            if not self.is_loaded(name):
                self.named(name).load()
            self.name, self.active = name, self.named(name)
        self.active.enter(context)

    def decide(self, features: Words) -> None:
        """Classify a window, and leave the verdict in this object."""
        self.best, self.percent, self.excess = NO_GUESS, 0, nearest.MOST_EXCESS
        if self.active.needs.met_by(features):
            self._by_training(features)
        self.trained_excess = self.excess
        if self.overrule and self.taught_needs.met_by(features):
            self.overrule(features)
        if self.review:
            self.review(features)

    def _by_training(self, features: Words) -> None:
        active = self.active
        self.best = active.classify(features)
        self.percent = active.percent
        excess = active.excess(features)
        if active.ranges and (outside := active.ranges.excess(features)) > excess:
            excess = outside
        self.excess = excess + self.bias
