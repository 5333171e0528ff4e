"""A stream that also measures how much its accelerometer shakes, in physical units."""

from ..arrays import Shorts, Words, shorts
from ..kernels import bank_layout, meter_layout, metering, reading
from .stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class MeteredStream(Stream):
    """Renews its `reading` with its features. `kernels.meter_layout` describes that and `meter`."""

    def __init__(self, meter: Words, cosines: Shorts, **shared: "Any") -> None:
        self._meter, self._cosines = meter[:], cosines
        self._recent = shorts(meter[meter_layout.AXES] * meter[meter_layout.SPANS] * len(cosines))
        self._work = shorts(2 * len(cosines))
        self.reading = shorts(meter_layout.READING_SIZE)
        super().__init__(**shared)

    def reset(self) -> None:
        """Forget all samples. The next one starts a window."""
        super().reset()
        metering.restart(self._meter)

    def feed(self, samples: Shorts, start: int, stop: int) -> int:
        """Take whole frames as far as the end of a hop, and return the position reached."""
        self.measured = False
        if self.bank.list_is_stale:
            self.bank.list_bands()
        start = self._advance(samples, start, stop)
        if not self.bank.state[bank_layout.HOP_LEFT]:
            self._close_hop()
            if self.measured:
                reading.read(self._meter, self._recent, self._cosines, self._work, self.reading)
            metering.begin_hop(self._meter)
        return start

    def _advance(self, samples: Shorts, start: int, stop: int) -> int:
        return metering.advance(
            samples, start, stop, self.bank.state, self.window.hop, self._meter, self._recent
        )
