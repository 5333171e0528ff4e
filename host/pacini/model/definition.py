"""A trained model: all the integers that a board will use."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pacini_fw.event_pipeline import OTHER
from pacini_fw.kernels import nearest

from .alarm import AlarmSpec
from .frontend import FAST_RATE_HZ, Frontend, Index, Lane, Value
from .network import NetworkSpec
from .origin import Origin
from .record import Record

MOST_CLASSES = 100
# CPython, which also runs the generated trees, refuses about 100 nested blocks.
MOST_DEPTH = 64
FULL_VOTE = 1 << 12

# Each name has a file in `classifiers/`, and one in the firmware's `classify/`.
ClassifierName = Literal["forest", "knn", "network", "tree"]
JobName = Literal["states", "alarm", "events"]
TreeFeatures = Literal["energy", "difference", "shifted", "floor"]
Coordinate = Annotated[int, Field(ge=-nearest.MOST_COORDINATE, le=nearest.MOST_COORDINATE)]
Weight = Annotated[int, Field(gt=-(1 << 15), lt=1 << 15)]
Level = Annotated[int, Field(gt=-(1 << 15), lt=1 << 15)]
Shift = Annotated[int, Field(ge=0, le=30)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{12}$")]


class Leaf(Record):
    """The end of a branch. `votes` maps class numbers to their parts of FULL_VOTE."""

    votes: dict[Index, Annotated[int, Field(gt=0, le=FULL_VOTE)]] = Field(min_length=1)


class Split(Record):
    """A fork that goes `low` where the feature is at most the threshold.

    If `discriminant` is set, `feature` numbers a coordinate of the whitened point instead.
    """

    feature: Index
    discriminant: bool = False
    threshold: Value
    low: "Split | Leaf"
    high: "Split | Leaf"


Tree = Split | Leaf


def walk(tree: Tree, depth: int = 0) -> Iterator[tuple[Tree, int]]:
    """Every node, with its depth."""
    yield tree, depth
    if isinstance(tree, Split):
        yield from walk(tree.low, depth + 1)
        yield from walk(tree.high, depth + 1)


def features_of(*trees: Tree) -> set[int]:
    """The numbers of the features that these trees split on. Discriminants do not count."""
    nodes = (node for tree in trees for node, _ in walk(tree))
    return {node.feature for node in nodes if isinstance(node, Split) and not node.discriminant}


class WhiteningSpec(Record):
    """The map from features to a point where plain distance tells the classes apart:

    point = (matrix @ ((features[inputs] - centres) >> shifts)) >> shift
    """

    inputs: tuple[Index, ...] = Field(min_length=1)
    centres: tuple[Value, ...]
    shifts: tuple[Shift, ...]
    matrix: tuple[tuple[Weight, ...], ...] = ()
    shift: Shift = 0

    @model_validator(mode="after")
    def _cannot_overflow(self) -> Self:
        if set(map(len, (self.centres, self.shifts, *self.matrix))) != {len(self.inputs)}:
            raise ValueError("its rows differ in length")
        if any(sum(map(abs, row)) > nearest.MOST_ROW_WEIGHT for row in self.matrix):
            raise ValueError("its weights would overflow")
        return self

    @property
    def dimensions(self) -> int:
        """How many coordinates a whitened point has."""
        return len(self.matrix or self.inputs)


class NeighboursSpec(Record):
    """Whitened examples with their classes, and how far from them a window is unknown."""

    whitening: WhiteningSpec
    classes: tuple[Index, ...]
    examples: tuple[tuple[Coordinate, ...], ...]
    radius: int = Field(ge=0, lt=nearest.FAR)  # This is squared, as the board's distances are.
    # A window that is far from every other class is known out to this squared distance.
    reach: int = Field(default=0, ge=0, lt=nearest.FAR)

    @model_validator(mode="after")
    def _examples_fit(self) -> Self:
        sizes = set(map(len, self.examples)) - {self.whitening.dimensions}
        if sizes or len(self.classes) != len(self.examples):
            raise ValueError("the examples do not fit the whitening")
        return self

    def fits(self, features: int, classes: int) -> bool:
        """Whether it reads only features, and gives only classes, of a model with that many."""
        return max(self.whitening.inputs) < features and all(c < classes for c in self.classes)


class RangesSpec(Record):
    """The levels seen in training, as boxes. A window outside every box is unknown.

    A box has a (low, high) for each of the features `levels`, shifted by `nearest.LEVEL_SHIFT`. All
    levels may move together by up to `gain`: see the firmware's `nearest.outside`.
    """

    levels: tuple[Index, ...] = Field(min_length=1)
    boxes: tuple[tuple[tuple[Level, Level], ...], ...] = Field(min_length=1)
    gain: Level = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _boxes_fit(self) -> Self:
        if set(map(len, self.boxes)) != {len(self.levels)}:
            raise ValueError("the boxes do not fit the levels")
        return self

    @property
    def size(self) -> int:
        """The bytes that the boxes take on a board."""
        return 4 * len(self.levels) * len(self.boxes)

    @classmethod
    def between(
        cls,
        levels: Sequence[int],
        lows: Iterable[Iterable[float]],
        highs: Iterable[Iterable[float]],
        gain: int = 0,
    ) -> Self:
        """Make ranges from a row of lows and one of highs for each box, not yet shifted."""
        shift = nearest.LEVEL_SHIFT
        boxes = tuple(
            tuple((round(a) >> shift, round(b) >> shift) for a, b in zip(*rows, strict=True))
            for rows in zip(lows, highs, strict=True)
        )
        return cls(levels=tuple(levels), boxes=boxes, gain=gain >> shift)


class ContextTree(Record):
    """The cost-aware tree of one context, and the levels that it was trained on."""

    context: str = ""
    feature_set: TreeFeatures
    tree: Tree
    # It is None if the tree reads no band; every window is then unknown.
    ranges: RangesSpec | None = None

    def bears_gain(self, frontend: Frontend) -> bool:
        """Whether a window should stay known when all its levels rise or fall together.

        Feature sets other than `energy` ignore the overall level. For sound it should be ignored
        anyway, since it depends on where the microphone stands.
        """
        lanes = frontend.lanes_for(features_of(self.tree))
        streams = (frontend.streams[lane.stream] for lane in lanes)
        return self.feature_set != "energy" or any(s.rate_hz >= FAST_RATE_HZ for s in streams)


class Background(Record):
    """The detector of the context, which the firmware's `classify.context` runs."""

    bands: tuple[Index, ...]
    windows: int = Field(ge=1, le=1000)
    rest: int = Field(ge=1, le=1_000_000)
    contexts: NeighboursSpec

    def fits(self, features: int, contexts: int) -> bool:
        """Whether it reads only features, and gives only contexts, of a model with that many."""
        return self.contexts.fits(len(self.bands), contexts) and max(self.bands) < features


