"""The lines that a board prints, once they are parsed."""

from collections.abc import Mapping
from typing import Any


def later(message: Mapping[str, Any], seconds: float) -> dict[str, Any]:
    """A result or a notice, with `seconds` added to any time in it."""
    moved = dict(message)
    for key in moved.keys() & {"t", "start", "end"}:
        moved[key] = round(max(moved[key] + seconds, 0), 3)
    if "t_ms" in moved:
        moved["t_ms"] += round(1000 * seconds)
    return moved
