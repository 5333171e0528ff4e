"""Turns one sensor's samples into the features of a sliding window."""

from array import array

from ..arrays import Shorts, words
from ..kernels import bank_layout, batch, feature_layout, kinds, measure, wide_sums
from .bank import Bank
from .hops import HopStream
from .window import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PROBE_FIELDS = 4  # A probe has a kind, a slot, a lane and another lane.


class Stream(HopStream):
    """Turns one sensor's samples into `features`, which describe the newest whole window.

    They are renewed after each hop. All bands start off. With `edges`, `features` ends with a
    histogram for each channel, made from that channel's first `pooled` features.
    """

    def __init__(
        self,
        hops: int,
        exponential: bool,
        features: "tuple[int, ...]",
        pooled: int,
        edges: "tuple[int, ...]",
        **shared: "Any",
    ) -> None:
        from .slots import Slots  # A board frees this module once the model is built.

        super().__init__(**shared)
        channels, self.hops, self.pooled = self.channels, hops, pooled
        slots = Slots(self.gains, features)
        keeps, resonators = shared["keeps"], shared["resonators"]
        self.bank = Bank(
            len(channels), keeps, resonators, slots.probes, self.hop_frames, slots.lanes
        )
        self.window = Window(slots.plain, slots.size, self.hop_frames, hops, exponential)
        self._rows, self._floors = slots.rows, slots.floors
        self._probes = array("H", [field for probe in slots.probes for field in probe])
        self._edges = array("i", edges)
        self._bins = len(edges) // len(channels) + 1 if edges else 0
        self._count = len(features) // 3
        self.features = words(self._count + self._bins * len(channels))
        self.reset()

    def reset(self) -> None:
        """Forget all samples. The next one starts a window."""
        super().reset()
        self.window.reset()
        for at in range(0, len(self._floors), feature_layout.FLOOR_SIZE):
            self._floors[at] = feature_layout.MISSING

    def feed(self, samples: Shorts, start: int, stop: int) -> int:
        """Take whole frames from `samples[start:stop]` as far as the end of a hop.

        Returns the position reached. `measured` then tells whether there are new features.
        """
        self.measured = False
        if self.bank.list_is_stale:
            self.bank.list_bands()
        start = batch.advance(samples, start, stop, self.bank.state, self.window.hop)
        if not self.bank.state[bank_layout.HOP_LEFT]:
            self._close_hop()
        return start

    def switch(self, lane: int, on: bool) -> None:
        """Turn a lane on or off. Features that need it are missing until it has settled."""
        bank, window = self.bank, self.window
        if bank.on[lane] == on:
            return
        bank.switch(lane, on)
        settling = 0
        if bank.state[bank_layout.STAGED] >= 0:
            into_hop = window.hop_frames - bank.state[bank_layout.HOP_LEFT]
            frames = into_hop + bank.settling_frames[lane % bank.width]
            settling = (frames - 1) // window.hop_frames + 1
        if (slot := bank.slot_of(lane)) >= 0:
            window.switch(slot, on, settling)
        for at in range(0, len(self._probes), _PROBE_FIELDS):
            if lane == self._probes[at + 2] or lane == self._probes[at + 3]:
                self._switch_probe(at, settling)

    def _switch_probe(self, at: int, settling: int) -> None:
        probes, on = self._probes, self.bank.on
        both_on = bool(on[probes[at + 2]] and on[probes[at + 3]])
        self.bank.switch_probe(at // _PROBE_FIELDS, both_on)
        self.window.switch(probes[at + 1], both_on, settling)
        if probes[at] & kinds.NEEDS_SECOND_SUM:
            self.window.switch(probes[at + 1] + wide_sums.SIZE, both_on, settling)

    def _close_hop(self) -> None:
        self.window.close_hop()
        self.bank.state[bank_layout.HOP_LEFT] = self.hop_frames
        self.hops_done += 1
        self.measured = self.hops_done >= self.first_hops
        if self.measured:
            self._measure(self.window)
            if self._bins:
                self._pool(self.bank.channels)

    def _measure(self, window: Window) -> None:
        measure.measure(
            self._rows,
            self._count,
            self._floors,
            window.total,
            window.waits,
            window.frames,
            self.features,
        )

    def _pool(self, channels: int) -> None:
        measure.histogram(
            self.features, self.pooled, self._edges, self._bins, channels, self._count
        )
