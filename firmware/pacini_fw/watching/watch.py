"""A board that watches a machine."""

from array import array

from .. import limits
from ..arrays import Words
from ..classify.trained import NO_GUESS
from ..kernels import nearest
from ..teaching.store import StoreError
from .alarm import Alarm
from .bands import Bands
from .learning import Learning
from .states import HealthyState, States

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..pipeline import Pipeline
    from ..teaching.teacher import Teacher

_NO_MEMORY = "there is no memory for more healthy states"
_BANDS_OFF = "some bands are switched off"


class Watch:
    """Reviews each verdict against what is healthy, and hands `report` the alarm's notices.

    It is on once the model or the store has a healthy state, and while it learns one.
    """

    def __init__(
        self,
        tables: "dict[str, Any]",
        pipeline: "Pipeline",
        teacher: "Teacher",
        report: "Callable[[dict[str, object]], None]",
    ) -> None:
        self._pipeline, self._verdict = pipeline, pipeline.classifiers
        self._teacher, self._report = teacher, report
        self._label: str = tables["label"]
        self._carried = tables["learned"]
        self.learning_s: int = tables["learning_s"]
        size, self._hop_ns = len(pipeline.features), pipeline.streams[0].hop_ns
        self.window_ms = pipeline.streams[0].time_ms(pipeline.window_hops)
        self._bands, self._states = Bands(tables["bands"], size), States(teacher.codec, size)
        self._trained = [
            HealthyState(label, array("i", centre), self._bands.least_spreads)
            for label, centre in tables["trained"]
        ]
        self.alarm = Alarm(tables["after_ms"], self._hop_ns)
        self.raised: dict[str, object] | None = None  # This is the raised alarm's notice.
        self.is_healthy = False  # It is True from a healthy window until the alarm is raised.
        self.problem: str | None = None  # It says why the sensor cannot be judged at present.
        self.learning: Learning | None = None
        self._seen_at_hops = 0
        self._set_aside: tuple[dict[str, object] | None, Learning | None] = None, None
        teacher.on_change = self._recall
        self._recall()
        tables["trained"] = ()  # The arrays above replace them, which frees some kB.

    @property
    def is_on(self) -> bool:
        """Whether it knows of anything healthy, or is learning it."""
        return bool(self._trained or self._states.known or self.learning)

    @property
    def wait_windows(self) -> int:
        """How many odd windows raise the alarm."""
        return self.alarm.windows

    def is_marked(self) -> bool:
        """Whether the board's first learning has begun, and has stored nothing."""
        return self._teacher.store.is_marked

    def is_settled(self) -> bool:
        """Whether it watches, and is not on its way to raising or clearing the alarm."""
        return self.is_on and self.alarm.is_settled()

    def learn(self, seconds: float, pause_hops: int) -> None:
        """Take what runs from now on as healthy. Raises ValueError if that cannot be done."""
        # The range is checked first, because rounding an infinite float raises OverflowError.
        is_in_range = 0 < seconds <= 3600 * limits.MOST_LEARNING_HOURS
        hops = round(seconds * 1000) * 1_000_000 // self._hop_ns if is_in_range else 0
        if hops < limits.FEWEST_LEARNED_WINDOWS * self._pipeline.window_hops:
            least_s = -(-limits.FEWEST_LEARNED_WINDOWS * self.window_ms // 1000)
            raise ValueError(
                f"learning takes from {least_s} seconds to {limits.MOST_LEARNING_HOURS} hours"
            )
        if self._teacher.label:
            raise ValueError("a teaching is under way")
        if self.problem:
            raise ValueError(self.problem)
        if self.learning:
            self.learning.hops_left = hops
        else:
            self._begin(hops + pause_hops, pause_hops)
        self._report({"event": "learning", "seconds": round(seconds)})

    def seconds_left(self) -> "int | None":
        """How long the learning under way has to go; None if there is none."""
        return max(0, self.learning.hops_left) * self._hop_ns // 10**9 if self.learning else None

    def stop_learning(self) -> None:
        """End the learning now, and store what it found. Raises ValueError if there is none."""
        learning = self.learning
        if not learning:
            raise ValueError("nothing is being learned")
        try:
            states = learning.save(self._states)
            notice = {"event": "learned", "class": learning.label, "states": states}
        except (StoreError, MemoryError) as error:
            notice = {"event": "not learned", "problem": _problem(error)}
        self.learning = None
        self._switch()
        self._report(notice)

    def cancel(self) -> "str | None":
        """End any learning, or take back an unfinished first one. Returns its label."""
        learning, self.learning = self.learning, None
        if was_marked := self.is_marked():
            self._teacher.forget(None)
        if not learning:
            return self._label if was_marked else None
        learning.discard()
        self._switch()
        return learning.label

    def set_after(self, seconds: float) -> None:
        """How long a fault must last to raise the alarm, and its absence to clear it."""
        if not 0 <= seconds <= limits.MOST_AFTER_S:
            raise ValueError(f"the alarm can wait for up to {limits.MOST_AFTER_S} seconds")
        self.alarm.set_after(round(1000 * seconds))

    def attend(self) -> None:
        """Store what has been learned, when that is due."""
        if not self.learning:
            return
        if self.learning.hops_left <= 0:
            self.stop_learning()
            return
        try:
            self.learning.save_if_due(self._states)
        except (StoreError, MemoryError) as error:
            self._report({"event": "not saved", "problem": _problem(error)})

    def lose_sight(self, problem: str, blind_ms: int) -> None:
        """Raise the alarm at once, because no window has come for `blind_ms`."""
        self.problem, self.is_healthy = problem, False
        self.alarm.force()
        self._tell(None, blind_ms)

    def set_aside(self, was_replaying: bool) -> None:
        """Stash the real alarm and learning as a replay starts; drop the replay's as it ends."""
        if not was_replaying:
            self._set_aside = self.raised, self.learning
        elif self.learning:
            self.cancel()
        self.raised = self.learning = None
        self._switch()

    def take_up(self) -> None:
        """Restore the alarm and the learning that `set_aside` stashed."""
        raised, self.learning = self._set_aside
        self._set_aside = None, None
        self._switch()
        if raised and self.is_on:
            self.raised = raised
            self.alarm.force()

    def reset(self) -> None:
        """Forget all windows."""
        self.problem = None
        self._clear()

    def status(self) -> "dict[str, object]":
        """The watch's entry in the board's status."""
        return {
            "on": self.is_on,
            "raised": self.raised,
            "after_s": self.alarm.after_ms / 1000,
            "learning_s": self.seconds_left(),
        }

    def _begin(self, hops: int, pause_hops: int) -> None:
        least = self._bands.least_spreads
        try:
            self.learning = Learning(self._label, hops, self._pipeline, self._teacher, least)
        except MemoryError:
            raise ValueError(_NO_MEMORY)
        self.learning.hops_to_wait += pause_hops
        self._clear()
        self._switch()

    def _recall(self) -> None:
        states, store = self._states, self._teacher.store
        states.known.clear()
        try:
            for label, values in self._carried:
                states.add(label, values)
            for lesson in self._teacher.state_lessons():
                states.add(lesson.label, store.values(lesson))
        except MemoryError:
            del states.known[1:]
            self._report({"event": "out of memory", "problem": _NO_MEMORY})
        for state in states.known:
            self._pipeline.class_of(state.label)
        self._switch()

    def _switch(self) -> None:
        self._verdict.review = self._review if self.is_on else None
        if not self.is_on:
            self.reset()
            self._verdict.alarm = -1

    def _review(self, features: Words) -> None:
        """Count a window for or against the alarm. The sample loop calls this at each verdict."""
        is_healthy = self._judge(features)
        if self.learning:
            self.learning.see(None if self.problem else features)
        hops = self._pipeline.hops_decided - self._seen_at_hops
        self._seen_at_hops += hops
        self.alarm.see(bool(self.problem) or not (is_healthy or self.learning), hops)
        self._verdict.alarm = self.alarm.raised
        self.is_healthy = (self.is_healthy or is_healthy) and not (
            self.alarm.raised or self.learning
        )
        self._tell(features, 0)

    def _judge(self, features: Words) -> bool:
        """Whether the window is healthy. Taught examples can label it, but not make it healthy."""
        verdict = self._verdict
        self.problem, excess = None, verdict.trained_excess
        if not verdict.taught_needs.met_by(features):
            self.problem = _BANDS_OFF
            return False
        if self._states.known:
            excess = min(excess, self._by_states(features))
        if self._bands.are_silent(features):
            self.problem = "the sensor gives no signal"
            verdict.excess = excess = nearest.MOST_EXCESS
        return excess <= 0

    def _by_states(self, features: Words) -> int:
        """Add the learned states to the verdict, and return the excess over the nearest."""
        verdict = self._verdict
        excess = self._states.excess(features) + verdict.bias
        if excess < verdict.excess or verdict.best == NO_GUESS:
            if not verdict.is_known():
                verdict.best, verdict.percent = self._pipeline.class_of(self._states.label), 100
            verdict.excess = excess
        return excess

    def _why(self, features: "Words | None") -> "dict[str, object]":
        if self.problem or features is None or not self._verdict.active.needs.met_by(features):
            return {"why": self.problem or _BANDS_OFF}
        states, best = self._trained + self._states.known, self._pipeline.names[self._verdict.best]
        nearest_class = [state for state in states if state.label == best]
        return self._bands.change(features, nearest_class or states, self._teacher.codec.inputs)

    def _clear(self) -> None:
        self.is_healthy = False
        self.alarm.clear()
        self._tell(None, 0)

    def _tell(self, features: "Words | None", blind_ms: int) -> None:
        """Report that the alarm was raised or cleared, if it was."""
        if self.alarm.raised != bool(self.raised):
            try:
                self._announce(self._why(features) if self.alarm.raised else None, blind_ms)
            except MemoryError:
                pass  # The next window tries again, and the outputs do not wait for that.

    def _announce(self, cause: "dict[str, object] | None", blind_ms: int) -> None:
        t_ms = self._pipeline.streams[0].time_ms(self._pipeline.hops_decided) + blind_ms
        notice: dict[str, object] = {"event": "alarm", "raised": bool(cause), "t_ms": t_ms}
        notice.update(cause or ())
        self._report(notice)
        self.raised = notice if cause else None


def _problem(error: Exception) -> str:
    return _NO_MEMORY if isinstance(error, MemoryError) else str(error)
