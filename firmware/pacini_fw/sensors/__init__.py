"""Sensor drivers, and the sampler that keeps them running.

The sensor `NAME` is driven by the class that `NAME.py` calls `DRIVER`: see `driver.py`.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def driver_named(name: str) -> "Any":
    """The driver class of that module. Drivers are imported only when used, to spare the heap."""
    __import__("pacini_fw.sensors." + name)
    return sys.modules["pacini_fw.sensors." + name].DRIVER
