"""Picking events out of a network's running verdicts, so that each is reported once."""

# An event is reported this many steps after it passes the limit, as a better class may yet lead.
WAIT_STEPS = 2


class Spotter:
    """Follows each spell in which a class leads OTHER and the rest, and tells when to report it.

    A spell that passes `limit` is reported soon after. A weaker one is reported as it ends, and is
    then unknown. `best` and `peak` describe the spell, which began `age` steps ago.
    """

    def __init__(self, limit: int, window_steps: int) -> None:
        self.limit, self._window_steps = limit, window_steps
        self.reset()

    def reset(self) -> None:
        """Forget all verdicts."""
        self.best = self.peak = self.age = self._waited = self._margin = self._deaf_steps = 0
        self._leader = self._reported = -1

    def see(self, best: int, margin: int, wait_steps: int) -> bool:
        """Take a step's verdict. Returns True if the spell is due, and then `close` must follow."""
        # A lead counts only as far as it held for two steps, which is seldom so by chance.
        held = min(margin, self._margin) if best == self._leader else 0
        self._leader, self._margin = best, margin
        if self._deaf_steps:
            # The event that was reported is still in the window, and its end may resemble another.
            # So no class can lead for half a window, and then another only by twice the limit.
            self._deaf_steps -= 1
            is_deaf = best == self._reported or 2 * self._deaf_steps > self._window_steps
            if is_deaf or held < 2 * self.limit:
                held = 0
        if held > self.peak:
            self.best, self.peak = best, held
        if not self.peak:
            return False
        self.age += 1
        if self.peak < self.limit:
            return held <= 0
        self._waited += 1
        return self._waited > wait_steps

    def close(self) -> None:
        """End the spell, which has been reported."""
        if self.peak and self.peak >= self.limit:
            self._reported, self._deaf_steps = self.best, self._window_steps
        self.peak = self.age = self._waited = 0
