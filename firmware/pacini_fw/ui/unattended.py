"""A board that is left alone: one that can watch a machine, or that has a watchdog."""

from .. import limits
from .board import BoardPacini
from .heartbeat import Heartbeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..teaching.media import Medium


class UnattendedPacini(BoardPacini):
    """Tells its `heartbeat` and its `lookout` of everything that starts or stops the judging."""

    heartbeat: Heartbeat
    no_journal: "str | None" = None  # This says why a board that can watch keeps no journal.

    def __init__(self, model: "dict[str, Any]", medium: "Medium") -> None:
        super().__init__(model, medium)
        self.heartbeat = Heartbeat(self, model["watchdog"])
        if model["watch"]:
            from .lookout import Lookout

            self.lookout = Lookout(self, self.heartbeat, model["watch"]["is_required"])

    @property
    def alarm(self) -> "dict[str, object] | None":
        """On a board that watches, None only while all is well. Otherwise it says `why` not."""
        if not self.lookout:
            return None
        self._look()
        if not self.lookout.alarm:
            self.guard()  # The timer must withdraw "healthy" if this program never polls again.
        return self.lookout.alarm

    def attend(self) -> None:
        """Attend as any board does, and then update the outputs even if that raised an error."""
        try:
            BoardPacini.attend(self)
        finally:
            self.keep_lookout()

    def rest(self) -> None:
        """Stop the sensors. Nothing is known to be healthy until they run again."""
        BoardPacini.rest(self)
        self._forget_health()

    def reset(self) -> None:
        """Forget all samples. Nothing is known to be healthy until the next window."""
        BoardPacini.reset(self)
        self._forget_health()

    def stop(self) -> None:
        """Raise the alarm first, because the other steps may need memory that is not there."""
        if self.lookout and self.heartbeat.is_beating:
            self.lookout.give_up(limits.STOPPED)
        BoardPacini.stop(self)
        if self.watch and self.watch.learning:
            self.watch.stop_learning()

    def keep_lookout(self) -> None:
        """Feed the watchdog and update the outputs, after the sensors have been read."""
        self.heartbeat.attend()
        if self.lookout:
            self.lookout.update()

    def _look(self) -> None:
        if self.lookout:
            self.heartbeat.listen()
            self.lookout.update()

    def _forget_health(self) -> None:
        if self.watch:
            self.watch.is_healthy = False
        self.heartbeat.pause()
        self._look()
