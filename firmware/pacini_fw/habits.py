"""Two options that act on a run of results."""

# Each is a multiple of the last, so that going up only switches bands off.
_STRIDES = (1, 2, 4, 8)
_CALM_WINDOWS = 3
_SURE_PERCENT = 60


class Regulator:
    """The first paper's regulation: fewer bands while results are stable, all when in doubt."""

    def __init__(self, most_stride: int) -> None:
        self._top = sum(stride <= most_stride for stride in _STRIDES) - 1
        self._step = self._calm = 0
        self._best = -1

    def stride_after(self, best: int, percent: int) -> int:
        if best != self._best or percent < _SURE_PERCENT:
            self._step = self._calm = 0
        else:
            self._calm += 1
            if self._calm >= _CALM_WINDOWS:
                self._step, self._calm = min(self._step + 1, self._top), 0
        self._best = best
        return _STRIDES[self._step]


class Smoother:
    """Lets a result through only when it is a change that has lasted for `windows`."""

    def __init__(self, windows: int) -> None:
        self.windows = windows
        self._reported: int | None = None
        self._candidate = self._run = 0

    def admits(self, outcome: int) -> bool:
        self._run = min(self._run + 1, self.windows) if outcome == self._candidate else 1
        self._candidate = outcome
        if self._run < self.windows or outcome == self._reported:
            return False
        self._reported = outcome
        return True
