"""Learning on the board, and keeping what was learned."""

import sys

from .media import Medium


def board_medium(path: "str | None" = None) -> Medium:
    """The file at `path`; or else the place where this runtime keeps taught examples."""
    if not path and sys.implementation.name == "circuitpython":
        # CircuitPython's drive is read-only to the board while a computer may write to it.
        from microcontroller import nvm  # type: ignore[import-not-found]

        from .nvm import nvm_medium

        return nvm_medium(nvm, sys.platform)
    from .files import FileMedium  # A medium is imported only where it is used, to spare the heap.

    # The stm32, mimxrt, nrf, renesas-ra and alif ports have no filesystem at the root.
    root = "/flash" if "/flash/lib" in sys.path else ""
    return FileMedium(path or root + "/pacini-examples.bin")
