"""Sleeping as deeply and as long as the model allows."""

import sys

from .. import limits
from ..runtimes import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .board import BoardPacini
    from .terminal import Terminal

# After a start, a command or a press the clocks keep running, so that a computer can reach it.
_REACHABLE_MS = 10_000
_RESTARTING_MS = 2  # A light sleep ends this much early, so that the clocks can start again.
_RETRYING_MS = 2000  # On waking, a sensor that is down gets this long to start again.

# CircuitPython gives a pin out only once, so the motion pin is kept for the next `run`.
_motion_pin: "list[Callable[[], bool]]" = []


class Battery:
    """Does the loop's sleeping. `pacini.deploy.battery` explains the `settings`."""

    def __init__(
        self, pacini: "BoardPacini", terminal: "Terminal", settings: "dict[str, Any]"
    ) -> None:
        assert pacini.sampler
        self._pacini, self._sampler, self._terminal = pacini, pacini.sampler, terminal
        self._stream = pacini.pipeline.streams[0]
        self._look_ms: int = settings["look_ms"]
        self._moving: tuple[str, ...] = settings["moving"]
        self._is_trusted: bool = settings["is_trusted"]
        self._complaints: list[str] = []
        if sys.platform == "rp2" and sys.implementation.version[:2] < limits.OLDEST_FOR_SLEEP:
            self._complain_once("light sleep needs MicroPython 1.26 or later")
        self._needs_clocks: bool = settings["needs_clocks"]
        self._has_moved: Callable[[], bool] | None = None
        if settings["interrupt"] is not None:
            if not _motion_pin:
                _motion_pin.append(runtime.waking_input(settings["interrupt"], 1))
            self._has_moved = _motion_pin[0]
        if self._look_ms or self._has_moved:
            pacini.pipeline.settling_hops = limits.SETTLING_HOPS
        self._is_wired = False
        self._moved_at = self._pressed_at = self._looked_at = runtime.ticks_ms()

    def sleep(self, ms: int) -> None:
        """Sleep for `ms`; or for much longer, if nothing needs the sensor meanwhile."""
        if not ms or self._must_stay_up():
            runtime.nap(ms)
        elif self._look_ms and self._has_looked() and self._has_told_all():
            self._await_next_look()
        elif self._has_moved and self._is_still() and self._has_told_all():
            self._sampler.begin_sleep()
            self._sleep_until_called(limits.LONGEST_DOZE_MS, self._has_moved, True)
            self._moved_at = runtime.ticks_ms()
        elif self._needs_clocks or ms <= _RESTARTING_MS:
            runtime.nap(ms)
        else:
            self._await_burst(ms - _RESTARTING_MS)

    def _await_burst(self, ms: int) -> None:
        began = runtime.ticks_ms()
        runtime.light_sleep(ms)
        # A program's own timers can end a sleep early, so sleep again for the time that is left.
        if (ms := ms - runtime.since_ms(began)) > 1:
            self._sleep_until_called(ms, None, False)

    def _must_stay_up(self) -> bool:
        panel = self._pacini.panel
        if panel and panel.busy:
            self._pressed_at = runtime.ticks_ms()
        if runtime.since_ms(self._pressed_at) < _REACHABLE_MS:
            return True
        return runtime.since_ms(self._terminal.heard_at) < _REACHABLE_MS or self._pacini.is_teaching

    def _has_told_all(self) -> bool:
        """Whether all results and notices have been printed, or else nobody reads the port."""
        has_news = self._pacini.pipeline.decisions.waiting or self._pacini.events
        return not (has_news and self._terminal.drained())

    def _has_looked(self) -> bool:
        """Whether an alarm has judged enough windows since waking to go back to sleep."""
        watch, stream = self._pacini.watch, self._stream
        if not (watch and watch.is_settled()):
            return False
        if self._sampler.steady:
            return stream.hops_done >= stream.first_hops + limits.FEWEST_WINDOWS_A_LOOK - 1
        is_down = watch.raised and self._sampler.problem()
        return bool(is_down) and runtime.since_ms(self._looked_at) > _RETRYING_MS

    def _await_next_look(self) -> None:
        self._sampler.stop()
        left_ms = self._look_ms - runtime.since_ms(self._looked_at) % self._look_ms
        self._sleep_until_called(left_ms, None, True)
        self._looked_at = runtime.ticks_ms()
        self._sampler.poll()
        self._sampler.pass_gap()  # This keeps the time right in a dead sensor's alarm.

    def _is_still(self) -> bool:
        assert self._has_moved
        still_ms = runtime.since_ms(self._moved_at)
        # Leave the pin latched for a while, or each sample of a movement would wake the board.
        if still_ms < limits.SETTLING_MS:
            return False
        if self._has_moved():
            self._is_wired = True
            self._sampler.acknowledge_motion()
        elif self._sampler.steady:
            if still_ms < self._needed_ms():
                return False
            if self._pin_tells() and self._may_doze():
                return True
        self._moved_at = runtime.ticks_ms()
        return False

    def _needed_ms(self) -> int:
        """How long a movement takes to leave the window, and to have its end reported."""
        stream, smoother = self._stream, self._pacini.pipeline.smoother
        hops = stream.first_hops + stream.rest_hops + (smoother.windows if smoother else 0)
        return stream.time_ms(hops) + limits.SETTLING_MS

    def _pin_tells(self) -> bool:
        """Whether the motion pin can be relied on to end a doze.

        Until the pin has risen once, it may be the wrong pin or not be wired at all.
        """
        assert self._has_moved
        if not self._sampler.acknowledge_motion():
            return self._is_wired
        if not self._is_wired:
            self._complain_once("the sensor tells of movement, but its interrupt pin stays low")
        return False

    def _may_doze(self) -> bool:
        pacini, pipeline = self._pacini, self._pacini.pipeline
        if pacini.watch and pacini.watch.is_on:  # A machine that stands still may be the fault.
            return False
        if self._stream.is_in_event():
            return False
        if self._is_trusted:
            return True
        if getattr(self._sampler.sources[0].driver, "misses_slow_movement", False):
            self._complain_once(
                "this chip misses slow movement; give wake_mg to sleep all the same"
            )
            return False
        if pipeline.gives_events:
            return True
        verdict = pipeline.classifiers
        # Nobody knows whether a taught state shakes enough to raise the pin.
        return not (
            verdict.overrule
            or (verdict.is_known() and pipeline.names[verdict.best] in self._moving)
        )

    def _sleep_until_called(
        self, ms: int, has_moved: "Callable[[], bool] | None", skips_windows: bool
    ) -> None:
        began, panel, heartbeat = runtime.ticks_ms(), self._pacini.panel, self._pacini.heartbeat
        is_fed = heartbeat and heartbeat.has_watchdog
        longest_ms = limits.LONGEST_FED_SLEEP_MS if is_fed else limits.LONGEST_SLEEP_MS
        while (left_ms := ms - runtime.since_ms(began)) > 0:
            if self._terminal.wait_for_input(0) or (panel and panel.is_pressed()):
                return
            if has_moved and has_moved():
                return
            runtime.light_sleep(min(left_ms, longest_ms))
            if heartbeat and skips_windows:  # No window was due, so none is late.
                heartbeat.beat()
                heartbeat.attend()

    def _complain_once(self, problem: str) -> None:
        if problem not in self._complaints:
            self._complaints.append(problem)
            self._pacini.report({"event": "cannot sleep", "problem": problem})
