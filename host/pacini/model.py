"""A trained model: all the integers that a board will use."""

import hashlib
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pacini_fw.kernels import nearest

from .frontend import Frontend, Index, Record, Value

MOST_CLASSES = 100
# CPython, which also runs the generated trees, refuses about 100 nested blocks.
MOST_DEPTH = 64
FULL_VOTE = 1 << 12

Classifier = Literal["forest", "knn"]
Coordinate = Annotated[int, Field(ge=-nearest.MOST_COORDINATE, le=nearest.MOST_COORDINATE)]
Weight = Annotated[int, Field(gt=-(1 << 15), lt=1 << 15)]
Shift = Annotated[int, Field(ge=0, le=30)]


class Leaf(Record):
    votes: dict[Index, Annotated[int, Field(gt=0, le=FULL_VOTE)]] = Field(min_length=1)


class Split(Record):
    """Goes `low` where the feature is at most the threshold.

    The discriminants count as features, after the frontend's.
    """

    feature: Index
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


class Whitening(Record):
    """point = (matrix @ ((features - centres) >> shifts)) >> shift"""

    centres: tuple[Value, ...]
    shifts: tuple[Shift, ...]
    matrix: tuple[tuple[Weight, ...], ...] = Field(min_length=1, max_length=nearest.MOST_DIMENSIONS)
    shift: Shift

    @model_validator(mode="after")
    def _cannot_overflow(self) -> Self:
        if {len(self.centres), len(self.shifts)} | set(map(len, self.matrix)) != {len(self.shifts)}:
            raise ValueError("its rows differ in length")
        if any(sum(map(abs, row)) > nearest.MOST_ROW_WEIGHT for row in self.matrix):
            raise ValueError("its weights would overflow")
        return self


class Neighbours(Record):
    voters: int = Field(ge=1)
    classes: tuple[Index, ...]
    examples: tuple[tuple[Coordinate, ...], ...]


class Model(Record):
    labels: tuple[str, ...] = Field(min_length=2, max_length=MOST_CLASSES)
    classifier: Classifier
    frontend: Frontend
    whitening: Whitening | None
    forest: tuple[Tree, ...] = Field(min_length=1, max_length=1000)
    neighbours: Neighbours

    @model_validator(mode="after")
    def _indexes_are_in_range(self) -> Self:
        # Viper checks no bounds, so this is the only guard.
        features, classes = len(self.frontend.feature_names()), len(self.labels)
        inputs = features + self.discriminants
        for node, depth in (found for tree in self.forest for found in walk(tree)):
            stray = (
                node.feature >= inputs if isinstance(node, Split) else max(node.votes) >= classes
            )
            if stray or depth > MOST_DEPTH:
                raise ValueError(
                    "a tree is too deep, or names a feature or class that is not there"
                )
        knn, whitening = self.neighbours, self.whitening
        if (
            not knn.voters <= len(knn.classes) == len(knn.examples)
            or max(knn.classes) >= classes
            or set(map(len, knn.examples)) != {len(whitening.matrix) if whitening else features}
            or (whitening and len(whitening.centres) != features)
        ):
            raise ValueError("the stored examples do not fit the features or classes")
        return self

    @property
    def discriminants(self) -> int:
        return min(len(self.labels) - 1, len(self.whitening.matrix)) if self.whitening else 0

    def fingerprint(self) -> str:
        """How a board says which model it runs."""
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:12]
