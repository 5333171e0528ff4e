"""What the gate of events and a network's listener share: a row of values for each hop."""

from array import array

from ..arrays import shorts, words
from ..kernels import bank_layout, feature_layout, gate_layout, wide_sums
from .bank import Bank
from .hops import HopStream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class RowStream(HopStream):
    """Keeps `rows` while its `gate` has all bands on. Otherwise only the gate's band is on.

    `settings` start the array that `kernels.gate_layout` describes, and `shifts` end it. A hop must
    fit one batch, if the gate is ever shut or the rows hold means.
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
        self.rows = shorts(0)
        self.sums = words(self.bank.lanes * wide_sums.SIZE)

    def reset(self) -> None:
        super().reset()
        self.wake(False)
        for at in range(len(self.sums)):
            self.sums[at] = 0
        self.gate[gate_layout.FLOOR] = feature_layout.MISSING
        self.gate[gate_layout.AGE] = self.gate[gate_layout.SPOILED] = 0
        self.gate[gate_layout.NEWS] = 0

    def switch(self, lane: int, on: bool) -> None:
        """Do nothing, because the gate switches the bands."""

    def attend_to_gate(self, on: bool) -> None:
        """Turn the gate's band on or off. The rows get their memory when it is first turned on."""
        if on and not self.rows:
            self.rows = shorts(self.gate[gate_layout.MOST_HOPS] * self.gate[gate_layout.ROW_SIZE])
        for lane in range(gate_layout.GATE_BAND, self.bank.lanes, self.bank.width):
            self.bank.switch(lane, on)
        self.wake(False)
        self.gate[gate_layout.AGE] = 0

    def wake(self, on: bool) -> None:
        """Turn the band-pass bands on or off."""
        bank = self.bank
        for lane in range(bank.lanes):
            if lane % bank.width > gate_layout.GATE_BAND:
                bank.switch(lane, on)
        bank.list_bands()
