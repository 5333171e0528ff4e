"""Turns one sensor's samples into a network's verdicts."""

from ..arrays import Shorts, Words
from ..kernels import bank_layout, convolve, gate, gate_layout, network_layout, waking
from .rows import RowStream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Listener(RowStream):
    """Runs a network on its rows. Every few hops it takes a `step`, which renews the verdict.

    `net` and `weights` are the arrays of `kernels.network_layout`. If it `sleeps`, it takes no
    steps while all is quiet. Its queues then keep that quiet, as the context of the next sound.
    """

    def __init__(self, net: Words, weights: Words, sleeps: bool, **shared: "Any") -> None:
        super().__init__(**shared)
        self.net, self._weights, self._sleeps = net, weights, sleeps
        self.step_hops = self.gate[gate_layout.MOST_HOPS]
        self.window_steps = self.gate[gate_layout.QUIET_HOPS] // self.step_hops
        self.attend_to_gate(True)
        self.reset()

    def reset(self) -> None:
        super().reset()
        net, self.steps = self.net, 0  # `steps` counts up to `window_steps`.
        net[network_layout.IS_FRESH], net[network_layout.DIGEST] = 1, 0
        first, pool = net[network_layout.LAYERS], net[network_layout.POOL]
        for layer in range(first, pool + network_layout.LAYER_SIZE, network_layout.LAYER_SIZE):
            net[layer + network_layout.NEXT] = net[layer + network_layout.QUEUE]
        self._stir(True)

    def room(self) -> int:
        """How many more samples it takes before it can next step."""
        hops = self.step_hops - self.gate[gate_layout.AGE] - 1
        return (hops * self.hop_frames + self.bank.state[bank_layout.HOP_LEFT]) * self.bank.channels

    def take(self, samples: Shorts, start: int, stop: int) -> None:
        """Take all of `samples[start:stop]`. `measured` then tells whether it has stepped."""
        self.measured = False
        while start < stop:
            start = self._listen(samples, start, stop)
            if self.gate[gate_layout.NEWS] == gate_layout.FULL:
                self._step()
            elif self.gate[gate_layout.NEWS]:
                self._stir(True)
                self._catch_up()

    def is_in_event(self) -> bool:
        return self.gate[gate_layout.STIRRED] != 0

    def _listen(self, samples: Shorts, start: int, stop: int) -> int:
        return waking.listen(samples, start, stop, self.bank.state, self.sums, self.gate, self.rows)

    def _catch_up(self) -> None:
        gate.catch_up(self.bank.state, self.sums, self.gate, self.rows)

    def _step(self) -> None:
        size = self.gate[gate_layout.ROW_SIZE]
        convolve.advance(self.rows, self.step_hops, size, self.net, self._weights)
        self.gate[gate_layout.AGE], self.measured = 0, True
        if self.steps < self.window_steps:
            self.steps += 1
        if self._sleeps and not self.gate[gate_layout.STIRRED]:
            self._stir(False)

    def _stir(self, is_awake: bool) -> None:
        self.wake(is_awake)
        self.gate[gate_layout.IS_AWAKE] = is_awake
        self.gate[gate_layout.STIRRED] = self.gate[gate_layout.QUIET_HOPS] if is_awake else 0
