"""A board that watches a machine."""

from .. import limits
from ..arrays import Shorts, Words
from ..kernels import nearest, wide_sums
from ..watch_pipeline import ALARM, WARNING
from .alarm import Alarm
from .bands import Bands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .learning import Learner, Learning
    from .speed_limit import SpeedLimit
    from .states import HealthyState

    Notice = dict[str, object]

_BANDS_OFF = "some bands are switched off"
# A warning waits this many times as long as the alarm, so that a sudden fault gives only the alarm.
_WARNING_WAITS = 2


class Watch:
    """Reviews each verdict against what is healthy, and hands `report` the alarm's notices.

    It is on once the model or the store has a healthy state, and while it learns one. A board
    loads the `learner` only to learn, or to recall what it learned.
    """

    def __init__(
        self, tables: "dict[str, Any]", pipeline: "Any", report: "Callable[[Notice], None]"
    ) -> None:
        self._pipeline, self._verdict, self.report = pipeline, pipeline.classifiers, report
        self.label: str = tables["label"]
        self.carried = tables["learned"]  # Another board learned these states, for this model.
        self.learning_s: int = tables["learning_s"]
        self.holds: bool = tables["holds"]  # If so, an alarm lasts until it is acknowledged.
        self._hop_ns = pipeline.streams[0].hop_ns
        self.window_ms: int = pipeline.streams[0].time_ms(pipeline.window_hops)
        self.bands = Bands(**tables["bands"])
        self.levels: Shorts = tables["levels"]  # These features add up to the channels' levels.
        self._trained: list[tuple[str, Words]] = tables["trained"]
        self.learned: list[HealthyState] = []
        self.learner: Learner | None = None
        self.alarm, self._warning = Alarm(0, self._hop_ns), Alarm(0, self._hop_ns)
        # These are the notices of the alarm and of the warning, while each is raised.
        self.raised: Notice | None = None
        self.warned: Notice | None = None
        self.is_healthy = False  # It is True from a healthy window until the alarm is raised.
        self.problem: str | None = None  # It says why the sensor cannot be judged at present.
        self.learning: Learning | None = None
        # A journal has this told of each window, and of the hops that it stands for.
        self.tally: Callable[[Words, int], None] | None = None
        self._seen_at_hops = 0
        self._set_aside: tuple[Notice | None, Notice | None, Learning | None] = None, None, None
        self.set_after(tables["after_ms"] / 1000)
        self.set_warning(tables["warn_at"])
        self.set_velocity_limit(tables["velocity_limit"])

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
        """Whether it watches, and is not on its way to raising or clearing the alarm or warning."""
        is_steady = self.alarm.raised or self._warning.is_settled()
        return self.is_on and self.alarm.is_settled() and is_steady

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
        self._warning.set_after(_WARNING_WAITS * self.alarm.after_ms)

    def set_warning(self, anomaly: float) -> None:
        """Warn above that `anomaly`, and above that share of any velocity limit. 1 never warns."""
        if not limits.LEAST_WARNING <= anomaly <= 1:
            raise ValueError(f"the warning level must be from {limits.LEAST_WARNING} to 1")
        self._warn_at = anomaly
        self._warning_excess = 2 * (wide_sums.log2(round(1000 * anomaly)) - wide_sums.log2(1000))

    def set_velocity_limit(self, mm_s: float) -> None:
        """Take a higher velocity on any axis as a fault, whatever was learned. 0 is no limit."""
        limit: SpeedLimit | None = None
        if mm_s:
            if not self._pipeline.has_velocity:
                raise ValueError("this model measures no velocity; `flash` or `train` says why")
            from . import speed_limit

            limit = speed_limit.SpeedLimit(self._pipeline, mm_s)
        self._limit = limit
        self.switch()

    def lose_sight(self, problem: str, blind_ms: int) -> None:
        """Raise the alarm at once, because no window has come for `blind_ms`."""
        self.problem, self.is_healthy = problem, False
        self.alarm.force()
        self._tell(None, blind_ms)

    def set_aside(self, was_replaying: bool) -> None:
        """Stash the real alarm and learning as a replay starts; drop the replay's as it ends."""
        if not was_replaying:
            self._set_aside = self.raised, self.warned, self.learning
        elif self.learner and self.learning:
            self.learner.cancel()
        self.raised = self.warned = self.learning = None
        self.switch()

    def take_up(self) -> None:
        """Restore the alarm, the warning and the learning that `set_aside` stashed."""
        raised, warned, self.learning = self._set_aside
        self._set_aside = None, None, None
        self.switch()
        if warned and self._verdict.review:
            self.warned = warned
            self._warning.force()
        if raised:
            self.restore(raised)

    def restore(self, raised: "Notice") -> None:
        """Go on with an alarm that was raised earlier, unless nothing is watched now."""
        if self._verdict.review:
            self.raised, self.is_healthy = raised, False
            self.alarm.force()

    def is_held(self) -> bool:
        """Whether the alarm stays raised until somebody acknowledges it."""
        raised = self.raised
        return bool(raised and self.holds and "held" in raised and "acknowledged" not in raised)

    def reset(self) -> None:
        """Forget all windows, and any alarm that is not held."""
        self.problem, self.is_healthy, self._seen_at_hops = None, False, 0
        self._warning.clear()
        if not (self.is_held() and self._verdict.review):
            self.alarm.clear()
        self._tell(None, 0)

    def describe(self) -> "dict[str, object]":
        """The watch's entry in the board's status."""
        return {
            "on": self.is_on,
            "raised": self.raised,
            "warning": self.warned,
            "after_s": self.alarm.after_ms / 1000,
            "warn_at": self._warn_at,
            "velocity_limit": self._limit and self._limit.mm_s,
            "holds": self.holds,
            "learning_s": self.seconds_left(),
        }

    def switch(self) -> None:
        """Start or stop reviewing verdicts, after a change of what is known to be healthy."""
        self.centres = self._trained + [(state.label, state.centre) for state in self.learned]
        self._verdict.review = self._review if self.is_on or self._limit else None
        if not self._verdict.review:
            self.reset()
            self._verdict.alarm = -1

    def _review(self, features: Words) -> None:
        """Count a window for or against the alarm. The sample loop calls this at each verdict."""
        hops = self._pipeline.hops_decided - self._seen_at_hops
        self._seen_at_hops += hops
        hops = 1 if self.problem else hops  # The time without a sensor belongs to no state.
        excess = self._judge(features)
        if self._limit:
            excess = max(excess, self._limit.excess())
        if self.learning:
            self.learning.see(None if self.problem else features)
        self._count(excess, hops)
        self._tell(features, 0)
        if self.tally and self._verdict.best >= 0 and not self.problem:
            self.tally(features, hops)

    def _count(self, excess: int, hops: int) -> None:
        alarm, warning = self.alarm, self._warning
        alarm.see(excess > 0, hops)
        if self.is_held():
            alarm.force()
        if not (alarm.raised or self.problem):
            warning.see(self._warning_excess < 0 and excess > self._warning_excess, hops)
        elif not warning.raised:
            warning.clear()  # The alarm has overtaken it.
        self._verdict.alarm = ALARM * alarm.raised | WARNING * warning.raised
        can_be_healthy = self.is_on and not (alarm.raised or self.learning)
        self.is_healthy = can_be_healthy and (self.is_healthy or excess <= 0)

    def _judge(self, features: Words) -> int:
        """How far the window is from health. Taught examples can label it, but not lessen that."""
        verdict = self._verdict
        self.problem, excess = None, verdict.trained_excess
        if not verdict.taught_needs.met_by(features):
            self.problem = _BANDS_OFF
            return nearest.MOST_EXCESS
        if self.learner and self.learned:
            excess = min(excess, self.learner.judge(features))
        if self.bands.are_silent(features):
            self.problem = "the sensor gives no signal"
            verdict.excess = nearest.MOST_EXCESS
            return nearest.MOST_EXCESS
        return excess if self.is_on and not self.learning else -nearest.MOST_EXCESS

    def _why(self, features: "Words | None", least_excess: int) -> "Notice":
        if self.problem or features is None or not self._verdict.active.needs.met_by(features):
            return {"why": self.problem or _BANDS_OFF}
        if self._limit and self._limit.excess() > least_excess:
            return self._limit.why()
        states, best = self.centres, self._pipeline.names[self._verdict.best]
        centres = [one for label, one in states if label == best] or [one for _, one in states]
        return self.bands.change(features, centres, self._verdict.taught_inputs)

    def _tell(self, features: "Words | None", blind_ms: int) -> None:
        """Report that the alarm or the warning was raised or cleared, if it was."""
        try:
            if self.alarm.raised != bool(self.raised):
                cause = self._why(features, 0) if self.alarm.raised else None
                if cause and self.holds and self.problem != limits.STOPPED:
                    cause["held"] = True
                self.raised = self._announce("alarm", cause, blind_ms)
            if self._warning.raised != bool(self.warned):
                cause = self._why(features, self._warning_excess) if self._warning.raised else None
                self.warned = self._announce("warning", cause, blind_ms)
        except MemoryError:
            pass  # The next window tries again, and the outputs do not wait for that.

    def _announce(self, event: str, cause: "Notice | None", blind_ms: int) -> "Notice | None":
        t_ms = self._pipeline.streams[0].time_ms(self._pipeline.hops_decided) + blind_ms
        notice: Notice = {"event": event, "raised": bool(cause), "t_ms": t_ms}
        notice.update(cause or ())
        self.report(notice)
        return notice if cause else None
