"""The network. Its stream runs it as the samples arrive, so only its verdict is left to read."""

from ..arrays import Words
from ..kernels import network_layout, wide_sums
from .trained import Classifier, Examples, Needs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class NetworkVerdict(Classifier):
    """An event is known if its margin reaches `limit`. For states, the examples decide that."""

    def __init__(self, tables: "dict[str, Any]", examples: Examples) -> None:
        super().__init__(tables, examples)
        self.needs, self.own_bands = Needs(tables["needs"]), tables["bands"]
        self._at: int = tables["verdict"]
        self._limit: int | None = tables["limit"]
        self._leeway: int = tables["leeway"]

    def classify(self, features: Words) -> int:
        # The confidence is one, less the odds that the runner-up has against the best class.
        log_odds = 10 * wide_sums.OCTAVE - features[self._at + network_layout.MARGIN]
        self.percent = 100 - (100 * wide_sums.exp2(log_odds) >> 10)
        return features[self._at + network_layout.BEST]

    def excess(self, features: Words) -> int:
        if self._limit is None:
            return super().excess(features) - self._leeway
        return self._limit - features[self._at + network_layout.MARGIN]


CLASSIFIER = NetworkVerdict
