"""What differs between MicroPython and CircuitPython. Both modules offer the same names."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING or sys.implementation.name != "circuitpython":
    from . import on_micropython as runtime
else:
    from . import on_circuitpython as runtime

__all__ = ["runtime"]
