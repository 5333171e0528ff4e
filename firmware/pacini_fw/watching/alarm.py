"""Raising an alarm only for what persists."""

_FEWEST_WINDOWS = 2  # However short the wait is, a single odd window never raises the alarm.
_ODD_WEIGHT = 3  # It takes this many healthy windows to make up for an odd one.


class Alarm:
    """Counts odd windows up and healthy ones down: it is `raised` at the top, and cleared at zero.

    So a fault that comes and goes, such as a knock every few seconds, raises it too, and keeps it
    raised. It must spoil more than a quarter of the windows.
    """

    def __init__(self, after_ms: int, hop_ns: int) -> None:
        self._hop_ns = hop_ns
        self._count, self.raised, self._was_odd = 0, False, False
        self.set_after(after_ms)

    def set_after(self, after_ms: int) -> None:
        """Have a fault last that long, rounded up to whole hops, before it raises the alarm."""
        self.after_ms = after_ms
        self.windows = max(_FEWEST_WINDOWS, -(-after_ms * 1_000_000 // self._hop_ns))
        self._top = _ODD_WEIGHT * self.windows
        self._count = min(self._count, self._top)

    def see(self, is_odd: bool, hops: int = 1) -> bool:
        """Take a verdict that came `hops` after the last. Returns whether `raised` changed.

        A gap between two odd windows counts as odd, so that lost samples do not delay the alarm.
        """
        # A raised alarm counts faster, so that it clears after as many windows as raised it.
        step = _ODD_WEIGHT if self.raised else 1
        if is_odd:
            step *= _ODD_WEIGHT * (min(hops, self.windows) if self._was_odd else 1)
        self._count = min(self._count + step, self._top) if is_odd else max(self._count - step, 0)
        self._was_odd = is_odd
        if self._count != (0 if self.raised else self._top):
            return False
        self.raised = not self.raised
        return True

    def is_settled(self) -> bool:
        """Whether no change is under way: the count is at the top if `raised`, or else at zero."""
        return self._count == (self._top if self.raised else 0)

    def force(self) -> None:
        """Raise the alarm at once."""
        self._count, self.raised = self._top, True

    def clear(self) -> None:
        """Clear the alarm at once."""
        self._count, self.raised, self._was_odd = 0, False, False
