"""Learning what is healthy, and recalling what was learned."""

from .. import limits
from ..arrays import Words
from ..classify.trained import NO_GUESS
from ..teaching.store import StoreError
from .clusters import Clusters
from .states import States

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..pipeline import Pipeline
    from ..teaching.teacher import Teacher
    from .watch import Watch

_MOST_STATES = 8  # One learning finds at most this many healthy states.
_SAVE_MS = 600_000
_NO_MEMORY = "there is no memory for more healthy states"


class Learner:
    """Runs a watch's `learning`, and keeps its `learned` states the same as the store's."""

    def __init__(self, watch: "Watch", pipeline: "Pipeline", teacher: "Teacher") -> None:
        self.watch, self._pipeline, self._report = watch, pipeline, watch.report
        self._teacher, self.store = teacher, teacher.store
        self._states = States(teacher.codec, len(pipeline.features), watch.levels)
        watch.learned, teacher.on_change = self._states.known, self._recall
        self._recall()

    def learn(self, seconds: float, pause_hops: int) -> None:
        """Take what runs from now on as healthy. Raises ValueError if that cannot be done."""
        watch, hop_ns = self.watch, self._pipeline.streams[0].hop_ns
        # The range is checked first, because rounding an infinite float raises OverflowError.
        is_in_range = 0 < seconds <= 3600 * limits.MOST_LEARNING_HOURS
        hops = round(seconds * 1000) * 1_000_000 // hop_ns if is_in_range else 0
        if hops < limits.FEWEST_LEARNED_WINDOWS * self._pipeline.window_hops:
            least_s = -(-limits.FEWEST_LEARNED_WINDOWS * watch.window_ms // 1000)
            raise ValueError(
                f"learning takes from {least_s} seconds to {limits.MOST_LEARNING_HOURS} hours"
            )
        if self._teacher.label:
            raise ValueError("a teaching is under way")
        if watch.problem:
            raise ValueError(watch.problem)
        if watch.learning:
            watch.learning.hops_left = hops
        else:
            self._begin(hops + pause_hops, pause_hops)
        self._report({"event": "learning", "seconds": round(seconds)})

    def attend(self, learning: "Learning") -> None:
        """Store what has been learned, when that is due."""
        if learning.hops_left <= 0:
            self.finish(learning)
            return
        try:
            learning.save_if_due(self._states)
        except (StoreError, MemoryError) as error:
            self._report({"event": "not saved", "problem": _problem(error)})

    def finish(self, learning: "Learning") -> None:
        """End the learning now, and store what it found."""
        try:
            states = learning.save(self._states)
            notice = {"event": "learned", "class": learning.label, "states": states}
        except (StoreError, MemoryError) as error:
            notice = {"event": "not learned", "problem": _problem(error)}
        self.watch.learning = None
        self.watch.switch()
        self._report(notice)

    def cancel(self) -> "str | None":
        """End any learning, or take back an unfinished first one. Returns its label."""
        watch = self.watch
        learning, watch.learning = watch.learning, None
        if was_marked := self.store.is_marked:
            self._teacher.forget(None)
        if not learning:
            return watch.label if was_marked else None
        learning.discard()
        watch.switch()
        return learning.label

    def judge(self, features: Words) -> int:
        """Add the learned states to the verdict, and return the excess over the nearest."""
        verdict = self._pipeline.classifiers
        excess = self._states.excess(features) + verdict.bias
        if excess < verdict.excess or verdict.best == NO_GUESS:
            if not verdict.is_known():
                verdict.best, verdict.percent = self._pipeline.class_of(self._states.label), 100
            verdict.excess = excess
        return excess

    def _begin(self, hops: int, pause_hops: int) -> None:
        watch, least = self.watch, self.watch.bands.least_spreads
        try:
            watch.learning = Learning(watch.label, hops, self._pipeline, self._teacher, least)
        except MemoryError:
            raise ValueError(_NO_MEMORY)
        watch.learning.hops_to_wait += pause_hops
        watch.reset()
        watch.switch()

    def _recall(self) -> None:
        states = self._states
        states.known.clear()
        try:
            for label, values in self.watch.carried:
                states.add(label, values)
            for lesson in self._teacher.state_lessons():
                states.add(lesson.label, self.store.values(lesson))
        except MemoryError:
            del states.known[1:]
            self._report({"event": "out of memory", "problem": _NO_MEMORY})
        for state in states.known:
            self._pipeline.class_of(state.label)
        self.watch.switch()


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

    def save_if_due(self, states: States) -> None:
        """Save now and then, so that a power cut loses only minutes. May raise StoreError."""
        if self._hops_to_save <= 0:
            self._hops_to_save = self._save_hops
            # A medium that cannot be rewritten safely never gets the space of old saves back.
            if not self._teacher.store.medium.risk():
                self.save(states)

    def save(self, states: States) -> int:
        """Store the states in place of those saved before, and count them. May raise StoreError."""
        found = self._clusters.states(self.label)
        if not found:
            raise StoreError("it never ran steadily; check the sensor, or learn for longer")
        values = states.encode(found)
        self._saved = self._teacher.add_states(self.label, len(found), values, self._saved)
        return len(found)

    def discard(self) -> None:
        """Take what was saved so far out of the store."""
        self._teacher.drop(self._saved)


def _problem(error: Exception) -> str:
    return _NO_MEMORY if isinstance(error, MemoryError) else str(error)
