"""The button and the LED."""

from ..memory import seldom
from ..runtimes import runtime
from . import gestures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .board import BoardPacini

# For each event: how many blinks, and how long each is on and then off.
_BLINKS = {
    "selected": (1, 250),
    "acknowledged": (1, 250),
    "taught": (2, 250),
    "learned": (2, 250),
    "undone": (3, 250),
    "not taught": (10, 60),
    "not learned": (10, 60),
    "refused": (10, 60),
}


class Panel:
    """Teaches `pacini` by the wiring's `button`, and shows its events on the `led`."""

    def __init__(self, pacini: "BoardPacini", wiring: "dict[str, Any]") -> None:
        self._pacini = pacini
        self.is_pressed = runtime.waking_input(wiring["button"], wiring["pressed_level"])
        self._led = runtime.output(wiring["led"]) if wiring["led"] is not None else None
        self._gestures = gestures.Gestures()
        self._polled_at = runtime.ticks_ms()
        self._lit = False
        self.busy = False  # with a gesture or with blinking, which need polling often
        self.needs_polling = True  # for those, after any event, or for a button with no interrupt
        self.is_active = True  # if not, only a press calls for a `poll`
        self._blinking_ms, self._blink_ms = 0, 1
        self._selected: str | None = None

    def poll(self) -> None:
        """Read the button, obey a gesture that has ended, and set the LED."""
        pressed = self.is_pressed()
        elapsed_ms = runtime.since_ms(self._polled_at) if self.busy else 0
        self._polled_at = runtime.ticks_ms()
        if gesture := self._gestures.update(pressed, elapsed_ms):
            try:
                self._obey(gesture)
            except ValueError as error:
                self._pacini.report({"event": "refused", "problem": str(error)})
        self._blinking_ms = max(0, self._blinking_ms - min(elapsed_ms, self._blink_ms))
        if self._gestures.held_ms:  # shows what letting go would do
            is_hold = gestures.HOLD_MS <= self._gestures.held_ms < gestures.LONG_HOLD_MS
            lit = is_hold != self._is_warning()
        elif self._blinking_ms:
            lit = self._blinking_ms // self._blink_ms % 2 == 0
        else:
            lit = self._is_lit()
        self._light(lit)
        self.busy = bool(self._gestures.under_way or self._blinking_ms)
        self.needs_polling = self.busy or self._pacini.is_teaching or not runtime.inputs_wake()
        self.is_active = self.needs_polling or lit

    def show(self, event: object) -> None:
        """Start the blinks for the event of this name, if it has any."""
        self.needs_polling = self.is_active = True
        if isinstance(event, str) and event in _BLINKS:
            blinks, self._blink_ms = _BLINKS[event]
            self._blinking_ms = 2 * blinks * self._blink_ms - 1
            self.busy = True
        if event == "undone":
            self._selected = None

    def show_health(self, alarm: "dict[str, object] | None") -> None:
        """Set the outputs of a board that can watch a machine. Other boards have none."""

    def _light(self, lit: bool) -> None:
        if self._led and lit != self._lit:
            self._led(lit)
        self._lit = lit

    def _is_warning(self) -> bool:
        """Whether the LED is on because the board cannot say that all is well."""
        return False

    def _is_lit(self) -> bool:
        """Between gestures and blinks."""
        return self._pacini.is_teaching

    @seldom
    def _obey(self, gesture: int) -> None:
        pacini = self._pacini
        if gesture == gestures.LONG_HOLD:
            pacini.undo()
        elif pacini.teacher.label:
            raise ValueError("a teaching is under way")
        elif gesture == gestures.DOUBLE_PRESS:
            if not pacini.last or pacini.last.best is None:
                raise ValueError("there is no guess to select")
            self._selected = pacini.last.best
            pacini.report({"event": "selected", "class": self._selected})
        else:
            lessons = pacini.teacher.lessons()
            if self._selected not in pacini.labels:
                self._selected = None
            current = self._selected or (lessons[-1].label if lessons else None)
            label = current if current and gesture == gestures.PRESS else self._new_label()
            pacini.teach(label, wait=False)
            self._selected = None  # the last class taught is the current one

    def _new_label(self) -> str:
        number = 1
        while f"class {number}" in self._pacini.labels:
            number += 1
        return f"class {number}"
