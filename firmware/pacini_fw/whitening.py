"""The space in which classes are told apart."""

from array import array

from .arrays import Shorts, Words, words
from .kernels import nearest


class Whitening:
    """A linear map after which the windows of one class spread alike in all directions.

    Its first coordinates, one fewer than there are classes, are the linear discriminants.
    """

    def __init__(
        self, centres: "tuple[int, ...]", shifts: "tuple[int, ...]", matrix: Shorts, shift: int
    ) -> None:
        self._centres = array("i", centres)
        self._shifts = array("i", shifts)
        self._matrix = matrix
        self._shift = shift
        self._inputs = words(len(centres))
        self._point = words(len(matrix) // len(centres))

    def apply(self, features: Words, most: int = nearest.MOST_DIMENSIONS) -> Words:
        """The point for `features`, of which only the first `most` coordinates are worked out."""
        inputs, point = self._inputs, self._point
        nearest.centre(features, len(inputs), self._centres, self._shifts, inputs)
        rows = min(most, len(point))
        nearest.project(inputs, len(inputs), self._matrix, rows, self._shift, point)
        return point
