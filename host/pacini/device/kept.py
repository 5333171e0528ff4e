"""Reading what a board was last flashed with, so that `flash` drops none of it by accident."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pacini_fw import __version__

from ..compiler.bundle import PACKAGE, RECORD
from ..deploy.boards import Board, with_pins
from ..deploy.choices import Choices
from ..deploy.sensors import SENSORS
from ..errors import PaciniError
from . import drive
from .diagnosis.firmware import Held, held_by
from .repl import BoardError, Repl


def choices_on(repl: Repl, usual: Board) -> Choices:
    """Those of the last `flash` or `export`. An older release is compared with its `usual` pins."""
    # A package at the root is the live one of an install that was interrupted.
    for folder in ("", "/lib"):
        with suppress(BoardError):
            path = f"{repl.root}{folder}/{PACKAGE}/{RECORD}"
            return _parsed(repl.value(f"open({path!a}, 'rb').read()"))
    with suppress(BoardError):
        if repl.value(f"__import__({PACKAGE!a}).__version__") != __version__:
            held = held_by(repl)
            repl.enter()  # Its model may have left little memory.
            return _as_wired(held, usual)
    return Choices()


def choices_on_drive(folder: Path) -> Choices:
    """The same, from a CircuitPython board's drive."""
    record = drive.installed(folder).get(RECORD)
    return _parsed(record) if record else Choices()


def _parsed(record: bytes) -> Choices:
    try:
        return Choices.model_validate_json(record)
    except ValueError:  # It is damaged. With no tables that can be used, `flash` asks for --board.
        return Choices(tables={})


def _as_wired(held: Held, usual: Board) -> Choices:
    """Releases up to 0.2 kept no record, but their model holds the pins."""
    changes = _changes("panel", held.panel or {}, usual.panel)
    for wiring in held.wirings:
        if (name := wiring["driver"]) in SENSORS:
            keys = (*SENSORS[name].pins.pin_keys, "bus", *SENSORS[name].ranges)
            pins = {key: wiring.get(key) for key in keys}
            changes += _changes(name, pins, usual.sensors.get(name))
    if not changes:
        return Choices()
    try:
        return Choices.of(with_pins(usual, ",".join(changes)), False, False)
    except PaciniError:
        return Choices(tables={})


def _changes(table: str, found: dict[str, Any], usual: object) -> list[str]:
    return [
        f"{table}.{key}={value}"
        for key, value in found.items()
        if value is not None and value != getattr(usual, key, None)
    ]
