"""Starting the model that is on a board, so that it leaves as much of the heap as it can."""

import gc
import sys

from .engine import Pacini
from .teaching import board_medium, usual_path
from .ui.board import BoardPacini

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def loaded(model: "dict[str, Any]", store: "str | None") -> BoardPacini:
    """Do the work of `pacini_fw.load`."""
    medium: Any = store or usual_path()  # Given a path, the medium's code stays in flash.
    if sys.implementation.name == "circuitpython":
        medium = board_medium(store)
        _compile_ahead(model)
    gc.collect()
    return _board(model, medium)


def unwired(model: "dict[str, Any]") -> Pacini:
    """A model with no pins, no console and no examples, on which to run the self-test."""
    return Pacini(model, board_medium("/.pacini-none"))


def _board(model: "dict[str, Any]", medium: "Any") -> BoardPacini:
    if not (model["watch"] or model["watchdog"]):
        return BoardPacini(model, medium)
    from .ui.unattended import UnattendedPacini

    if _has_journal(model):
        from .ui.journaling import JournalingPacini

        return JournalingPacini(model, medium)
    pacini = UnattendedPacini(model, medium)
    if model["watch"]:
        is_wanted = model["watch"]["journal"]
        pacini.no_journal = (
            "there is no writable file" if is_wanted else "it was flashed without one"
        )
    return pacini


def _has_journal(model: "dict[str, Any]") -> bool:
    if not (model["watch"] and model["watch"]["journal"]):
        return False
    if sys.implementation.name == "circuitpython":
        import storage  # type: ignore[import-not-found]

        return not storage.getmount("/").readonly
    return True


def _compile_ahead(model: "dict[str, Any]") -> None:
    """Have CircuitPython compile each joined file that the model will need, the largest first.

    Compiling takes tens of kB for a moment, which a running board may not have.
    """
    has_console, is_of_events = model["console"], model["job"] == "events"
    has_network = "network" in model["streams"][0]
    # A board that can watch or lacks teaching is short of heap, so small parts wait for first use.
    has_room = model["teaching"] and has_console and not model["watch"]
    wanted = (
        ("sampler", model["sensors"]),
        ("rows", has_network or is_of_events),
        ("events", is_of_events),
        ("listener", has_network),
        ("teacher", model["teaching"]),
        ("learning", model["job"] == "alarm"),
        ("watch", model["job"] == "alarm"),
        ("console", has_console),
        ("commands", has_console),
        ("lookout", model["watch"] or model["watchdog"]),
        ("stream", not is_of_events),
        ("watch_pipeline", model["watch"]),
        ("metered", model["metered"]),
        ("spotting" if is_of_events else "network_stream", has_network),
        ("battery", model["battery"]),
        ("watch_panel" if model["watch"] else "panel", model["panel"]),
        ("lessons", model["teaching"]),
        ("status", has_console),
        ("settings", has_room),
        ("feeding", has_room),
        ("button", has_room and model["panel"]),
    )
    if model["teaching"] and isinstance(model["taught"], str):
        __import__(model["taught"])
    names = [name for name, is_wanted in wanted if is_wanted] + list(model["classifiers"])
    for name in names + [wiring.get("module", wiring["driver"]) for wiring in model["sensors"]]:
        gc.collect()
        __import__("pacini_fw." + name)
    if _has_journal(model):
        gc.collect()
        try:
            __import__("pacini_fw.journal")
        except MemoryError:
            pass  # The board tries once more, and then says that it keeps none.
