"""One spell of learning what is healthy, from its start to the store."""

from ..arrays import Words
from ..teaching.store import StoreError
from .clusters import Clusters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..pipeline import Pipeline
    from ..teaching.teacher import Teacher
    from .states import States

_MOST_STATES = 8  # One learning finds at most this many healthy states.
_SAVE_MS = 600_000


class Learning:
    """Learns the windows of the next `hops` as the states of `label`, after a pause.

    Raises ValueError if the store could not take them.
    """

    def __init__(
        self, label: str, hops: int, pipeline: "Pipeline", teacher: "Teacher", least: Words
    ) -> None:
        self.label, self.hops_left = label, hops
        self._pipeline, self._teacher = pipeline, teacher
        most = teacher.room_for_states(label, _MOST_STATES)
        self._clusters = Clusters(teacher.codec.inputs, least, most)
        teacher.store.mark()  # After a power cut, the mark shows that it was meant to watch.
        self.hops_to_wait = pipeline.window_hops
        self._save_hops = self._hops_to_save = _SAVE_MS * 1_000_000 // pipeline.streams[0].hop_ns
        pipeline.hops_skipped = 0
        self._saved = 0  # This is the number of the lesson that holds what was learned so far.

    def see(self, features: "Words | None") -> None:
        """Take a window; or None for one that cannot be learned.

        Gaps use up the time too, so that a learning never goes on after its end was due.
        """
        hops = self._pipeline.hops_passed
        self.hops_left -= self._pipeline.hops_skipped
        self._pipeline.hops_skipped = 0
        self._hops_to_save -= hops
        self.hops_to_wait -= hops
        if features is not None and self.hops_to_wait <= 0 < self.hops_left:
            self.hops_to_wait = self._pipeline.window_hops
            self._clusters.add(features)
        self.hops_left -= hops

    def save_if_due(self, states: "States") -> None:
        """Save now and then, so that a power cut loses only minutes. May raise StoreError."""
        if self._hops_to_save <= 0:
            self._hops_to_save = self._save_hops
            # A medium that cannot be rewritten safely never gets the space of old saves back.
            if not self._teacher.store.medium.risk():
                self.save(states)

    def save(self, states: "States") -> int:
        """Store the states in place of those saved before, and count them. May raise StoreError."""
        found = self._clusters.states(self.label)
        if not found:
            raise StoreError("it never ran steadily; learn for longer")
        values = states.encode(found)
        self._saved = self._teacher.add_states(self.label, len(found), values, self._saved)
        return len(found)

    def discard(self) -> None:
        """Take what was saved so far out of the store."""
        self._teacher.drop(self._saved)
