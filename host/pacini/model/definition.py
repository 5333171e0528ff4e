"""A trained model: all the integers that a board will use."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pacini_fw.kernels import nearest

from .alarm import AlarmSpec
from .classifiers import CLASSIFIERS, ClassifierName, ClassifierTraits
from .frontend import SOUND_RATE_HZ, Frontend, Index, Lane, Value
from .origin import Origin
from .record import Record

MOST_CLASSES = 100
# CPython, which also runs the generated trees, refuses about 100 nested blocks.
MOST_DEPTH = 64
FULL_VOTE = 1 << 12

JobName = Literal["states", "alarm", "events"]
TreeFeatures = Literal["energy", "difference", "shifted", "floor"]
Coordinate = Annotated[int, Field(ge=-nearest.MOST_COORDINATE, le=nearest.MOST_COORDINATE)]
Weight = Annotated[int, Field(gt=-(1 << 15), lt=1 << 15)]
Level = Annotated[int, Field(gt=-(1 << 15), lt=1 << 15)]
Shift = Annotated[int, Field(ge=0, le=30)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{12}$")]


class Leaf(Record):
    """The end of a branch: the votes that it casts, of FULL_VOTE, by the number of their class."""

    votes: dict[Index, Annotated[int, Field(gt=0, le=FULL_VOTE)]] = Field(min_length=1)


class Split(Record):
    """Goes `low` where the feature, or that discriminant, is at most the threshold."""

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
    """point = (matrix @ ((features[inputs] - centres) >> shifts)) >> shift"""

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
    radius: int = Field(ge=0, lt=nearest.FAR)  # squared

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
    """Outside all of its boxes a window is unknown: see the firmware's `nearest.outside`.

    A box has a (low, high) for each of the features `levels`, shifted by `nearest.LEVEL_SHIFT`.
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
        """From a row of lows and a row of highs for each box, in the features' own steps."""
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
    ranges: RangesSpec | None = None  # None if it reads no band: then every window is unknown

    def bears_gain(self, frontend: Frontend) -> bool:
        """Whether its verdict should stand when all levels move together.

        Only `energy` reads the level, and a microphone's level depends on where it stands.
        """
        lanes = frontend.lanes_for(features_of(self.tree))
        streams = (frontend.streams[lane.stream] for lane in lanes)
        return self.feature_set != "energy" or any(s.rate_hz >= SOUND_RATE_HZ for s in streams)


class Background(Record):
    """What recognises the context: see the firmware's `classify.context`."""

    bands: tuple[Index, ...]
    windows: int = Field(ge=1, le=1000)
    rest: int = Field(ge=1, le=1_000_000)
    contexts: NeighboursSpec


class Model(Record):
    """A front end and its classifiers. With no labels it is a blank, which learns on the board."""

    labels: tuple[str, ...] = Field(max_length=MOST_CLASSES)
    classifier: ClassifierName
    frontend: Frontend
    costs: tuple[tuple[Annotated[float, Field(ge=0, allow_inf_nan=False)], ...], ...]
    stride: int = Field(default=1, ge=1)
    sensitivity: int = Field(default=100, ge=10, le=1000)  # in percent
    neighbours: NeighboursSpec
    ranges: RangesSpec | None = None  # for the forest and the nearest neighbours
    forest: tuple[Tree, ...] = Field(default=(), max_length=1000)
    trees: tuple[ContextTree, ...] = ()
    background: Background | None = None
    reference: NeighboursSpec | None = None  # see `taught_space`; None where `neighbours` serves
    alarm: AlarmSpec | None = None  # with one, every class is healthy, and there are no trees
    # For events: how far past the limit the class `other` reaches, as a logarithm. It is mixed.
    other_excess: int = Field(default=0, ge=0, le=nearest.MOST_EXCESS)
    origin: Origin | None = None
    trained_on: tuple[Digest, ...] = ()  # see `recordings.digests`
    known_as: str = Field(default="", pattern="^([0-9a-f]{12})?$")  # in the format it was read from

    @model_validator(mode="after")
    def _indexes_are_in_range(self) -> Self:
        # Viper checks no bounds, so this is the only guard.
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
        if not (
            self.neighbours.fits(features, classes) and self.taught_space.fits(features, classes)
        ):
            raise ValueError("the stored examples do not fit the features or classes")
        if (found := self.background) and not (
            found.contexts.fits(len(found.bands), len(self.trees)) and max(found.bands) < features
        ):
            raise ValueError("the background does not fit the features or contexts")
        if any(max(ranges.levels) >= features for ranges in self.all_ranges()):
            raise ValueError("the ranges do not fit the features")
        if classes and not ((self.forest or self.alarm) and self.neighbours.classes):
            raise ValueError("a classifier is missing")
        if self.alarm and not self._holds(self.alarm):
            raise ValueError("the alarm does not fit the examples")
        if [len(costs) for costs in self.costs] != [s.width for s in self.frontend.streams]:
            raise ValueError("the costs do not fit the bands")
        return self

    def _holds(self, alarm: AlarmSpec) -> bool:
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
        return self.job == "alarm" or (self.job == "states" and not self.labels)

    @property
    def active(self) -> ClassifierTraits:
        """What its active classifier needs."""
        return CLASSIFIERS[self.classifier]

    @property
    def taught_space(self) -> NeighboursSpec:
        """The trained classes, by the features that taught examples have."""
        return self.reference or self.neighbours

    @property
    def meant_for(self) -> str:
        """The name of the motion sensor that it was trained for, if it was for one."""
        return self.origin.meant_for if self.origin else ""

    @property
    def contexts(self) -> tuple[str, ...]:
        """The names of its contexts, in the order of `trees`; empty if it was trained on none."""
        return tuple(one.context for one in self.trees if one.context)

    def shared_features(self) -> set[int]:
        """What the forest and the nearest neighbours read."""
        return set(self.neighbours.whitening.inputs) | features_of(*self.forest)

    def all_ranges(self) -> list[RangesSpec]:
        """The ranges of the forest and nearest neighbours, and of each tree that has any."""
        return list(filter(None, (self.ranges, *(one.ranges for one in self.trees))))

    def cost_of(self, lanes: Iterable[Lane]) -> float:
        """What having these lanes on costs: cycles a second on a Pico, or the user's own unit."""
        return sum(self.costs[lane.stream][lane.band] for lane in lanes)

    def fingerprint(self) -> str:
        """Twelve hex digits by which a board says which model it runs."""
        content = self.model_dump_json(exclude_defaults=True, exclude={"trained_on"}).encode()
        return self.known_as or hashlib.sha256(content).hexdigest()[:12]
