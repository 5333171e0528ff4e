"""A board that watches a machine."""

from array import array

from .. import limits
from ..arrays import Shorts, Words
from ..kernels import nearest
from .alarm import Alarm
from .bands import Bands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..pipeline import Pipeline
    from .learning import Learner, Learning
    from .states import HealthyState

_BANDS_OFF = "some bands are switched off"


class Watch:
    """Reviews each verdict against what is healthy, and hands `report` the alarm's notices.

    It is on once the model or the store has a healthy state, and while it learns one. A board
    loads the `learner` only to learn, or to recall what it learned.
    """

    def __init__(
        self,
        tables: "dict[str, Any]",
        pipeline: "Pipeline",
        report: "Callable[[dict[str, object]], None]",
    ) -> None:
        self._pipeline, self._verdict, self.report = pipeline, pipeline.classifiers, report
        self.label: str = tables["label"]
        self.carried = tables["learned"]  # Another board learned these states, for this model.
        self.learning_s: int = tables["learning_s"]
        self._hop_ns = pipeline.streams[0].hop_ns
        self.window_ms = pipeline.streams[0].time_ms(pipeline.window_hops)
        self.bands = Bands(tables["bands"], len(pipeline.features))
        self.levels: Shorts = tables["levels"]  # These features add up to the channels' levels.
        self._trained = [(label, array("i", centre)) for label, centre in tables["trained"]]
        self.learned: list[HealthyState] = []
        self.learner: Learner | None = None
        self.alarm = Alarm(tables["after_ms"], self._hop_ns)
        self.raised: dict[str, object] | None = None  # This is the raised alarm's notice.
        self.is_healthy = False  # It is True from a healthy window until the alarm is raised.
        self.problem: str | None = None  # It says why the sensor cannot be judged at present.
        self.learning: Learning | None = None
        self._seen_at_hops = 0
        self._set_aside: tuple[dict[str, object] | None, Learning | None] = None, None
        self.switch()

    @property
    def is_on(self) -> bool:
        """Whether it knows of anything healthy, or is learning it."""
        return bool(self._trained or self.learned or self.learning)

    @property
    def wait_windows(self) -> int:
        """How many odd windows raise the alarm."""
        return self.alarm.windows

    def is_marked(self) -> bool:
        """Whether the board's first learning has begun, and has stored nothing."""
        return bool(self.learner and self.learner.store.is_marked)

    def is_settled(self) -> bool:
        """Whether it watches, and is not on its way to raising or clearing the alarm."""
        return self.is_on and self.alarm.is_settled()

    def seconds_left(self) -> "int | None":
        """How long the learning under way has to go; None if there is none."""
        return max(0, self.learning.hops_left) * self._hop_ns // 10**9 if self.learning else None

    def stop_learning(self) -> None:
        """End the learning now, and store what it found. Raises ValueError if there is none."""
        if not (self.learner and self.learning):
            raise ValueError("nothing is being learned")
        self.learner.finish(self.learning)

    def set_after(self, seconds: float) -> None:
        """How long a fault must last to raise the alarm, and its absence to clear it."""
        if not 0 <= seconds <= limits.MOST_AFTER_S:
            raise ValueError(f"the alarm can wait for up to {limits.MOST_AFTER_S} seconds")
        self.alarm.set_after(round(1000 * seconds))

    def lose_sight(self, problem: str, blind_ms: int) -> None:
        """Raise the alarm at once, because no window has come for `blind_ms`."""
        self.problem, self.is_healthy = problem, False
        self.alarm.force()
        self._tell(None, blind_ms)

    def set_aside(self, was_replaying: bool) -> None:
        """Stash the real alarm and learning as a replay starts; drop the replay's as it ends."""
        if not was_replaying:
            self._set_aside = self.raised, self.learning
        elif self.learner and self.learning:
            self.learner.cancel()
        self.raised = self.learning = None
        self.switch()

    def take_up(self) -> None:
        """Restore the alarm and the learning that `set_aside` stashed."""
        raised, self.learning = self._set_aside
        self._set_aside = None, None
        self.switch()
        if raised and self.is_on:
            self.raised = raised
            self.alarm.force()

    def reset(self) -> None:
        """Forget all windows."""
        self.problem, self.is_healthy = None, False
        self.alarm.clear()
        self._tell(None, 0)

    def status(self) -> "dict[str, object]":
        """The watch's entry in the board's status."""
        return {
            "on": self.is_on,
            "raised": self.raised,
            "after_s": self.alarm.after_ms / 1000,
            "learning_s": self.seconds_left(),
        }

    def switch(self) -> None:
        """Start or stop reviewing verdicts, after a change that may have altered `is_on`."""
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
        if self.learner and self.learned:
            excess = min(excess, self.learner.judge(features))
        if self.bands.are_silent(features):
            self.problem = "the sensor gives no signal"
            verdict.excess = excess = nearest.MOST_EXCESS
        return excess <= 0

    def _why(self, features: "Words | None") -> "dict[str, object]":
        if self.problem or features is None or not self._verdict.active.needs.met_by(features):
            return {"why": self.problem or _BANDS_OFF}
        states = self._trained + [(state.label, state.centre) for state in self.learned]
        best = self._pipeline.names[self._verdict.best]
        centres = [one for label, one in states if label == best] or [one for _, one in states]
        return self.bands.change(features, centres, self._verdict.taught_inputs)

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
        self.report(notice)
        self.raised = notice if cause else None
