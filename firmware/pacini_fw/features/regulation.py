"""Adapts the stride to how stable the results are. At stride n, every nth Eco-CMB band is on."""

# The stride grows by doubling, so that a longer stride switches bands off and none on.
_MOST_DOUBLINGS = 3
# A result with less confidence counts as doubtful. A higher figure keeps more bands on.
_SURE_PERCENT = 60


class Regulator:
    """Eco-CMB's regulation: fewer bands while results are stable, and more while in doubt."""

    def __init__(self, least_stride: int, most_stride: int, window_hops: int) -> None:
        self._least = least_stride
        self._top = len([n for n in range(_MOST_DOUBLINGS) if least_stride << n + 1 <= most_stride])
        # The stride changes only after more than a window of results. Any change of class makes
        # results doubtful for that long, and a band that is switched on takes as long to help.
        self._patience = window_hops + 1
        self.reset()

    def reset(self) -> None:
        """Go back to the least stride."""
        # The lead is the number of stable results less the number of doubtful ones.
        self._step = self._lead = 0
        self._best = -1

    def stride_after(self, best: int, percent: int) -> int:
        """Take a window's best class and its confidence, and return the stride to use next."""
        vote = 1 if best == self._best and percent >= _SURE_PERCENT else -1
        self._best = best
        self._lead += vote
        if abs(self._lead) == self._patience:
            self._step, self._lead = max(0, min(self._step + vote, self._top)), 0
        return self._least << self._step
