"""Turns one sensor's samples into the features of one-off events."""

from ..arrays import Shorts, words
from ..kernels import gate, gate_layout, parts
from .rows import RowStream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# An event's spectrum is shifted right by these bits. In a model without whitening, this sets how
# much the spectrum weighs against the path (see `kernels.parts`) when examples are compared.
_SOUND_SHIFT = 2
_MOTION_SHIFT = 3


class GatedStream(RowStream):
    """Has `features` when an event has ended."""

    def __init__(self, **shared: "Any") -> None:
        super().__init__(**shared)
        self.rest_hops = self.gate[gate_layout.QUIET_HOPS]
        self.peak = 0  # Making the attribute in the sample loop would allocate.
        self._spectrum_size = (self.bank.width - 2) * parts.SPECTRUM_PARTS
        path_channels = self.gate[gate_layout.PATH_CHANNELS]
        self._path_size = path_channels * parts.PATH_PARTS + 2 if path_channels else 0
        self.features = words(self._spectrum_size + self._path_size)
        self._begin()
        self.reset()

    def feed(self, samples: Shorts, start: int, stop: int) -> int:
        if self.gate[gate_layout.NEWS] >= gate_layout.CLOSED:
            # AGE outlasts the closing of the gate, so the event can be read until the next `feed`.
            self.gate[gate_layout.AGE] = 0
        start = self._listen(samples, start, stop)
        self.hops_done += self.gate[gate_layout.HOPS]
        self.measured = self.gate[gate_layout.NEWS] == gate_layout.CLOSED
        if self.gate[gate_layout.NEWS]:
            self._open_or_shut()
        return start

    def is_in_event(self) -> bool:
        return self.gate[gate_layout.AGE] != 0

    def hops_since(self, row: int) -> int:
        """The hops from the event's FIRST or END row to the hop that closed the gate."""
        return self.gate[gate_layout.AGE] - self.gate[row]

    def describe(self, later_start: int, later_end: int, step: int) -> None:
        """Fill `features`. Training varies an event by moving its ends and altering `step`."""
        centre = parts.centre_of(self.gate, self.rows) + (later_start + later_end) * parts.HOP // 2
        shift = _MOTION_SHIFT if self._path_size else _SOUND_SHIFT
        parts.spectrum(self.gate, self.rows, centre, step, shift, self.features)
        if self._path_size:
            first = max(self.gate[gate_layout.FIRST] + later_start, 0)
            end = max(self.gate[gate_layout.END] + later_end, first + 1)
            parts.path(self.gate, self.rows, first, end, self.features, self._spectrum_size)

    def _begin(self) -> None:
        self.attend_to_gate(True)

    def _listen(self, samples: Shorts, start: int, stop: int) -> int:
        return gate.listen(samples, start, stop, self.bank.state, self.sums, self.gate, self.rows)

    def _open_or_shut(self) -> None:
        is_open = self.gate[gate_layout.NEWS] == gate_layout.OPENED
        self.wake(is_open)
        if is_open:
            gate.catch_up(self.bank.state, self.sums, self.gate, self.rows)
        elif self.measured:
            self.peak = self.gate[gate_layout.PEAK]
            self.describe(0, 0, parts.HOP)
