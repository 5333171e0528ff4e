"""Keeping the journal: what is written to it, and when. `layout` describes its entries."""

import struct

from ..limits import STOPPED
from ..runtimes import runtime
from ..teaching import records, usual_path
from . import clock, layout
from .series import Series
from .tally import Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..watching.watch import Watch

    Notice = dict[str, Any]

_HOUR_MS = 3_600_000
# The first checkpoint comes soon, for a board that runs only as long as its machine does. Then the
# wait doubles up to the longest, which is the most that a power cut can lose of the hour.
_FIRST_WAIT_MS = 75_000
_LONGEST_WAIT_MS = 600_000
# An alarm that flutters, or a board that keeps restarting, must neither wear the flash out nor push
# the past out of it. So events draw on an allowance, which grows by one in this long.
_EVENT_MS = 300_000
_MOST_ALLOWANCE_MS = 30 * _EVENT_MS
_MOST_WAITING = 8
_TURNS_A_GLANCE = 16  # The clock is read only once in this many turns of the loop, to save time.
_OTHER_EVENTS = ("acknowledged", "learned", "undone")


class Journal:
    """Is told of a board's notices and windows, and writes one entry at each call of `attend`.

    `summary` covers all starts. It is None, and nothing is noted, until `begin` and after `end`.
    """

    def __init__(
        self, pipeline: "Any", report: "Callable[[Notice], None]", catch_up: "Callable[[], None]"
    ) -> None:
        """`catch_up` reads the sensors between the steps of a write."""
        self._pipeline, self._report, self._catch_up = pipeline, report, catch_up
        folder = usual_path().rpartition("/")[0] + "/" + layout.FOLDER
        self._events = Series(folder, layout.EVENTS, 16 * 1024, 6)
        self._hours = Series(folder, layout.HOURS, 32 * 1024, 13)
        # littlefs keeps so small a file within its folder's block, and seldom erases for it.
        self._checkpoints = Series(folder, layout.CHECKPOINTS, 512, 2)
        self.tally = Tally(pipeline)
        self.summary: Any = None
        self.problem: str | None = None  # It says why entries of `_stuck` cannot be written.
        self._stuck: Series | None = None
        self._waiting: list[tuple[Series, bytes]] = []
        self._raised: list[str] = []  # This has "alarm" and "warning" while each is raised.
        self._is_due = False
        self._up_ms = self._hour_began_ms = self._started_s = self._turns = 0

    def begin(self, watch: "Watch | None") -> None:
        """Note a start. Take up the hour that a power cut broke off, and any alarm that is held."""
        summary: Any = {"starts": 0, "alarms": 0, "last_alarm": None, "seconds": {}, "held": None}
        summary.update(allowance_ms=_MOST_ALLOWANCE_MS, left_out=0, stopped_at=None)
        if last := self._checkpoints.last():
            summary, *names = records.fields_of(last)
            if names:
                self._waiting.append((self._hours, records.pack(names, records.values_of(last))))
        self._marked_at, self._wait_ms = runtime.ticks_ms(), _FIRST_WAIT_MS
        # The chip's cause outlasts a soft reset, but then so do its ticks.
        is_restart = summary["stopped_at"] is not None and self._marked_at > summary["stopped_at"]
        summary["starts"] += 1
        summary["stopped_at"] = None
        self._started_s += self._started_s and self._up_ms // 1000
        self._up_ms = self._hour_began_ms = 0
        self.summary, self._is_due = summary, True
        self._add_event("start", clock.RESTARTED if is_restart else clock.reset_cause())
        if summary["held"] and watch and watch.holds and not watch.raised:
            notice = {"event": "alarm", "raised": True, "t_ms": 0, "why": summary["held"]}
            notice["held"] = True
            self._raised.append("alarm")
            watch.restore(notice)
            self._report(notice)
        elif not (watch and watch.is_held()):
            summary["held"] = None
        self._flush()

    def end(self) -> None:
        """Note that the program stops, and write all that is unwritten."""
        self._add_event("stop", "")
        self.summary["stopped_at"] = runtime.ticks_ms()
        self._flush()
        self.summary = None
        self.tally.clear()
        self._raised.clear()

    def hear(self, notice: "Notice") -> None:
        """Note a notice, if it is of a kind that the journal keeps."""
        event, why = notice["event"], notice.get("why", "")
        if event in _OTHER_EVENTS:
            self._hold(None if event == "acknowledged" else self.summary["held"])
            self._add_event(event, notice.get("class") or "")
        elif "raised" in notice and why != STOPPED and notice["raised"] != (event in self._raised):
            if not notice["raised"]:
                self._raised.remove(event)
                event += " ended"
            else:
                self._raised.append(event)
            if event == "alarm":
                self.summary["alarms"] += 1
                self.summary["last_alarm"] = [why] + list(self.stamp())
            if event.startswith("alarm"):
                self._hold(why if "held" in notice else None)
            self._add_event(event, why)

    def attend(self) -> None:
        """Write the next entry, if one is due. Call it just after the sensors were read."""
        self._turns = self._turns + 1 & _TURNS_A_GLANCE - 1
        if self._waiting:
            self._write(*self._waiting.pop(0))
        elif self._is_due or (not self._turns and self._unmarked_ms() >= self._wait_ms):
            self._write(self._checkpoints, self._next_checkpoint())

    def set_clock(self, seconds: int) -> None:
        """Take the seconds since 1970 in UTC, in place of the board's own clock."""
        self._is_due = self._is_due or not self.stamp()[2]
        self._started_s = seconds - self.stamp()[1]

    def stamp(self) -> "tuple[int, int, int]":
        """The present time, as `layout.STAMP` has it."""
        up_s = (self._up_ms + self._unmarked_ms()) // 1000
        real_s = self._started_s + up_s if self._started_s else clock.real_seconds()
        return self.summary["starts"], up_s, real_s

    def trend(self) -> "dict[str, float]":
        """The mean `anomaly` of each state that has run in this hour."""
        states = self.tally.states().items()
        return {name: 2 ** (struct.unpack(layout.STATE, one)[1] / 2048) for name, one in states}

    def seconds(self) -> "dict[str, int]":
        """How long each state has run, over all starts."""
        seconds = dict(self.summary["seconds"])
        for name, state in self.tally.states().items():
            seconds[name] = seconds.get(name, 0) + struct.unpack(layout.STATE, state)[0]
        return seconds

    def checkpoint(self) -> bytes:
        """An entry with the summary and the hour so far."""
        states = self.tally.states()
        summary = dict(self.summary, seconds=self.seconds())
        return self._entry([summary] + list(states), b"".join(states.values()))

    def paths(self) -> "list[str]":
        """The files of events and of hours."""
        return [one.path(number) for one in (self._events, self._hours) for number in one.numbers]

    def _unmarked_ms(self) -> int:
        """The time since the last checkpoint. Fed samples may come faster than the clock runs."""
        fed_ms: int = self._pipeline.streams[0].time_ms(self.tally.hops)
        return max(runtime.since_ms(self._marked_at), fed_ms)

    def _next_checkpoint(self) -> bytes:
        """Move the time on, and end the hour if it is over."""
        passed_ms, summary = self._unmarked_ms(), self.summary
        self._marked_at, self.tally.hops, self._is_due = runtime.ticks_ms(), 0, False
        self._up_ms += passed_ms
        summary["allowance_ms"] = min(summary["allowance_ms"] + passed_ms, _MOST_ALLOWANCE_MS)
        entry, left_ms = self.checkpoint(), self._hour_began_ms + _HOUR_MS - self._up_ms
        if left_ms <= 0:
            if names := records.fields_of(entry)[1:]:
                self._waiting.append((self._hours, records.pack(names, records.values_of(entry))))
            summary["seconds"], self._hour_began_ms, left_ms = self.seconds(), self._up_ms, _HOUR_MS
            self.tally.clear()
        self._wait_ms = min(max(self._up_ms, _FIRST_WAIT_MS), _LONGEST_WAIT_MS, left_ms)
        if summary["left_out"] and summary["allowance_ms"] >= _EVENT_MS:
            self._add_event("left out", str(summary["left_out"]))
        return entry

    def _hold(self, why: object) -> None:
        self._is_due = self._is_due or why != self.summary["held"]
        self.summary["held"] = why

    def _add_event(self, event: str, why: object) -> None:
        summary = self.summary
        if summary["allowance_ms"] < _EVENT_MS or len(self._waiting) >= _MOST_WAITING:
            summary["left_out"] += 1
            return
        self._waiting.append((self._events, self._entry([event, why])))
        summary["allowance_ms"] -= _EVENT_MS
        if event == "left out":
            summary["left_out"] = 0
        self._is_due = True

    def _entry(self, fields: "list[Any]", values: bytes = b"") -> bytes:
        return records.pack(fields, struct.pack(layout.STAMP, *self.stamp()) + values)

    def _flush(self) -> None:
        self._is_due = True
        while self._waiting or self._is_due:
            self.attend()

    def _write(self, series: Series, entry: bytes) -> None:
        try:
            series.append(entry, self._catch_up)
            if series is self._stuck:  # A checkpoint may still fit where an hour does not.
                self.problem = self._stuck = None
        except OSError:
            if not self.problem:
                self._stuck = series
                self.problem = "the journal cannot be written: the flash is full or read-only"
                self._report({"event": "no journal", "problem": self.problem})
