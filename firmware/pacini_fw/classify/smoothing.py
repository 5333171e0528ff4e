"""Reporting only the changes that last."""


class Smoother:
    """Lets a result through only when it is a change that has lasted for `windows`."""

    def __init__(self, windows: int) -> None:
        self.windows = windows
        self.reset()

    def reset(self) -> None:
        """Forget all windows."""
        self._reported: int | None = None
        self._candidate = self._run = 0

    def admits(self, outcome: int) -> bool:
        """Take a window's class number, or -1 for unknown, and say whether to report it."""
        self._run = min(self._run + 1, self.windows) if outcome == self._candidate else 1
        self._candidate = outcome
        if self._run < self.windows or outcome == self._reported:
            return False
        self._reported = outcome
        return True
