"""The sample loop for one-off events: a decision for each, and none for the background."""

from .classify.trained import NO_GUESS
from .decisions import BANDS, FIRST, SECOND
from .features.gated import GatedStream
from .kernels import gate_layout
from .pipeline import Pipeline
from .result import Result, write_decimal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from io import StringIO
    from typing import Any

OTHER = "other"  # An event of this class gives no result.


class EventResult(Result):
    """The verdict on one event. `t` is when its gate closed."""

    start_ms = end_ms = 0

    @property
    def start(self) -> float:
        """When the event began, in seconds from the first sample."""
        return self.start_ms / 1000

    @property
    def end(self) -> float:
        """When the event ended, in seconds from the first sample."""
        return self.end_ms / 1000

    def write_keys(self, out: "StringIO") -> None:
        """Write the keys of any result, and then `start` and `end`."""
        super().write_keys(out)
        write_decimal(out, ', "start": ', self.start_ms, 1000)
        write_decimal(out, ', "end": ', self.end_ms, 1000)


class EventPipeline(Pipeline):
    """Takes the counts of one sensor through a gate, and queues a decision for each event."""

    kind_of_result = EventResult
    gives_events = True

    def __init__(self, model: "dict[str, Any]") -> None:
        super().__init__(model)
        self._other_excess: int = model["other_excess"]

    def progress(self) -> int:
        """Progress in hops, because hours may pass between two events, even when all is well."""
        return self._gated.hops_done

    def is_silent(self) -> bool:
        """Whether the last verdict is one that gives no result."""
        verdict = self.classifiers
        is_other = verdict.best != NO_GUESS and self.names[verdict.best] == OTHER
        return is_other and verdict.excess <= self._other_excess

    def _stream(self, tables: "dict[str, Any]") -> GatedStream:
        if "network" in tables:
            from .features.spotting import SpottingStream

            self._gated: GatedStream = SpottingStream(**tables)
        else:
            self._gated = GatedStream(**tables)
        return self._gated

    def _queue(self) -> None:
        if self.reports_all or not self.is_silent():
            ring, at = self.decisions.ring, self.decisions.push(self.hops_decided, self.classifiers)
            ring[at + BANDS] = self.classifiers.active.own_bands or self._gated.bank.width - 1
            ring[at + FIRST] = self._gated.hops_since(gate_layout.FIRST)
            ring[at + SECOND] = self._gated.hops_since(gate_layout.END)

    def _complete(self, result: "Any", at: int, hops: int) -> None:
        ring, time_ms = self.decisions.ring, self._gated.time_ms
        result.t_ms = time_ms(hops)
        result.start_ms = time_ms(hops - ring[at + FIRST])
        result.end_ms = time_ms(hops - ring[at + SECOND])
