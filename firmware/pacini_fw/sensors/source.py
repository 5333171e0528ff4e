"""One sensor, kept running: its samples as counts, its faults and its true rate."""

from array import array

from ..arrays import shorts
from ..kernels import convert
from ..runtimes import runtime
from . import driver_named
from .driver import OVERRUN, Driver, Wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..arrays import Shorts

    Report = Callable[[dict[str, object]], None]

_RETRY_MS = 500
# A sensor that lost power for a moment still answers, but with its sampling switched off.
_STALL_MS = 300
# A full heap makes collections so slow that a sensor overruns. Its restart then gets this much.
_RESERVE_BYTES = 384
_TIMING_MS = 60_000  # After this long the sums that give the rate are halved, to keep them small.


class _Faults:
    """Hands an OSError to `fail`. An `except` with a name would need a frame from the heap."""

    def __init__(self, fail: "Callable[[Exception], None]") -> None:
        self._fail = fail

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        if kind and isinstance(error, OSError):
            self._fail(error)
            return True
        return False


class Source:
    """Runs the driver that `wiring` names, and hands `report` a notice of each fault.

    `flowing` turns False at any break in its samples, until they come again.
    """

    def __init__(self, wiring: Wiring, number: int, report: "Report") -> None:
        self._number = number
        self.name: str = wiring["driver"]
        driver: Driver = driver_named(wiring.get("module", self.name))(wiring)
        self.driver = driver
        self.channels = len(wiring["channels"]) // convert.CHANNEL_SIZE
        # Counts wait here. This becomes a ring once `make_ring` has made it longer than one read.
        self._counts = shorts(driver.capacity * self.channels)
        self._room = self._most_at_once = len(self._counts)
        self._oldest = self._waiting = 0
        head = driver.width, driver.wrap, driver.zero, driver.spare_bits, driver.full_scale
        self._plan = array("i", head + (self.channels, 0) + wiring["channels"])
        for at in range(convert.HEAD_SIZE + convert.SOURCE, len(self._plan), convert.CHANNEL_SIZE):
            self._plan[at] = driver.position(self._plan[at])
        self._report, self._faults = report, _Faults(self._fail)
        self.problem: str | None = None
        self.lost = self.clipped = 0
        self.flowing = self._running = self.has_slept = False
        self._timed_frames = self._timed_ms = self._quiet_ms = self._cold_frames = 0
        self._read_at = runtime.ticks_ms()

    def read(self, now: int) -> bool:
        """Fetch the new samples, starting the sensor if need be. `now` is in ticks of ms."""
        if not self._running:
            if not self.problem or runtime.since_ms(self._read_at) >= _RETRY_MS:
                self._start()
            return False
        with self._faults:
            self._fetch(now)
        return self.flowing

    def hand_over(self, take: "Callable[[Shorts, int, int, int], None]") -> bool:
        """Give `take` the oldest counts, at most a buffer's worth. Returns whether more wait."""
        at, size = self._oldest, self._waiting
        if at or size > self._most_at_once:
            size = min(size, self._most_at_once, self._room - at)
            self._oldest = (at + size) % self._room if size < self._waiting else 0
        self._waiting -= size
        if size:
            take(self._counts, at, at + size, self._number)
        return self._waiting > 0

    def empty(self) -> None:
        """Drop the counts that wait."""
        self._oldest = self._waiting = 0

    def is_full(self) -> bool:
        """Whether the next read might not fit."""
        return self._waiting + self.driver.capacity * self.channels > self._room

    def waiting_ms(self) -> int:
        """The time that the waiting counts span."""
        return 1000 * self._waiting // (self.channels * self.driver.rate_hz)

    def make_ring(self, ms: int, turn_ms: int) -> None:
        """Make room for `ms` of samples. Hand over `turn_ms` at a time, to keep sensors in step."""
        frames = self.driver.rate_hz * ms // 1000
        # The margin is for a sensor whose clock runs fast, and always has room for one more read.
        frames += max(frames >> 3, self.driver.capacity)
        if frames * self.channels != self._room:
            self._counts = shorts(frames * self.channels)
            self._room = len(self._counts)
            self.empty()
        self._most_at_once = max(1, self.driver.rate_hz * turn_ms // 1000) * self.channels

    def stop(self) -> None:
        """Stop the sensor until the next `read`."""
        self.flowing = self._running = self.has_slept = False
        self.driver.stop()

    def wait_ms(self) -> int:
        """How long from now the sensor may be left unread."""
        due_ms = self.driver.due_ms() if self._running else _RETRY_MS
        return max(0, due_ms - runtime.since_ms(self._read_at))

    def measured_hz(self) -> "float | None":
        """The sensor's rate by the board's clock, or None until samples have come."""
        return 1000 * self._timed_frames / self._timed_ms if self._timed_ms else None

    def health(self) -> "dict[str, object]":
        """The sensor's entry under `sensors` in the board's status."""
        status: dict[str, object] = {
            "sensor": self.name,
            "problem": self.problem,
            "rate_hz": self.measured_hz(),
            "lost": self.lost,
            "clipped": self.clipped,
        }
        if self.driver.is_polled:
            status["late"] = self.driver.late
        return status

    def _start(self) -> None:
        self._reserve: bytearray | None = None
        try:
            self.driver.start()
            self._running = True
            if not self.driver.survives_overrun:
                self._reserve = bytearray(_RESERVE_BYTES)
        except (OSError, ValueError) as error:  # The runtime raises ValueError for an unfit pin.
            self._fail(error)
        except MemoryError:
            if not self._running:
                self._fail(OSError("there is no memory to start it"))
        self._read_at = runtime.ticks_ms()
        self._quiet_ms = 0
        self._cold_frames = self.driver.warm_up_frames

    def _fetch(self, now: int) -> None:
        elapsed_ms, self._read_at = now - self._read_at & runtime.TICKS_MASK, now
        self._quiet_ms += elapsed_ms
        self._accept(self._woken() if self.has_slept else self.driver.read(elapsed_ms))

    def _woken(self) -> int:
        frames: int = self.driver.read_after_sleep()  # type: ignore[attr-defined]
        self.has_slept, self._quiet_ms = False, 1000 * frames // self.driver.rate_hz
        return frames

    def _accept(self, frames: int) -> None:
        size = frames * self.channels
        if frames == OVERRUN or self._waiting + size > self._room:
            self._lose(self._quiet_ms)
        elif frames and self.flowing:
            if self._waiting:
                self._convert_behind(frames)
            else:
                self._convert(self.driver.first, frames)
            self._waiting += size
            self._timed_frames += frames
            self._timed_ms, self._quiet_ms = self._timed_ms + self._quiet_ms, 0
            if self._timed_ms > _TIMING_MS:
                self._timed_frames, self._timed_ms = self._timed_frames >> 1, self._timed_ms >> 1
        elif frames:
            self._warm_up(frames)
        elif self._quiet_ms > _STALL_MS:
            self._fail(OSError("it stopped sampling"))

    def _convert(self, first: int, frames: int) -> None:
        clipped = convert.convert(self.driver.raw, first, frames, self._plan, self._counts)
        self.clipped += clipped

    def _convert_behind(self, frames: int) -> None:
        """Convert frames into the ring behind the waiting counts, wrapping at the ring's end."""
        at = self._plan[convert.TO] = (self._oldest + self._waiting) % self._room
        fitting = min(frames, (self._room - at) // self.channels)
        self._convert(self.driver.first, fitting)
        self._plan[convert.TO] = 0
        self._convert(self.driver.first + fitting * self.driver.width, frames - fitting)

    def _lose(self, elapsed_ms: int) -> None:
        self.flowing, self._quiet_ms = False, 0
        if not self.driver.survives_overrun:
            self.stop()
        lost = max(1, elapsed_ms * self.driver.rate_hz // 1000)
        self.lost += lost
        self._report({"event": "lost", "sensor": self.name, "samples": lost})

    def _warm_up(self, frames: int) -> None:
        self._quiet_ms = 0
        self._cold_frames -= frames
        self.flowing = self._cold_frames <= 0
        if self.flowing and self.problem:
            self.problem = None
            self._report({"event": "plugged", "sensor": self.name})

    def _fail(self, error: Exception) -> None:
        self.stop()
        said = error.args and error.args[0]  # In a full heap, an exception loses its arguments.
        problem = said if isinstance(said, str) else "it stopped answering"
        if not self.problem:
            self._report({"event": "unplugged", "sensor": self.name, "problem": problem})
        self.problem = problem
