"""Turns one sensor's samples into the features of one-off events."""

from array import array

from ..arrays import Shorts, shorts, words
from ..kernels import bank_layout, feature_layout, gate, gate_layout, parts, wide_sums
from .bank import Bank
from .hops import HopStream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# An event's spectrum is shifted right by these bits. In a model without whitening, this sets how
# much the spectrum weighs against the path (see `kernels.parts`) when examples are compared.
_SOUND_SHIFT = 2
_MOTION_SHIFT = 3


class GatedStream(HopStream):
    """Has `features` when an event has ended. While its gate is shut, only band 1 is on.

    `settings` start the array that `kernels.gate_layout` describes, and `shifts` end it. A hop must
    fit one batch.
    """

    def __init__(
        self, settings: "tuple[int, ...]", shifts: "tuple[int, ...]", **shared: "Any"
    ) -> None:
        super().__init__(**shared)
        self.bank = Bank(
            len(self.channels), shared["keeps"], shared["resonators"], [], self.hop_frames
        )
        self.bank.state[bank_layout.BATCH_SIZE] = bank_layout.BATCH
        state = (0,) * (gate_layout.GAINS - len(settings))
        self.gate = array("i", settings + state + tuple(self.gains) + shifts)
        self.rows = shorts(settings[gate_layout.MOST_HOPS] * settings[gate_layout.ROW_SIZE])
        self.rest_hops = settings[gate_layout.QUIET_HOPS]
        self._sums = words(self.bank.lanes * wide_sums.SIZE)
        self._spectrum_size = (self.bank.width - 2) * parts.SPECTRUM_PARTS
        path_channels = settings[gate_layout.PATH_CHANNELS]
        self._path_size = path_channels * parts.PATH_PARTS + 2 if path_channels else 0
        self.features = words(self._spectrum_size + self._path_size)
        for lane in range(gate_layout.GATE_BAND, self.bank.lanes, self.bank.width):
            self.bank.switch(lane, True)
        self.reset()

    def reset(self) -> None:
        super().reset()
        self._wake(False)
        for at in range(len(self._sums)):
            self._sums[at] = 0
        self.gate[gate_layout.FLOOR] = feature_layout.MISSING
        self.gate[gate_layout.AGE] = self.gate[gate_layout.SPOILED] = 0
        self.gate[gate_layout.NEWS] = 0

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

    def switch(self, lane: int, on: bool) -> None:
        """Do nothing, because the gate switches the bands."""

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

    def _listen(self, samples: Shorts, start: int, stop: int) -> int:
        return gate.listen(samples, start, stop, self.bank.state, self._sums, self.gate, self.rows)

    def _open_or_shut(self) -> None:
        is_open = self.gate[gate_layout.NEWS] == gate_layout.OPENED
        self._wake(is_open)
        if is_open:
            gate.catch_up(self.bank.state, self._sums, self.gate, self.rows)
        elif self.measured:
            self.peak = self.gate[gate_layout.PEAK]
            self.describe(0, 0, parts.HOP)

    def _wake(self, on: bool) -> None:
        bank = self.bank
        for lane in range(bank.lanes):
            if lane % bank.width > gate_layout.GATE_BAND:
                bank.switch(lane, on)
        bank.list_bands()