class Weights(Record):
    """A classifier's numbers: the features that it reads, and tables of integers by name.

    Training drops unused features and numbers the rest anew. It updates `inputs` and not the
    tables, so those must refer to a feature by its place in `inputs`.
    """

    inputs: tuple[Index, ...] = Field(min_length=1)
    tables: dict[str, tuple[Annotated[int, Field(ge=-(1 << 30), lt=1 << 30)], ...]]


class Model(Record):
    """A front end and its classifiers. With no labels it is a blank, which learns on the board.

    docs/internals/model-format.md describes every field.
    """

    labels: tuple[str, ...] = Field(max_length=MOST_CLASSES)
    classifier: ClassifierName
    frontend: Frontend
    costs: tuple[tuple[Annotated[float, Field(ge=0, allow_inf_nan=False)], ...], ...]
    stride: int = Field(default=1, ge=1)
    sensitivity: int = Field(default=100, ge=10, le=1000)  # This is in percent.
    neighbours: NeighboursSpec
    ranges: RangesSpec | None = None  # Each of the `trees` has its own in place of these.
    forest: tuple[Tree, ...] = Field(default=(), max_length=1000)
    trees: tuple[ContextTree, ...] = ()
    network: NetworkSpec | None = None
    weights: dict[ClassifierName, Weights] = Field(default_factory=dict)
    background: Background | None = None
    reference: NeighboursSpec | None = None  # See `taught_space`.
    alarm: AlarmSpec | None = None  # If there is one, every class is healthy.
    # The class `other` of events varies more than the rest, so its limit lies this much beyond the
    # radius, in 1/1024 octave of squared distance.
    other_excess: int = Field(default=0, ge=0, le=nearest.MOST_EXCESS)
    origin: Origin | None = None
    trained_on: tuple[Digest, ...] = ()  # See `recordings.digests`.
    # A migrated model keeps the fingerprint that it had, since boards may be running it.
    known_as: str = Field(default="", pattern="^([0-9a-f]{12})?$")

    @model_validator(mode="after")
    def _indexes_are_in_range(self) -> Self:
        # The board's viper code checks no array bounds, so a bad index must be caught here.
        features, classes = len(self.frontend.feature_names()), len(self.labels)
        slant = min(classes - 1, len(self.neighbours.whitening.matrix))
        trees = [(tree, slant) for tree in self.forest] + [(one.tree, 0) for one in self.trees]
        for tree, discriminants in trees:
            for node, depth in walk(tree):
                if isinstance(node, Leaf):
                    stray = max(node.votes) >= classes
                else:
                    stray = node.feature >= (discriminants if node.discriminant else features)
                if stray or depth > MOST_DEPTH:
                    raise ValueError("a tree is too deep, or names a feature or class not there")
        if not all(knn.fits(features, classes) for knn in (self.neighbours, self.taught_space)):
            raise ValueError("the stored examples do not fit the features or classes")
        if (found := self.background) and not found.fits(features, len(self.trees)):
            raise ValueError("the background does not fit the features or contexts")
        if max(self.read_features()) >= features:
            raise ValueError("the ranges or the weights do not fit the features")
        if classes and not (self.holds("knn") and self.holds(self.classifier)):
            raise ValueError("a classifier is missing")
        if self.alarm and not self._suits(self.alarm):
            raise ValueError("the alarm does not fit the examples")
        if self.network and not self._can_run(self.network):
            raise ValueError("the network does not fit the sensor or the classes")
        if [len(costs) for costs in self.costs] != [s.width for s in self.frontend.streams]:
            raise ValueError("the costs do not fit the bands")
        return self

    def _can_run(self, network: NetworkSpec) -> bool:
        (own, *others), rows, classes = self.frontend.streams, network.rows, len(self.labels)
        return (
            not others
            and (own.channels, own.rate_mhz) == (rows.channels, rows.rate_mhz)
            and len(network.scores.biases) == classes
            and len(network.lengths) == (classes if own.gate else 0)
            and (not own.gate or (OTHER in self.labels and own.hop_frames == rows.hop_frames))
        )

    def _suits(self, alarm: AlarmSpec) -> bool:
        own, taught = self.neighbours.whitening.inputs, self.taught_space.whitening.inputs
        return (
            self.classifier == "knn"
            and self.frontend.feature_set == "default"
            and not self.frontend.gate
            and [len(row) for row in alarm.centres] == [len(own)] * len(self.neighbours.examples)
            and all(len(row) == 2 * len(taught) for one in alarm.learned for row in one.rows)
        )

    @property
    def job(self) -> JobName:
        """What the model is for. A blank model without a gate counts as one of states."""
        if self.frontend.gate:
            return "events"
        return "alarm" if self.alarm else "states"

    @property
    def can_watch(self) -> bool:
        """Whether a board that runs it can learn what is healthy, and raise an alarm."""
        is_blank = self.job == "states" and not self.labels
        return self.job == "alarm" or (is_blank and not self.reads_tilt)

    @property
    def reads_tilt(self) -> bool:
        """Whether it reads any channel's mean, and so depends on how the sensor is turned."""
        return any(one.kind == "offset" for _, one in self.frontend.listed_features().values())

    @property
    def spots_events(self) -> bool:
        """Whether a network finds its events, so that only teaching needs the gate and examples."""
        return self.job == "events" and self.classifier == "network"

    @property
    def taught_space(self) -> NeighboursSpec:
        """The trained examples in the default features, for comparison with taught examples."""
        return self.reference or self.neighbours

    @property
    def meant_for(self) -> str:
        """The name of the motion sensor that it was trained for, if it was for one."""
        return self.origin.meant_for if self.origin else ""

    @property
    def contexts(self) -> tuple[str, ...]:
        """The names of its contexts, in the order of `trees`; empty if it was trained on none."""
        return tuple(one.context for one in self.trees if one.context)

    def holds(self, classifier: ClassifierName) -> bool:
        """Whether the classifier of that name was fitted for this model."""
        parts = {"knn": self.neighbours.classes, "forest": self.forest, "tree": self.trees}
        has_network = classifier == "network" and self.network
        return bool(parts.get(classifier) or has_network or classifier in self.weights)

    def shared_features(self) -> set[int]:
        """The features that are measured while any classifier but the tree is active."""
        found = features_of(*self.forest).union(self.neighbours.whitening.inputs)
        return found.union(*(weights.inputs for weights in self.weights.values()))

    def read_features(self) -> set[int]:
        """The features that any part of the model reads."""
        ranges = filter(None, (self.ranges, *(one.ranges for one in self.trees)))
        return self.shared_features().union(
            features_of(*(one.tree for one in self.trees)),
            self.taught_space.whitening.inputs,
            self.background.bands if self.background else (),
            *(one.levels for one in ranges),
        )

    def cost_of(self, lanes: Iterable[Lane]) -> float:
        """What having these lanes on costs: cycles a second on a Pico, or the user's own unit."""
        return sum(self.costs[lane.stream][lane.band] for lane in lanes)

    def fingerprint(self) -> str:
        """Twelve hex digits by which a board says which model it runs."""
        content = self.model_dump_json(exclude_defaults=True, exclude={"trained_on"}).encode()
        return self.known_as or hashlib.sha256(content).hexdigest()[:12]
