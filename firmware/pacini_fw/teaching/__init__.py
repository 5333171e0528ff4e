"""Learning on the board, and keeping what was learned."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .media import Medium


def board_medium(path: "str | None" = None) -> "Medium":
    """The file at `path`; or else the place where this runtime keeps taught examples."""
    if not path and sys.implementation.name == "circuitpython":
        # CircuitPython's drive is read-only to the board while a computer may write to it.
        from microcontroller import nvm  # type: ignore[import-not-found]

        from .nvm import nvm_medium

        return nvm_medium(nvm, sys.platform)
    from .files import FileMedium

    return FileMedium(path or usual_path())


def usual_path() -> str:
    """The store's file. The stm32, mimxrt, nrf, renesas-ra and alif ports mount `/flash` only."""
    return ("/flash" if "/flash/lib" in sys.path else "") + "/pacini-examples.bin"


def file_size(path: str) -> int:
    """The size of a file, or -1 if it is not there."""
    try:
        return int(os.stat(path)[6])
    except OSError:
        return -1
