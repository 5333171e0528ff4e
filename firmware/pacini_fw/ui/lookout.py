"""The one place that decides whether a board may say that all is well.

It may say so only while healthy windows keep coming from the real machine. The pins, the LED and
`pacini.alarm` all follow the `alarm` that is worked out here. Working it out allocates nothing, so
a full heap cannot leave them at "healthy".
"""

from ..classify.codec import STATES
from ..runtimes import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .board import BoardPacini
    from .heartbeat import Heartbeat

    Notice = dict[str, object]

_NO_MEMORY = "there is no memory to watch a machine"


def _alarm(raised: bool, why: str) -> "Notice":
    return {"event": "alarm", "raised": raised, "t_ms": 0, "why": why}


# In these states no alarm is raised, but nothing is known to be healthy either.
_WAITING = _alarm(False, "it is waiting for a healthy window")
_LEARNING = _alarm(False, "it is learning what is healthy")
_UNTAUGHT = _alarm(False, "it has not learned what is healthy")
_REPLAYING = _alarm(False, "it is replaying a recording")


class Lookout:
    """Keeps `alarm` up to date. That is None if all is well, or if nothing is to be watched."""

    def __init__(self, pacini: "BoardPacini", heartbeat: "Heartbeat", is_required: bool) -> None:
        """`is_required` says that the board was flashed to watch, even if it is still blank."""
        self._pacini, self._heartbeat, self._is_required = pacini, heartbeat, is_required
        self._unexplained = _alarm(True, "there is no memory to say why")
        self._failure: Notice | None = None
        self._was_reset = heartbeat.has_watchdog and runtime.was_reset_by(runtime.WATCHDOG)
        self.alarm: Notice | None = _WAITING
        if not self._is_watching() and (why := self._why_it_cannot_watch()):
            self._failure = _alarm(True, why)
            pacini.report(self._failure)
        self._show(self._present())

    def is_meant_to_watch(self) -> bool:
        """Whether somebody relies on it to watch a machine."""
        return self._is_expected() or bool(self._failure) or self._is_watching()

    def is_rehearsing(self) -> bool:
        """Whether the verdicts are a replay's, and must be kept from whatever is wired up."""
        return self._pacini.is_replaying and self._pacini.is_wired() and self.is_meant_to_watch()

    def update(self) -> None:
        """Bring the outputs up to date. A timer calls it too, in case the program never returns."""
        heartbeat = self._heartbeat
        if self._was_reset and heartbeat.is_beating:
            self._was_reset = False
            self.give_up("the watchdog restarted the board")
        elif heartbeat.is_late():
            self.give_up(self._why_it_is_late())
        else:
            was_waiting = self.alarm and not (self.alarm["raised"] or self._pacini.is_replaying)
            self._refresh()
            if was_waiting and self.alarm is None and self._is_watching():
                self._pacini.report({"event": "watching"})

    def give_up(self, why: str) -> None:
        """Raise the alarm, because the machine is no longer being watched."""
        watch = self._pacini.watch
        if watch and watch.is_on and not self._pacini.is_replaying:
            watch.lose_sight(why, self._heartbeat.quiet_ms())
        self._refresh()

    def acknowledge(self) -> None:
        """Silence the buzzer for the alarm that is raised, and let a held alarm end."""
        assert self.alarm
        self.alarm["acknowledged"] = True
        self._show(self.alarm)
        self._pacini.report({"event": "acknowledged"})

    def _is_expected(self) -> bool:
        """Whether it was flashed to watch, or has begun a learning that a power cut ended."""
        return self._is_required or bool(self._pacini.watch and self._pacini.watch.is_marked())

    def _is_watching(self) -> bool:
        return bool(self._pacini.watch and self._pacini.watch.is_on)

    def _present(self) -> "Notice | None":
        watch = self._pacini.watch
        if self.is_rehearsing():
            return self.alarm if self.alarm and self.alarm["raised"] else _REPLAYING
        if watch and watch.alarm.raised:  # A limit on velocity raises it before any learning.
            return watch.raised or self._unexplained
        if not (watch and watch.is_on):
            return self._failure or (_UNTAUGHT if self._is_expected() else None)
        self._failure = None
        if watch.learning:
            return _LEARNING
        return None if watch.is_healthy else _WAITING

    def _refresh(self) -> None:
        if (alarm := self._present()) is not self.alarm:
            self._show(alarm)

    def _show(self, alarm: "Notice | None") -> None:
        if alarm is not self._unexplained:
            self._unexplained.pop("acknowledged", None)  # The same notice serves the next alarm.
        self.alarm = alarm
        if self._pacini.panel:
            self._pacini.panel.show_health(alarm)

    def _why_it_is_late(self) -> str:
        sampler = self._pacini.sampler
        try:
            problem = sampler.problem() if sampler else None
        except MemoryError:
            problem = None
        return problem or "no window is being judged: samples are lost, or the program is stuck"

    def _why_it_cannot_watch(self) -> "str | None":
        """Why no healthy state is in use, or None if the board never had one."""
        pacini = self._pacini
        if pacini.trained:
            return _NO_MEMORY
        if not pacini.medium.size():
            return None
        try:
            teacher = pacini.teacher
        except ValueError:
            return _NO_MEMORY
        store = teacher.store
        if not store.loaded or teacher.state_lessons() or (store.is_marked and not pacini.watch):
            return _NO_MEMORY
        if store.damaged_bytes or store.newer:
            return "part of the store is unreadable; learn again, or run `pacini examples compact`"
        if any(lesson.basis[0] == STATES for lesson in store.lessons):
            return "the healthy states in the store are for another sensor or rate; learn again"
        return None
