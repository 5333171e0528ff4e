"""A sliding window's features, followed by a network's verdict on the same samples."""

from ..arrays import Shorts, words
from ..kernels import feature_layout, measure, network_layout
from .listener import Listener
from .stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class NetworkStream(Stream):
    """The verdict is MISSING until the network has been listening for a whole window."""

    def __init__(self, network: "dict[str, Any]", **shared: "Any") -> None:
        self.listener, self._listens = Listener(**network), False
        super().__init__(**shared)
        self._verdict_at = len(self.features)
        self.features = words(self._verdict_at + network_layout.VERDICT_SIZE)

    def reset(self) -> None:
        super().reset()
        self.listener.reset()

    def serve(self, listens: bool, needs_cuts: bool, bias: int) -> None:
        if listens != self._listens:
            self._listens = listens
            self.listener.reset()

    def feed(self, samples: Shorts, start: int, stop: int) -> int:
        stop = super().feed(samples, start, stop)
        if self._listens:
            self.listener.take(samples, start, stop)
        if self.measured:
            self._append_verdict(self.listener, self._verdict_at)
        return stop

    def _append_verdict(self, listener: Listener, at: int) -> None:
        if listener.steps == listener.window_steps:
            measure.copy(listener.net, network_layout.VERDICT_SIZE, self.features, at)
        else:
            self.features[at] = feature_layout.MISSING
