"""What the host must know of a classifier."""

from typing import NamedTuple

from ..model import Model
from ..model.frontend import Lane
from ..model.tables import Tables


class Work(NamedTuple):
    """The arithmetic that judging one window takes. `deploy.cycles` has the price of each kind."""

    products: float = 0  # multiplications, each with its addition
    nodes: float = 0  # comparisons on the way down trees


class Classifier:
    """A kind of classifier: how it is fitted, what it reads, and what it costs on a board."""

    title: str
    # This is True where each context has bands of its own, and only the present one's are on.
    follows_context = False
    # This is True where the board leaves the generated code in flash until it is chosen.
    is_loaded_late = False

    def is_in(self, model: Model) -> bool:
        """Whether the model holds this classifier."""
        raise NotImplementedError

    def tables(self, model: Model) -> Tables:
        """What the board's classifier of the same name is built from."""
        return {}

    def lanes_on(self, model: Model) -> frozenset[Lane]:
        """The most lanes that a board has on at once while this classifier is active."""
        lanes = model.frontend.lanes_for(model.shared_features())
        return frozenset(lane for lane in lanes if lane.band < 2 or lane.band % model.stride == 0)

    def work(self, model: Model) -> Work:
        """What one window takes. This default is the search for the nearest example."""
        knn, whitening = model.neighbours, model.neighbours.whitening
        # A distance is abandoned once it exceeds the best so far, on average halfway.
        searching = len(knn.examples) * whitening.dimensions / 2
        return Work(products=len(whitening.matrix) * len(whitening.inputs) + searching)

    def table_bytes(self, model: Model) -> int:
        """The heap that its own tables take, without the examples and any generated code."""
        return 0
