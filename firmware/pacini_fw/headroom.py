"""Keeping enough of the heap free for the program to go on."""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import TypeVar

    Item = TypeVar("Item")

WORD_BYTES = 8 if sys.maxsize >> 32 else 4
# A running board needs this much free for its results, its answers and a write to the store.
WORKING_BYTES = 1536 * WORD_BYTES
# A board that is starting must also leave room for the console with its commands, and for teaching.
# CircuitPython has compiled both by then.
_IS_LOADED_AHEAD = sys.implementation.name == "circuitpython"
BOOT_BYTES = WORKING_BYTES + (0 if _IS_LOADED_AHEAD else 2560 * WORD_BYTES)
TEACHING_BYTES = 0 if _IS_LOADED_AHEAD else 4096 * WORD_BYTES
_PIECE_BYTES = 2048
# `tidily` collects garbage every N items, where N is the free heap divided by this. So it collects
# more often when memory is short.
_FREE_BYTES_AN_ITEM = 3072 * WORD_BYTES
_ON_BOARD = hasattr(gc, "mem_free")


class Headroom:
    """Reserves `size` bytes during a `with` block, so that they are still free after the block."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __enter__(self) -> None:
        self._held: list[bytearray] = []
        try:
            for _ in range(self._size // _PIECE_BYTES):
                self._held.append(bytearray(_PIECE_BYTES))
        except MemoryError:
            self._held.clear()  # A stale pointer on the stack could keep the list alive.
            raise

    def __exit__(self, *_: object) -> None:
        self._held.clear()
        if _planned_bytes():  # If the heap grew to hold the reserve, this gives that part back.
            gc.collect()


def _planned_bytes() -> "int | None":
    """The size that an ESP32's heap is to keep. Other heaps cannot grow, and give None."""
    planned: int | None = sys.modules["pacini_fw"].heap_bytes
    return planned


def tidily(items: "Iterable[Item]") -> "Iterator[Item]":
    """Yield the items, and collect garbage now and then on a board.

    Use it in a loop that keeps small objects, since garbage between them would fragment the heap.
    """
    left = 0
    for item in items:
        if _ON_BOARD and left <= 0:
            gc.collect()
            left = gc.mem_free() // _FREE_BYTES_AN_ITEM
        left -= 1
        yield item


def usable_bytes(wanted: int) -> int:
    """How much of `wanted` the heap has free, in pieces that are large enough to use."""
    # An ESP32's heap would grow to give more, but that memory is meant for Wi-Fi.
    if planned := _planned_bytes():
        gc.collect()
        return int(max(0, min(wanted, 3 * (planned - gc.mem_alloc()) // 4)))
    held, size = [], 0
    try:
        while size < wanted:
            held.append(bytearray(_PIECE_BYTES))
            size += _PIECE_BYTES
    except MemoryError:
        pass
    held.clear()
    if _ON_BOARD:
        gc.collect()
    return min(size, wanted)
