"""Giving an ESP32's heap the size that the host planned, before anything else is loaded.

The heap, machine code, threads and Wi-Fi all draw on the system's memory. Left alone, the heap
doubles whenever it is full, or else takes the largest free block, and so starves the others.
"""

import _thread
import gc
import time

import esp32  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LEAST_BYTES = 6144  # Neither a part of the heap nor a thread's stack is made smaller than this.
_PSRAM_BYTES = 500_000  # Only a board with PSRAM has a block this large, and it has plenty.
_IDLE_MS = 20


def grow_heap(size: int) -> "list[None] | None":
    """Add a part to the heap, so that it has `size` bytes. Returns None if there is no need.

    A part that is empty is given back. So keep the list that this returns while you fill it.
    """
    before, spare = _sizes()
    if spare > _PSRAM_BYTES:
        return None
    more, lists = _fitting(min(size - before, spare - _LEAST_BYTES)), []
    if more < _LEAST_BYTES:
        return []
    # The heap grows by its own size at the least, if it can. So the rest is hidden for a moment.
    fence = _fence(spare - more - _LEAST_BYTES // 2) if more < before else None
    try:
        while _sizes()[0] < before + _LEAST_BYTES // 2:
            lists.append([None] * (more // (8 if fence else 4)))
    except MemoryError:  # The heap will grow in its own way, as it is needed.
        lists.append([])
    if fence:
        fence.release()
        # The thread must end, a collection must notice that, and the idle task frees its stack.
        time.sleep_ms(_IDLE_MS)
        gc.collect()
        time.sleep_ms(_IDLE_MS)
    for one in lists:
        one.clear()  # A list shrinks where it is, so a few bytes of the last stay in the new part.
    # The collector takes a part for empty if only its first block is in use.
    lists[-1].extend([None] * 16)
    return lists[-1]


def _fitting(size: int) -> int:
    """The largest part of up to `size` that wastes none of the system's memory.

    The system hands out blocks in steps of a sixteenth of a power of two. A part's tables take one
    byte in 31 of its block.
    """
    block, step = size * 31 // 30, 64
    while 32 * step <= block:
        step *= 2
    return block // step * step * 30 // 31 - 128


def _sizes() -> "tuple[int, int]":
    """The bytes of the heap, and of the system's largest free block, which `gc` counts as free."""
    spare = max(region[2] for region in esp32.idf_heap_info(esp32.HEAP_DATA))
    return gc.mem_alloc() + gc.mem_free() - spare, spare


def _fence(size: int) -> "Any":
    """Take system memory as the stack of a thread, until the lock that this returns is released."""
    lock = _thread.allocate_lock()
    lock.acquire()
    usual = _thread.stack_size(max(size, _LEAST_BYTES))
    try:
        _thread.start_new_thread(lock.acquire, ())
    except OSError:
        return None
    finally:
        _thread.stack_size(usual)
    return lock
