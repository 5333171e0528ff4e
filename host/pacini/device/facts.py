"""What a board says of itself."""

from dataclasses import dataclass, replace
from typing import get_args

from pacini_fw import __version__

from ..compiler import mpy
from ..compiler.bundle import PACKAGE
from ..compiler.target import Architecture, Target
from ..deploy.boards import Board, identify, on_chip_of, with_pins
from ..errors import PaciniError
from .link import FLASH_AGAIN
from .repl import Repl

_OLDEST_CIRCUITPYTHON = 9
_PSRAM_BYTES = 500_000


@dataclass(frozen=True)
class Facts:
    """A connected board's runtime, version, name and free heap."""

    runtime: str
    version: tuple[int, ...]
    machine: str
    mpy_flags: int = 0
    heap_bytes: int = 0  # This is zero if the board was reached only through its drive.
    platform: str = ""

    def wired(self, named: Board | None, pins: str | None, needs_pins: bool = True) -> Board:
        """The board's description with the user's --pins, which also serve an unknown board."""
        return with_pins(on_chip_of(self.board(named, needs_pins and not pins), self.machine), pins)

    def board(self, named: Board | None = None, needs_pins: bool = False) -> Board:
        """The description of the board that the user `named`, or else of the one that this is.

        Raises PaciniError if the runtime does not suit, or the board is unknown and `needs_pins`.
        """
        if self.runtime == "circuitpython" and self.version[0] < _OLDEST_CIRCUITPYTHON:
            raise PaciniError(f"The board has CircuitPython {self.version[0]}. Install 9 or later.")
        if named and named.runtime != self.runtime:
            raise PaciniError(
                f"The board runs {self.runtime}, and its file is for {named.runtime}. "
                "See `pacini boards`, or leave --board out."
            )
        if board := named or identify(self.runtime, self.machine):
            return board
        if needs_pins:
            raise PaciniError(
                f"Pacini does not know the pins of {self.machine!r}. Give them as in --pins "
                "sda=6,scl=7, name a board or its TOML file with --board, or give --sensor none."
            )
        unknown: dict[str, object] = {
            "title": self.machine,
            "runtime": self.runtime,
            "heap_kb": 200,
        }
        if "ESP" in self.machine:  # Its machine code and its thread come out of what is free now.
            unknown |= {"heap_kb": max(self.heap_bytes // 1000 - 20, 60), "native_kb": 32}
            unknown |= {"radio_kb": 52}
        return Board.model_validate(unknown)

    def target(self, board: Board) -> Target:
        """What to compile for. Raises PaciniError if the board cannot load Pacini's .mpy files."""
        target = replace(board.target, platform=self.platform)
        if self.runtime == "circuitpython":
            return replace(target, heap_bytes=self.heap_bytes or target.heap_bytes)
        # From its lowest bit, `_mpy` has 8 bits of version, 2 of sub-version and 4 of architecture.
        version = self.mpy_flags & 0xFF, self.mpy_flags >> 8 & 3
        if version != (mpy.VERSION, mpy.SUB_VERSION):
            raise PaciniError(
                f"The board loads .mpy format {version[0]}.{version[1]}, and Pacini makes "
                f"{mpy.VERSION}.{mpy.SUB_VERSION}. Install MicroPython 1.23 or later."
            )
        architecture = dict(enumerate(get_args(Architecture), 1)).get(self.mpy_flags >> 10 & 0xF)
        # An ESP32's heap grows on demand, so what it calls free says little, unless it has PSRAM.
        is_planned = board.native_kb and self.heap_bytes < _PSRAM_BYTES
        heap = target.heap_bytes if is_planned else self.heap_bytes
        return replace(target, architecture=architecture, heap_bytes=heap, version=self.version)


def facts_of(repl: Repl) -> Facts:
    """Ask the board about itself."""
    repl.run("import gc, sys; gc.collect(); _i = sys.implementation")
    names = "_i.name, tuple(_i.version)[:3], getattr(_i, '_machine', ''), getattr(_i, '_mpy', 0)"
    return Facts(*repl.value(f"({names}, gc.mem_free(), sys.platform)"))


def check_release(repl: Repl) -> None:
    """Import Pacini on the board, and raise PaciniError if it is of another release."""
    repl.run(f"import {PACKAGE}")
    if repl.value(f"{PACKAGE}.__version__") != __version__:
        raise PaciniError(FLASH_AGAIN)
