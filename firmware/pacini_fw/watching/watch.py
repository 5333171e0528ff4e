"""A board that watches a machine."""

from array import array

from ..arrays import Words
from ..classify.trained import NO_GUESS
from ..kernels import nearest
from ..teaching.store import StoreError
from .alarm import Alarm
from .bands import Bands
from .learning import FEWEST_WINDOWS, MOST_HOURS, Learning
from .states import HealthyState, States

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..pipeline import Pipeline
    from ..sensors.sampler import Sampler
    from ..teaching.teacher import Teacher

MOST_AFTER_S = 86_400
_START_MS = 1000  # for a sensor to start, before its first window
_LONGEST_LAP_MS = 500  # a program that is away for longer has not found the sensor wanting
_NO_MEMORY = "there is no memory for more healthy states"
_BANDS_OFF = "some bands are switched off"


class Watch:
    """Reviews each verdict against what is healthy, and hands `report` the alarm's events.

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
        self._hop_ms = self._hop_ns // 1_000_000
        self.window_ms = pipeline.streams[0].time_ms(pipeline.window_hops)
        self._bands, self._states = Bands(tables["bands"], size), States(teacher.codec, size)
        self._trained = [
            HealthyState(label, array("i", centre), self._bands.least_spreads)
            for label, centre in tables["trained"]
        ]
        self._alarm = Alarm(tables["after_ms"], self._hop_ns)
        self.raised: dict[str, object] | None = None  # the event, for as long as it holds
        self.problem: str | None = None  # why the sensor cannot be judged now
        self.learning: Learning | None = None
        self._blind_ms = 0
        teacher.on_change = self._recall
        self._recall()

    @property
    def is_on(self) -> bool:
        """Whether it knows of anything healthy, or is learning it."""
        return bool(self._trained or self._states.known or self.learning)

    @property
    def wait_windows(self) -> int:
        """How many odd windows raise the alarm."""
        return self._alarm.windows

    def is_settled(self) -> bool:
        """Whether it watches, and is not on its way to raising or clearing the alarm."""
        return self.is_on and self._alarm.is_settled()

    def learn(self, seconds: float, pause_hops: int) -> None:
        """Take what runs from now on as healthy. Raises ValueError if that cannot be done."""
        # The range is checked first, because rounding an infinite float raises OverflowError.
        is_in_range = 0 < seconds <= 3600 * MOST_HOURS
        hops = round(seconds * 1000) * 1_000_000 // self._hop_ns if is_in_range else 0
        if hops < FEWEST_WINDOWS * self._pipeline.window_hops:
            least_s = -(-FEWEST_WINDOWS * self.window_ms // 1000)
            raise ValueError(f"learning takes from {least_s} seconds to {MOST_HOURS} hours")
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
            event = {"event": "learned", "class": learning.label, "states": states}
        except StoreError as error:
            event = {"event": "not learned", "problem": str(error)}
        except MemoryError:
            event = {"event": "not learned", "problem": _NO_MEMORY}
        self.learning = None
        self._switch()
        self._report(event)

    def cancel(self) -> "str | None":
        """End any learning and keep none of it. Returns its label."""
        learning, self.learning = self.learning, None
        if not learning:
            return None
        learning.discard()
        self._switch()
        return learning.label

    def set_after(self, seconds: float) -> None:
        """How long a fault must last to raise the alarm, and its absence to clear it."""
        if not 0 <= seconds <= MOST_AFTER_S:
            raise ValueError(f"the alarm can wait for up to {MOST_AFTER_S} seconds")
        self._alarm.set_after(round(1000 * seconds))

    def attend(self, sampler: "Sampler | None") -> None:
        """Store what has been learned, and notice if the `sampler` in use gives no windows."""
        if self.learning:
            if self.learning.hops_left <= 0:
                self.stop_learning()
            else:
                self.learning.save_if_due(self._states)
        if sampler and self._verdict.review:
            self._check_sight(sampler)

    def reset(self) -> None:
        """Forget all windows."""
        self._blind_ms, self.problem = 0, None
        self._clear()

    def status(self) -> "dict[str, object]":
        """Its entry in the board's status."""
        return {
            "on": self.is_on,
            "raised": self.raised,
            "after_s": self._alarm.after_ms / 1000,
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
        """Called in the sample loop, with each window's verdict."""
        self._blind_ms, self.problem = 0, None
        if not self._verdict.taught_needs.met_by(features):
            self.problem = _BANDS_OFF
        else:
            self._judge(features)
        is_odd = bool(self.problem) or not (self.learning or self._verdict.is_known())
        if self._alarm.see(is_odd):
            self._announce(self._why(features) if is_odd else None)
        self._verdict.alarm = self._alarm.raised

    def _judge(self, features: Words) -> None:
        if self._states.known:
            self._by_states(self._states.excess(features) + self._verdict.bias)
        if self._bands.are_silent(features):
            self.problem = "the sensor gives no signal"
            self._verdict.excess = nearest.MOST_EXCESS
        elif self.learning:
            self.learning.see(features)

    def _by_states(self, excess: int) -> None:
        verdict = self._verdict
        if excess < verdict.excess or verdict.best == NO_GUESS:
            if not verdict.is_known():
                verdict.best, verdict.percent = self._pipeline.class_of(self._states.label), 100
            verdict.excess = excess

    def _why(self, features: Words) -> "dict[str, object]":
        if self.problem or not self._verdict.active.needs.met_by(features):
            return {"why": self.problem or _BANDS_OFF}
        states, best = self._trained + self._states.known, self._pipeline.names[self._verdict.best]
        nearest_class = [state for state in states if state.label == best]
        return self._bands.change(features, nearest_class or states, self._teacher.codec.inputs)

    def _check_sight(self, sampler: "Sampler") -> None:
        """A sensor that is unplugged, or that keeps overrunning, ends no window to be judged."""
        if self.raised and self.problem:
            return
        self._blind_ms += min(sampler.lap_ms, _LONGEST_LAP_MS)
        due_ms = self.window_ms + self._pipeline.settling_hops * self._hop_ms
        if self._blind_ms > _START_MS + due_ms + self._alarm.after_ms:
            self.problem = sampler.problem() or "samples are lost in every window"
            if not self.raised:
                self._alarm.force()
                self._announce({"why": self.problem})

    def _clear(self) -> None:
        self._alarm.clear()
        if self.raised:
            self._announce(None)

    def _announce(self, cause: "dict[str, object] | None") -> None:
        t_ms = self._pipeline.streams[0].time_ms(self._pipeline.hops_decided) + self._blind_ms
        event: dict[str, object] = {"event": "alarm", "raised": bool(cause), "t_ms": t_ms}
        event.update(cause or ())
        self.raised = event if cause else None
        self._report(event)
