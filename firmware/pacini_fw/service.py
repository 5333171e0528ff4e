"""What the host's commands run on a board, beside a model's own loop."""

from .recorder import listen, measure, stream, stream_quickly
from .selftest import checksum
from .sensors.sampler import Sampler
from .teaching import board_medium

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .engine import Pacini

__all__ = ["Sampler", "board_medium", "checksum", "listen", "measure", "stream", "stream_quickly"]


def on_trial(model: "dict[str, Any]") -> "Pacini":
    """Build a model that the host has sent. Recording needs none of the code that this loads."""
    from .loading import unwired

    return unwired(model)
