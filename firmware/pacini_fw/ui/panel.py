"""The button and the LED."""

from ..runtimes import runtime
from . import gestures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .board import BoardPacini

# Each notice has a number of blinks, and the ms for which each blink is on and then off.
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
    """Teaches `pacini` by the wiring's `button`, and shows its notices on the `led`."""

    def __init__(self, pacini: "BoardPacini", wiring: "dict[str, Any]") -> None:
        self._pacini = pacini
        self.is_pressed = runtime.waking_input(wiring["button"], wiring["pressed_level"])
        self._led = runtime.output(wiring["led"]) if wiring["led"] is not None else None
        self._gestures = gestures.Gestures()
        self._polled_at = runtime.ticks_ms()
        self._lit = False
        self.busy = False  # While a gesture or a blinking is under way, polls must come often.
        # The loop may take its longest nap only while this is False.
        self.needs_polling = True
        self.is_active = True  # While this is False, only a press calls for a `poll`.
        self._blinking_ms, self._blink_ms = 0, 1
        self.selected: str | None = None  # A double press chose this class for the next lesson.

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
        if self._gestures.held_ms:  # The LED shows what letting go would do.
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
        """Start the blinks for the notice of this name, if it has any."""
        self.needs_polling = self.is_active = True
        if isinstance(event, str) and event in _BLINKS:
            blinks, self._blink_ms = _BLINKS[event]
            self._blinking_ms = 2 * blinks * self._blink_ms - 1
            self.busy = True
        if event == "undone":
            self.selected = None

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
        """Whether the LED is on while no gesture or blinking is under way."""
        return self._pacini.is_teaching

    def _obey(self, gesture: int) -> None:
        from .button import teach_by

        teach_by(gesture, self._pacini, self)
