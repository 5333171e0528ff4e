"""Reads all of a board's sensors, and delivers samples only while every one of them works."""

from .. import limits
from ..runtimes import runtime
from .source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..arrays import Shorts
    from .source import Report


class Sampler:
    """Reads the sensors, and calls `take(counts, start, end, sensor_number)` with their samples.

    After a break in the samples, it first calls `resume` with the length of the break in ms.
    """

    def __init__(
        self,
        wirings: "list[dict[str, Any]]",
        take: "Callable[[Shorts, int, int, int], None]",
        resume: "Callable[[int], None]",
        report: "Report",
    ) -> None:
        self.sources = [Source(wiring, number, report) for number, wiring in enumerate(wirings)]
        self._polled = [source for source in self.sources if source.driver.is_polled]
        self.due_ms = min(source.driver.due_ms() for source in self.sources)
        self.buffer_ms = 3 * self.due_ms
        self._take, self._resume = take, resume
        self.steady = self._has_slept = False
        self._lap_ms = 0  # This is the time between the last two reads.
        # The length of the present break is None before any sample.
        self._gap_ms: int | None = None
        self._read_at = runtime.ticks_ms()
        self.has_rings = self._broke = False
        self._may_drain = False  # True only while no other method is using the sensors.
        self._has_begun = False  # True if `drain` saw the samples start, and `resume` is still due.
        # A sleep fills the smallest buffer only to seven eighths, as a sensor may run a tenth fast.
        full_ms = min(875 * one.driver.capacity // one.driver.rate_hz for one in self.sources)
        self._sleep_ms = min(full_ms - limits.WAKING_MS, limits.LONGEST_WAIT_MS)

    def nap_ms(self) -> int:
        """How long a loop may sleep, and still have two thirds of the buffers for its own work."""
        nap_ms = min(limits.LONGEST_NAP_MS, self.due_ms)
        for source in self._polled:
            nap_ms = min(nap_ms, source.wait_ms())
        return nap_ms

    def longest_nap_ms(self) -> int:
        """How long a loop may sleep if it has no other work."""
        if self._polled or not self.steady:
            return self.nap_ms()
        left_ms = self._sleep_ms - (runtime.ticks_ms() - self._read_at & runtime.TICKS_MASK)
        return left_ms if left_ms > 0 else 0

    def is_polled(self) -> bool:
        """Whether some sensor has no buffer, and must be read at each sample."""
        return bool(self._polled)

    def count_late(self) -> int:
        """How many samples polling has not taken on time."""
        return sum(source.driver.late for source in self._polled)

    def poll(self) -> None:
        """Read each sensor and hand over what came. Call it at least every `nap_ms`."""
        # `steady` stays False until the end, so an exception leaves a break and not a silent jump.
        self._may_drain = False
        steady, self.steady = self.steady, False
        if self._has_begun:
            self._begin()
        flowing = not self._broke and self._read()
        if not (steady and flowing) or self._has_slept:
            self._recover(steady, flowing)
        # Delivering a ring's backlog is slow, so the sensors are read between its parts.
        while flowing and self._deliver():
            if not (flowing := self._read()):
                self._recover(True, False)
        self.steady, self._may_drain = flowing, self.has_rings

    def drain(self) -> None:
        """While nobody polls, move samples into the rings, or start the sensors and warm them up.

        A timer calls it, between any two bytecodes of the program or of this class.
        """
        if not self._may_drain or self._broke or 2 * runtime.since_ms(self._read_at) <= self.due_ms:
            return
        if not self.steady:
            self.steady = self._has_begun = self._read()
            self._skip_lap()
            return
        for source in self.sources:
            if source.is_full():  # The next poll counts the samples that are lost.
                return
        self._broke = True  # An exception must leave a break, and not a silent jump.
        self._broke = not self._read()

    def keep(self, ms: int) -> None:
        """Give each sensor a ring that holds `ms` of samples, for `drain` to fill.

        Nothing is done if the sensors' own buffers last that long, or the runtime has no timer.
        May raise MemoryError.
        """
        self.has_rings = self._may_drain = False
        if ms > self.buffer_ms and runtime.HAS_TIMERS and not self._polled:
            self.poll()
            for source in self.sources:
                source.make_ring(ms, self.buffer_ms)
            self.has_rings = self._may_drain = True

    def problem(self) -> "str | None":
        """What is wrong with the first sensor that is not working, if any."""
        for source in self.sources:
            if source.problem:
                return source.name + ": " + source.problem
        return None

    def check(self) -> None:
        """Raise OSError if a sensor has a problem."""
        if problem := self.problem():
            raise OSError(problem)

    def stop(self) -> None:
        """Stop the sensors until the next `poll`."""
        self._may_drain = self.steady = self._has_slept = self._has_begun = False
        if self._gap_ms is not None:  # What waits in the rings is dropped, and so joins the gap.
            self._gap_ms += self.sources[0].waiting_ms()
        for source in self.sources:
            source.empty()
            source.stop()

    def forget_gap(self) -> None:
        """Forget the present break, so that time is counted from the next sample."""
        self._gap_ms = 0 if self.steady else None

    def pass_gap(self) -> None:
        """Call `resume` with the length of the break so far, without waiting for its end."""
        if self._gap_ms:
            self._resume(self._gap_ms)
            self._gap_ms = 0

    def acknowledge_motion(self) -> bool:
        """Clear the first sensor's movement interrupt, and return whether it was set."""
        self._may_drain = False
        try:
            return bool(self.sources[0].driver.moved())  # type: ignore[attr-defined]
        except OSError:
            return False  # The next read reports the fault.

    def begin_sleep(self) -> None:
        """Let the first sensor's buffer overflow. The next poll resumes from its newest frames."""
        self._may_drain = False
        self._has_slept = self.sources[0].has_slept = True

    def _read(self) -> bool:
        """Read every sensor, and return whether all of them are giving samples."""
        now, flowing = runtime.ticks_ms(), True
        self._lap_ms, self._read_at = now - self._read_at & runtime.TICKS_MASK, now
        for source in self.sources:
            flowing = source.read(now) and flowing
        return flowing

    def _deliver(self) -> bool:
        """Hand each sensor's oldest counts to `take`, and return whether more are waiting."""
        is_more = False
        for source in self.sources:
            is_more = source.hand_over(self._take) or is_more
        return is_more

    def _recover(self, was_steady: bool, flowing: bool) -> None:
        """Resume after a sleep or a break. A gap is summed poll by poll, because ticks wrap."""
        self._broke = self._has_slept = False
        if was_steady and flowing:
            self._resume(max(0, self._lap_ms - self.sources[0].waiting_ms()))
            return
        while was_steady and self.has_rings and self._deliver():
            pass  # The samples from before the break are good, so they are delivered.
        self._skip_lap()
        if flowing:
            self._begin()

    def _skip_lap(self) -> None:
        """Drop the samples that wait, and count the time since the read before as a gap."""
        for source in self.sources:
            source.empty()
        if self._gap_ms is not None:
            self._gap_ms += self._lap_ms

    def _begin(self) -> None:
        self._resume(self._gap_ms or 0)
        self._gap_ms, self._has_begun = 0, False
