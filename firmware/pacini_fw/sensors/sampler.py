"""All of a board's sensors, delivering together or not at all."""

from ..runtimes import runtime
from .source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..arrays import Shorts
    from .source import Report

_LONGEST_NAP_MS = 45  # short enough to notice a tap on the button


class Sampler:
    """Hands counts to `take`. After any break it first calls `resume` with its length in ms."""

    def __init__(
        self,
        wirings: "list[dict[str, Any]]",
        take: "Callable[[Shorts, int, int], None]",
        resume: "Callable[[int], None]",
        report: "Report",
    ) -> None:
        self.sources = [Source(wiring, report) for wiring in wirings]
        # Waking with a buffer a third full leaves the rest for a classification.
        thirds = [333 * s.driver.capacity // s.driver.rate_hz for s in self.sources]
        self.nap_ms = min(_LONGEST_NAP_MS, min(thirds))
        self._take, self._resume = take, resume
        self.steady = False
        self._delivered_at = None

    def poll(self) -> None:
        flowing = True
        for sensor in range(len(self.sources)):
            source = self.sources[sensor]
            size = source.read()
            if not source.flowing:
                self.steady = flowing = False
            elif size and self.steady:
                self._take(source.counts, size, sensor)
        if flowing:
            if not self.steady:
                self.steady = True
                first = self._delivered_at is None
                self._resume(0 if first else max(0, runtime.since_ms(self._delivered_at)))
            self._delivered_at = runtime.ticks_ms()

    def check(self) -> None:
        for source in self.sources:
            if source.problem:
                raise OSError(source.name + ": " + source.problem)

    def stop(self) -> None:
        """The next poll starts them again."""
        self.steady = False
        for source in self.sources:
            source.stop()
