"""The parts of a model as the firmware takes them: dictionaries of numbers and packed arrays."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from .definition import NeighboursSpec, RangesSpec, WhiteningSpec
from .frontend import Frontend

Tables = dict[str, Any]


class Name(str):
    """The name of a generated function, which is written into the model's module without quotes."""


def packed(rows: Iterable[Sequence[int]]) -> "array[int]":
    """The rows end to end, as 16-bit values."""
    return array("h", chain.from_iterable(rows))


def needs_tables(frontend: Frontend, features: Iterable[int]) -> Tables:
    """What the firmware's Needs takes: these features, and which lanes must be on for them."""
    lanes = frontend.lanes_for(features)
    mask = bytes(lane in lanes for lane in frontend.lanes())
    return {"features": packed([sorted(features)]), "mask": mask}


def ranges_tables(ranges: RangesSpec | None) -> Tables | None:
    """What the firmware's `ranges_from` takes."""
    if not ranges:
        return None
    boxes = packed(chain.from_iterable(ranges.boxes))
    return {"levels": packed([ranges.levels]), "boxes": boxes, "gain": ranges.gain}


def neighbours_tables(knn: NeighboursSpec) -> Tables:
    """What the firmware's `neighbours_from` takes."""
    return {
        "whitening": whitening_tables(knn.whitening),
        "examples": packed(knn.examples),
        "classes": packed([knn.classes]),
        "radius": knn.radius,
        "reach": knn.reach,
    }


def whitening_tables(whitening: WhiteningSpec) -> Tables:
    """The keyword arguments of the firmware's Whitening."""
    arrays = {"inputs": packed([whitening.inputs]), "matrix": packed(whitening.matrix)}
    return dict(whitening) | arrays
