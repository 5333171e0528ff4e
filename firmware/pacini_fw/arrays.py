"""The two kinds of flat array that kernels work on."""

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
    return array("i", bytearray(4 * count))


def shorts(count: int) -> Shorts:
    """`count` signed 16-bit zeros."""
    return array("h", bytearray(2 * count))
