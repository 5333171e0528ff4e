"""A board that keeps a journal while it watches a machine."""

from .. import headroom
from .unattended import UnattendedPacini

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..arrays import Words
    from ..journal.keeper import Journal
    from .lookout import Lookout

_NO_MEMORY = "there is no memory for a journal"


class JournalingPacini(UnattendedPacini):
    """Tells its `journal` of its notices and windows, apart from those of a replay."""

    lookout: "Lookout"
    journal: "Journal | None" = None  # It is loaded once the board is meant to watch.
    _may_begin = True

    def finish_loading(self) -> None:
        """Load the journal, since a program may fill the heap before its first poll."""
        self._load_journal()

    def attend(self) -> None:
        """Attend as any such board does, and then write to the journal if an entry is due."""
        if self._may_begin:
            self._begin_journal()
        UnattendedPacini.attend(self)
        if (journal := self.journal) and journal.summary:
            journal.attend()

    def report(self, event: "dict[str, object]") -> None:
        """Add a notice to `events`, to the LED and to the journal."""
        UnattendedPacini.report(self, event)
        if self.journal and self._is_journaling():
            self.journal.hear(event)

    def stop(self) -> None:
        """Stop as any such board does, and then write what the journal still holds."""
        UnattendedPacini.stop(self)
        if self.journal and self.journal.summary:
            self._may_begin = True
            self.journal.end()

    def _load_journal(self) -> None:
        if self.journal or self.no_journal or not self.lookout.is_meant_to_watch():
            return
        try:
            with headroom.Headroom(headroom.WORKING_BYTES):
                from ..journal.keeper import Journal

                self.journal = Journal(self.pipeline, self.report, self.catch_up)
        except MemoryError:
            self.no_journal = _NO_MEMORY
            self.report({"event": "no journal", "problem": _NO_MEMORY})

    def _begin_journal(self) -> None:
        self._load_journal()
        journal, alarm = self.journal, self.lookout.alarm
        if self.no_journal:
            self._may_begin = False
        elif journal and not (journal.summary or self.lookout.is_rehearsing()):
            if self.listening and self.sampler:
                self.is_resting = True
                self.sampler.stop()  # The first entries would outlast a sensor's buffer.
            try:
                journal.begin(self.watch)
                if alarm and alarm["raised"]:
                    journal.hear(alarm)  # It could not watch from the start.
            except MemoryError:  # Trying again would stop the sensors at every turn.
                self.no_journal = None if journal.summary else _NO_MEMORY
        if self.watch and journal and journal.summary:
            self.watch.tally, self._may_begin = self._tally, False

    def _is_journaling(self) -> bool:
        is_rehearsing = self.is_replaying and self.lookout.is_rehearsing()
        return bool(self.journal and self.journal.summary and not is_rehearsing)

    def _tally(self, features: "Words", hops: int) -> None:
        try:
            if self.journal and self.watch and self._is_journaling():
                self.journal.tally.add(self.watch, features, hops)
        except MemoryError:  # The sample loop must go on.
            self.memory_errors += 1
