"""What a network's --sensitivity trades: events that are heard, against false ones."""

from typing import NamedTuple

from ..jobs.events.network import Spotting
from .plot import Axis

_FEWEST_AN_HOUR = 0.1


class Curve(NamedTuple):
    """Each point has a sensitivity, and its place across and up."""

    x: Axis
    y: Axis
    points: list[tuple[float, float, float]]


def curve(spotting: Spotting) -> Curve:
    """The share of events heard against the false events an hour, at several sensitivities."""
    rows = [
        (one, 100 * heard, max(false, _FEWEST_AN_HOUR))
        for one, heard, false in spotting.trade_off()
    ]
    _, heard, false = zip(*rows, strict=True)
    x = Axis(min(false) / 1.5, 2 * max(false), logarithmic=True)
    y = Axis(max(min(heard) - 5, 0), 100, upright=True)
    return Curve(x, y, [(one, x(across), y(up)) for one, up, across in rows])
