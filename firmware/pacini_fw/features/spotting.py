"""Finding events in a running signal by a network, while the gate still cuts out taught ones."""

from ..arrays import Shorts, words
from ..kernels import feature_layout, gate_layout, network_layout
from .gated import GatedStream
from .listener import Listener
from .spotter import WAIT_STEPS, Spotter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A taught example has its say only when the gate closes. So the network waits this much longer for
# an open gate to fall quiet, and if it does, waits on until it closes.
_STEPS_FOR_THE_GATE = 4
_STEPS_IN_QUIET = 1000


class SpottingStream(GatedStream):
    """Its `features` are those of the gate's cut, followed by the network's verdict.

    Where only the network found the event, the cut's features are MISSING. Where only the gate did,
    the verdict is OTHER. `lengths` has each class's usual number of hops.
    """

    def __init__(
        self, network: "dict[str, Any]", limit: int, lengths: "tuple[int, ...]", **shared: "Any"
    ) -> None:
        self.listener = Listener(**network)
        self._spotter = Spotter(limit, self.listener.window_steps)
        self._limit, self._lengths = limit, lengths
        self._listens, self._cuts = True, False
        self._first_ago = self._end_ago = 0  # These are as `hops_since` gives them.
        super().__init__(**shared)
        self._verdict_at = len(self.features)
        self.features = words(self._verdict_at + network_layout.VERDICT_SIZE)

    def reset(self) -> None:
        super().reset()
        self.listener.reset()
        self._spotter.reset()

    def serve(self, listens: bool, needs_cuts: bool, bias: int) -> None:
        self._spotter.limit = self._limit + bias
        if listens != self._listens:
            self._listens = listens
            self.listener.reset()
            self._spotter.reset()
        if (cuts := needs_cuts or not listens) != self._cuts:
            self.attend_to_gate(cuts)
            self._cuts = cuts

    def feed(self, samples: Shorts, start: int, stop: int) -> int:
        if not self._listens:
            return super().feed(samples, start, stop)
        stop = min(stop, start + self.listener.room())
        stop = super().feed(samples, start, stop)
        self.listener.take(samples, start, stop)
        self._attend(self.listener)
        return stop

    def is_in_event(self) -> bool:
        return super().is_in_event() or (self._listens and self.listener.is_in_event())

    def hops_since(self, row: int) -> int:
        if self.features[0] != feature_layout.MISSING:
            return super().hops_since(row)
        return min(self._first_ago if row == gate_layout.FIRST else self._end_ago, self.hops_done)

    def _begin(self) -> None:
        """Leave the gate's band off, until teaching or another classifier needs it."""

    def _attend(self, listener: Listener) -> None:
        if not self._cuts:  # The floor is then ready for the `levels` command, and for teaching.
            self.gate[gate_layout.FLOOR] = listener.gate[gate_layout.FLOOR]
        is_due = listener.measured and self._is_due(listener.net)
        if is_due and not self.measured:
            self.features[0], self.measured = feature_layout.MISSING, True
        if self.measured:
            self._append_verdict(self._spotter, self._verdict_at)

    def _is_due(self, net: "Any") -> bool:
        wait = WAIT_STEPS
        if self.gate[gate_layout.AGE]:
            is_quiet = self.gate[gate_layout.AGE] > self.gate[gate_layout.END]
            wait += _STEPS_IN_QUIET if is_quiet else _STEPS_FOR_THE_GATE
        return self._spotter.see(net[network_layout.BEST], net[network_layout.MARGIN], wait)

    def _append_verdict(self, spotter: Spotter, at: int) -> None:
        net = self.listener.net
        self.features[at] = spotter.best if spotter.peak else net[network_layout.OTHER]
        self.features[at + network_layout.MARGIN] = spotter.peak or network_layout.MOST_VALUE
        self.features[at + network_layout.DIGEST] = net[network_layout.DIGEST]
        self._end_ago = max(spotter.age - 1, 0) * self.listener.step_hops
        self._first_ago = self._end_ago + self._lengths[spotter.best]
        spotter.close()
