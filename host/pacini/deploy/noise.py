"""Whether one motion sensor can stand in for another, as far as noise and resolution go."""

import math
from collections.abc import Sequence

from ..model import units
from ..model.origin import Levels, Recorder, levels_of
from .boards import Board
from .deployment import Deployment
from .wiring import Wiring

_MATTERS_DB = 3  # A change of about this much takes a class out of the range that was learned.


def recorder_of(wirings: Sequence[Wiring], board: Board) -> Recorder | None:
    """The name and noise of the first of these sensors whose noise is known."""
    for wiring in wirings:
        name = wiring.sensor.name
        if noise := wiring.sensor.noise(board.sensors[name], wiring["rate_hz"]):
            return Recorder(sensor=name, noise=levels_of(noise))
    return None


def noise_news(deployment: Deployment) -> list[str]:
    """Warn if this sensor's noise will shift the level of the quietest trained class."""
    origin, board = deployment.model.origin, deployment.footprint.board
    new = recorder_of(deployment.setup.sensors, board)
    if not origin or not new or new == origin.recorder:
        return []
    old: Levels = origin.recorder.noise if origin.recorder else {}
    news = []
    for quantity, unit in (("m/s2", "mg"), ("rad/s", "deg/s")):
        if not (quietest := origin.quietest.get(quantity)) or quantity not in new.noise:
            continue
        # The old sensor's noise is replaced by the new one's. If the old is unknown, the two are
        # taken to be equal, and neither can exceed the level that was recorded.
        lost = min(old.get(quantity, new.noise[quantity]), quietest)
        expected = math.sqrt(quietest**2 - lost**2 + new.noise[quantity] ** 2)
        change_db, size = 20 * math.log10(expected / quietest), units.base(unit)[1]
        if abs(change_db) >= _MATTERS_DB:
            news.append(
                f"This {board.described(new.sensor).label} is "
                f"{'noisier or coarser' if change_db > 0 else 'quieter'} than the sensor that "
                f"made the recordings. The quietest class was {quietest / size:.2g} {unit} RMS, "
                f"and will read about {expected / size:.2g}, so it may be mistaken or unknown. "
                "Record again with this sensor."
            )
    return news
