"""Knowing whether windows are still being judged, and feeding the watchdog only while they are."""

from ..runtimes import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..engine import Pacini

WATCHDOG_MS = 8000  # This is nearly the longest that an RP2040's watchdog can count.
_START_MS = 1000  # A sensor gets this long to start, before its first window begins.
_LONGEST_GRACE_MS = 5000  # A window may be overdue by this long, or by the alarm's wait if shorter.


class Heartbeat:
    """Beats with each window that is judged. It starts at the first `attend`."""

    def __init__(self, pacini: "Pacini", has_watchdog: bool) -> None:
        self._pacini, self._pipeline = pacini, pacini.pipeline
        self.has_watchdog = has_watchdog
        self._feed: Callable[[], None] | None = None
        self._progress = self._beat_at = 0
        self.is_beating = False
        self._window_ms = self._pipeline.streams[0].time_ms(self._pipeline.window_hops)

    def attend(self) -> None:
        """Call it after each reading of the sensors."""
        if self._pacini.is_replaying or not self.is_beating:
            self.beat()  # A replay has its own timeout, so it need not be watched here.
        self.listen()
        if self.has_watchdog and not self.is_late():
            # The watchdog starts at its first feed, so loading or joining a network may take long.
            self._feed = self._feed or runtime.start_watchdog(WATCHDOG_MS)
            self._feed()

    def listen(self) -> None:
        """Beat if a window was judged since the last call."""
        progress = self._pipeline.progress()
        if progress and progress != self._progress:
            self.beat()
        self._progress = progress

    def beat(self) -> None:
        """Count the time from now, after a window or after a sleep that was planned."""
        self._beat_at, self.is_beating = runtime.ticks_ms(), True

    def pause(self) -> None:
        """Expect no window until the next `attend`."""
        self._progress, self.is_beating = self._pipeline.progress(), False

    def quiet_ms(self) -> int:
        """The time since the last beat."""
        return runtime.since_ms(self._beat_at)

    def is_late(self) -> bool:
        """Whether the next window is so overdue that the last verdict cannot be trusted."""
        if not self.is_beating:
            return False
        quiet_ms = self.quiet_ms()
        # The limit is never below _START_MS, so most turns of the loop need not work it out.
        return quiet_ms > _START_MS and quiet_ms > self._limit_ms()

    def _limit_ms(self) -> int:
        watch, pipeline = self._pacini.watch, self._pipeline
        grace_ms = min(watch.alarm.after_ms, _LONGEST_GRACE_MS) if watch else _LONGEST_GRACE_MS
        grace_ms = max(grace_ms, self._pacini.buffer_ms or 0)
        settling_ms = pipeline.streams[0].time_ms(pipeline.settling_hops)
        return _START_MS + self._window_ms + settling_ms + grace_ms
