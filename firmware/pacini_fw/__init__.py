"""Pacini's firmware. Samples flow one way: sensors -> features -> classify -> ui."""

import gc
import sys

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from typing import Any

    # A program may use these names in its annotations, which no board evaluates.
    from .result import Result as Result
    from .ui.board import BoardPacini as BoardPacini

    Event = dict[str, object]

__version__ = "0.3.0"

# While the model loads, garbage is collected each time this much is allocated. That packs the
# long-lived objects together, so that the free heap stays in one piece.
_TIDY_BYTES = 10_000

latest: "BoardPacini | None" = None  # The host stops this program before it resets the board.
heap_bytes: "int | None" = None  # For an ESP32, the host sets the size that the heap is to have.


def load(store: "str | None" = None) -> "BoardPacini":
    """Start the model that is on this board. `store` names another file for taught examples."""
    global latest
    if latest:
        latest.end_guard()
    latest = None
    usual = gc.threshold() if hasattr(gc, "threshold") else 0
    try:
        if usual:
            gc.threshold(_TIDY_BYTES)
        latest = _loaded(store)
    finally:
        # An ESP32's heap would take Wi-Fi's memory if it fell into pieces, so it stays tidy.
        if usual > 0 or (usual and not heap_bytes):
            gc.threshold(usual)
    return latest


def _loaded(store: "str | None") -> "BoardPacini":
    global heap_bytes
    if heap_bytes:
        from .esp32_heap import grow_heap

        new_part = grow_heap(heap_bytes)
        heap_bytes = None if new_part is None else heap_bytes
    if sys.implementation.name == "circuitpython":
        from .loading import loaded  # Compiling the code takes the most heap, so it comes first.
    # On MicroPython the tables come first, and the code then fills the gaps that they leave.
    model: dict[str, Any] = __import__("pacini_fw.model", None, None, ["MODEL"]).MODEL
    del sys.modules["pacini_fw.model"], globals()["model"]
    from .loading import loaded
    from .memory import let_go

    let_go("pacini_fw.esp32_heap")
    pacini = loaded(model, store)
    let_go("pacini_fw.building")  # The host joins all start-up code into this file.
    pacini.finish_loading()
    return pacini
