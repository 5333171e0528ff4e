"""A board that is left alone: one that can watch a machine, or that has a watchdog."""

import sys

from .. import headroom, limits
from .board import BoardPacini
from .heartbeat import Heartbeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..journal.keeper import Journal
    from ..teaching.media import Medium


class UnattendedPacini(BoardPacini):
    """Tells its `heartbeat`, `lookout` and `journal` of all that starts or stops the judging."""

    heartbeat: Heartbeat
    journal: "Journal | None" = None  # It is loaded once the board is meant to watch.
    no_journal: "str | None" = None  # This says why there can be none.
    _may_begin_journal = True

    def __init__(self, model: "dict[str, Any]", medium: "Medium") -> None:
        super().__init__(model, medium)
        self.heartbeat = Heartbeat(self, model["watchdog"])
        if model["watch"]:
            from .lookout import Lookout

            self.lookout = Lookout(self, self.heartbeat, model["watch"]["is_required"])
            if self.lookout.is_meant_to_watch():
                self.load_journal()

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
            if self._may_begin_journal:
                self._begin_journal()
            BoardPacini.attend(self)
        finally:
            self.keep_lookout()
        if (journal := self.journal) and journal.summary:
            journal.attend()

    def report(self, event: "dict[str, object]") -> None:
        """Add a notice to `events`, to the LED and to the journal."""
        BoardPacini.report(self, event)
        if self.journal and self._is_journaling():
            self.journal.hear(event)

    def load_journal(self) -> None:
        """Load the journal without writing to it; or else set `no_journal`."""
        if sys.implementation.name == "circuitpython":
            import storage  # type: ignore[import-not-found,unused-ignore]

            if storage.getmount("/").readonly:
                self.no_journal = "there is no writable file for a journal"
                return
        try:
            with headroom.Headroom(headroom.WORKING_BYTES):
                from ..journal.keeper import Journal

                self.journal = Journal(self.pipeline, self.report)
        except MemoryError:
            self.no_journal = "there is no memory for a journal"
            self.report({"event": "no journal", "problem": self.no_journal})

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
        if self.journal and self.journal.summary:
            self._may_begin_journal = True
            self.journal.end()

    def keep_lookout(self) -> None:
        """Feed the watchdog and update the outputs, after the sensors have been read."""
        self.heartbeat.attend()
        if self.lookout:
            self.lookout.update()

    def _begin_journal(self) -> None:
        lookout = self.lookout
        if lookout and not (self.journal or self.no_journal) and lookout.is_meant_to_watch():
            self.load_journal()
        if self.no_journal or not lookout:
            self._may_begin_journal = False
        elif self.journal and not (self.journal.summary or lookout.is_rehearsing()):
            if self.listening and self.sampler:
                self.sampler.stop()  # The first entries would outlast a sensor's buffer.
            self.journal.begin(self.watch)
            if lookout.alarm and lookout.alarm["raised"]:
                self.journal.hear(lookout.alarm)  # It could not watch from the start.
        if self.watch and self.journal and self.journal.summary:
            self.watch.tally, self._may_begin_journal = self._tally, False

    def _is_journaling(self) -> bool:
        is_rehearsing = self.is_replaying and self.lookout and self.lookout.is_rehearsing()
        return bool(self.journal and self.journal.summary and not is_rehearsing)

    def _tally(self, hops: int, is_quiet: bool) -> None:
        try:
            if self.journal and self._is_journaling():
                self.journal.tally.add(hops, is_quiet)
        except MemoryError:  # The sample loop must go on.
            self.memory_errors += 1

    def _look(self) -> None:
        if self.lookout:
            self.heartbeat.listen()
            self.lookout.update()

    def _forget_health(self) -> None:
        if self.watch:
            self.watch.is_healthy = False
        self.heartbeat.pause()
        self._look()
