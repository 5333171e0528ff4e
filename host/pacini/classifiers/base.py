"""What the host must know of a classifier. CONTRIBUTING.md shows how to add one."""

from array import array
from typing import TYPE_CHECKING, Any, NamedTuple

from ..model import ClassifierName, JobName, Model, Weights
from ..model.frontend import Lane
from ..model.tables import Tables, packed
from ..training import tuning

if TYPE_CHECKING:
    from ..training.task import Task
    from ..training.windows import Windows


class Work(NamedTuple):
    """The arithmetic that judging one window takes. `deploy.cycles` has the price of each kind."""

    products: float = 0  # These are multiplications, each with its addition.
    nodes: float = 0  # These are comparisons on the way down trees.


class Merit(NamedTuple):
    """How often a classifier's label, and its best guess, were right on held-out data."""

    labels: float
    guesses: float


class ClassifierKind:
    """A kind of classifier: how it is fitted, what it reads, and what it costs on a board.

    A subclass needs a `name`, a `title` and `fit`. The other defaults suit one that keeps its
    numbers in the model's `weights`, and leaves it to the examples to say what is unknown.
    """

    name: ClassifierName
    title: str  # Messages and the report call it this, as in "with the random forest active".
    jobs: tuple[JobName, ...] = ("states", "events")
    # This is True if each context has its own bands, and only the current context's are on.
    follows_context = False
    # This is True if the board imports its generated code only once it is chosen, to save RAM.
    is_loaded_late = False
    # This is False if it reads the signal itself. The jobs then fit it, and `fit` is never called.
    reads_features = True

    def choose(self, task: "Task", windows: "Windows") -> Any:
        """Choose any hyperparameters by cross-validation. `fit` gets the result as `settings`."""

    def choose_again(self, task: "Task", learned: "Windows", settings: Any) -> Any:
        """The settings for validating one fold. Override it to choose anew from `learned` alone."""
        return settings

    def fit(self, model: Model, task: "Task", windows: "Windows", settings: Any) -> Model:
        """A copy of `model` that also holds this classifier, fitted on `windows`.

        The model has its examples already, and `model.neighbours.whitening.inputs` are the numbers
        of the features that were chosen for them.
        """
        raise NotImplementedError

    def smaller(self, settings: Any) -> Any:
        """The settings for a smaller version, for a board that lacks room; or else the same."""
        return settings

    def size(self, model: Model) -> str:
        """Its size in words, such as "30 trees", if `smaller` can change that."""
        return ""

    def without(self, model: Model) -> Model:
        """A copy of `model` that does not hold this classifier."""
        weights = {name: one for name, one in model.weights.items() if name != self.name}
        return model.model_copy(update={"weights": weights})

    def with_weights(self, model: Model, weights: Weights) -> Model:
        """A copy of `model` that holds these as this classifier's weights."""
        return model.model_copy(update={"weights": model.weights | {self.name: weights}})

    def beats(self, own: Merit, leader: Merit, task: "Task") -> bool:
        """Whether it validated well enough to be active in place of the leader so far."""
        return own.labels > leader.labels + tuning.MARGIN

    def tables(self, model: Model) -> Tables:
        """What the board's classifier of the same name is built from."""
        if not (weights := model.weights.get(self.name)):
            return {}
        arrays = {name: array("i", values) for name, values in weights.tables.items()}
        return arrays | {"inputs": packed([weights.inputs])}

    def stream_tables(self, model: Model) -> Tables:
        """What the board's stream takes beside its features, for one that reads the signal."""
        return {}

    def own_cost(self, model: Model) -> float:
        """What the bands cost that it has on beside `lanes_on`, if it reads the signal itself."""
        return 0

    def lanes_on(self, model: Model) -> frozenset[Lane]:
        """The most lanes that a board has on at once while this classifier is active."""
        lanes = model.frontend.lanes_for(model.shared_features())
        return frozenset(lane for lane in lanes if lane.band < 2 or lane.band % model.stride == 0)

    def work(self, model: Model) -> Work:
        """The arithmetic for one window: whitening, the nearest-example search and any weights."""
        knn, whitening = model.neighbours, model.neighbours.whitening
        # A distance is abandoned once it exceeds the best so far, which is halfway on average.
        searching = len(knn.examples) * whitening.dimensions / 2
        whitening_products = len(whitening.matrix) * len(whitening.inputs)
        return Work(products=whitening_products + searching + self._weight_count(model))

    def table_bytes(self, model: Model) -> int:
        """The heap that its own tables take, without the examples and any generated code."""
        return 4 * self._weight_count(model)

    def _weight_count(self, model: Model) -> int:
        weights = model.weights.get(self.name)
        return sum(map(len, weights.tables.values())) if weights else 0
