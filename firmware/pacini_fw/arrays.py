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
    return _zeros("i", 4, count)


def shorts(count: int) -> Shorts:
    """`count` signed 16-bit zeros."""
    return _zeros("h", 2, count)


def _zeros(code: str, item_bytes: int, count: int) -> Words:
    if sys.implementation.name == "micropython":  # MicroPython cannot multiply an array.
        return array(code, bytearray(item_bytes * count))
    return array(code, (0,)) * count  # Unlike the above, this allocates only one large block.
