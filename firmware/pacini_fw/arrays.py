"""The two kinds of flat array that kernels work on."""

import sys
from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    Words: TypeAlias = array[int]
    Shorts: TypeAlias = array[int]
else:
    Words = Shorts = array


def words(count: int) -> Words:
    """`count` signed 32-bit zeros."""
    return _zeros("i", count)


def shorts(count: int) -> Shorts:
    """`count` signed 16-bit zeros."""
    return _zeros("h", count)


def _zeros(code: str, count: int) -> Words:
    if sys.implementation.name == "micropython":  # MicroPython cannot multiply an array.
        # A view is read item by item, so its buffer needs only one byte for each.
        return array(code, memoryview(bytearray(count)))
    return array(code, (0,)) * count
