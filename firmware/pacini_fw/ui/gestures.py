"""What a button's ups and downs mean."""

NOTHING = 0
PRESS = 1
DOUBLE_PRESS = 2
HOLD = 3
LONG_HOLD = 4
PRESS_AND_HOLD = 5  # This is a double press whose second half is a hold.

HOLD_MS = 1500
LONG_HOLD_MS = 5000
_BOUNCE_MS = 20
_DOUBLE_MS = 400


class Gestures:
    """Turns a button's level over time into presses, double presses and holds."""

    def __init__(self) -> None:
        self.held_ms = 0  # It is zero while the button is up.
        self._down = self._level = False
        self._steady_ms = self._up_ms = self._presses = 0

    @property
    def under_way(self) -> bool:
        """Whether a gesture has begun and not yet ended."""
        return bool(self._level or self._down or self._presses)

    def update(self, level: bool, elapsed_ms: int) -> int:
        """Take the level and the time since the last call, and return any gesture that ended."""
        # A changed level restarts the debounce, however long ago the last call was.
        self._steady_ms = (
            min(self._steady_ms + elapsed_ms, _BOUNCE_MS) if level == self._level else 0
        )
        self._level = level
        released = self._down and not level and self._steady_ms >= _BOUNCE_MS
        if self._steady_ms >= _BOUNCE_MS:
            self._down = level
        if self._down:
            self.held_ms = min(self.held_ms + elapsed_ms, LONG_HOLD_MS)
            return NOTHING
        if released:
            return self._release()
        if self._presses:
            self._up_ms += elapsed_ms
            if self._up_ms >= _DOUBLE_MS:
                self._presses = 0
                return PRESS
        return NOTHING

    def _release(self) -> int:
        held_ms, self.held_ms, self._up_ms = self.held_ms, 0, 0
        is_second = self._presses
        self._presses = 1 if not is_second and held_ms < HOLD_MS else 0
        if held_ms >= LONG_HOLD_MS:
            return LONG_HOLD
        if held_ms >= HOLD_MS:
            return PRESS_AND_HOLD if is_second else HOLD
        return DOUBLE_PRESS if is_second else NOTHING  # A first press may yet become a double one.
