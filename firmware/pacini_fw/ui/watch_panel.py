"""The button, the LED, the alarm's pin and the buzzer on a board that can watch a machine."""

from ..runtimes import runtime
from . import gestures
from .panel import Panel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .board import BoardPacini

_FALSE_ALARM_WINDOWS = 15  # The gesture for a false alarm learns for this many windows.
_MORE_S = 3600  # A double press during a learning makes it this much longer.
_BLINK_BIT = 512  # This bit of the clock in ms blinks the LED about once a second.


class WatchPanel(Panel):
    """Adds the gestures that learn what is healthy, and drives the `alarm` and `buzzer` pins.

    A pin goes high only once health or a fault is seen. Until then it is low, as with no power.
    """

    def __init__(self, pacini: "BoardPacini", wiring: "dict[str, Any]") -> None:
        super().__init__(pacini, wiring)
        self._is_fail_safe = not wiring["alarm_level"]
        self._pin = None if wiring["alarm"] is None else runtime.output(wiring["alarm"])
        self._buzzer = None if wiring["buzzer"] is None else runtime.output(wiring["buzzer"])
        self._alarm: dict[str, object] | None = None
        # These note how the alarm stood when the button went down for the gesture under way.
        self._has_begun = self._is_answer = self._was_acknowledged = False

    def poll(self) -> None:
        """The button acknowledges an alarm as it goes down, so that nobody keeps holding it."""
        super().poll()
        if not self._gestures.under_way:
            self._has_begun = self._is_answer = False
        elif self._gestures.held_ms and not self._has_begun:
            alarm = self._alarm or {}
            self._has_begun, self._is_answer = True, bool(alarm.get("raised"))
            self._was_acknowledged = "acknowledged" in alarm
            if self._is_answer and not self._was_acknowledged and self._pacini.lookout:
                self._pacini.lookout.acknowledge()

    def show_health(self, alarm: "dict[str, object] | None") -> None:
        """Set the pins and the LED at once, because no poll may follow. It allocates nothing."""
        self._alarm = alarm
        is_raised = alarm is not None and bool(alarm["raised"])
        if self._pin:
            self._pin(alarm is None if self._is_fail_safe else is_raised)
        if self._buzzer:
            self._buzzer(alarm is not None and is_raised and "acknowledged" not in alarm)
        self._light(alarm is not None)
        self.is_active = True

    def _is_warning(self) -> bool:
        watch = self._pacini.watch
        return self._alarm is not None and not (watch and watch.learning and not watch.raised)

    def _is_lit(self) -> bool:
        if self._is_warning():
            return True
        if self._pacini.watch and self._pacini.watch.learning:
            return bool(runtime.ticks_ms() & _BLINK_BIT)
        return self._pacini.is_teaching

    def _obey(self, gesture: int) -> None:
        pacini, watch, alarm = self._pacini, self._pacini.watch, self._pacini.alarm
        is_watching = pacini.lookout and pacini.lookout.is_meant_to_watch()
        is_raised = alarm and alarm["raised"]
        if is_raised or self._is_answer:
            # People press at random to silence an alarm, so only a rare gesture marks it as false.
            if is_raised and self._was_acknowledged and gesture == gestures.PRESS_AND_HOLD:
                self._learn_false_alarm()
        elif gesture == gestures.DOUBLE_PRESS and (is_watching or not pacini.labels):
            self._learn()
        elif gesture == gestures.PRESS and not pacini.labels and self._has_just_begun_teaching():
            pacini.teacher.cancel()  # The two presses were a double press that came too slowly.
            self._learn()
        elif gesture == gestures.LONG_HOLD or not is_watching:
            super()._obey(gesture)
        elif gesture == gestures.PRESS and watch and watch.learning:
            watch.stop_learning()
        else:
            raise ValueError("there is no alarm to answer")

    def _learn_false_alarm(self) -> None:
        if (watch := self._pacini.watching()).is_on:
            self._pacini.learn(_FALSE_ALARM_WINDOWS * watch.window_ms / 1000)
        else:
            self._learn()

    def _learn(self) -> None:
        watch = self._pacini.watching()
        left_s = watch.seconds_left()
        self._pacini.learn(watch.learning_s if left_s is None else left_s + _MORE_S)

    def _has_just_begun_teaching(self) -> bool:
        teacher = self._pacini.teacher
        return bool(teacher.label) and not teacher.gathered
