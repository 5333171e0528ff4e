"""`anomaly` over time, drawn in characters."""

import math
from collections.abc import Iterator

from rich.text import Text

_COLUMNS = 48
_OCTAVES = 3  # The plot spans this many doublings each side of the limit of 1: 1/8 to 8.
_FILLS = " ▁▂▃▄▅▆▇█"


class LiveTrend:
    """A plot of the peak anomaly in each span of time. When it is full, columns merge in pairs."""

    def __init__(self) -> None:
        self.peaks: list[float] = []
        self.first_s = self.last_s = 0.0
        self._results_a_column, self._results = 1, 0

    def add(self, t: float, anomaly: float) -> None:
        """Take the next result."""
        self.first_s, self.last_s = self.first_s if self.peaks else t, t
        if self._results == _COLUMNS * self._results_a_column:
            self.peaks = list(map(max, self.peaks[::2], self.peaks[1::2]))
            self._results_a_column *= 2
        if self._results % self._results_a_column:
            self.peaks[-1] = max(self.peaks[-1], anomaly)
        else:
            self.peaks.append(anomaly)
        self._results += 1

    def rows(self, a_side: int) -> Iterator[Text]:
        """Draw the plot from the top, with `a_side` rows on each side of the limit's line."""
        steps = len(_FILLS) - 1
        heights = [_height(peak, a_side * steps) for peak in self.peaks]
        for row in reversed(range(2 * a_side)):
            empty = "_" if row == a_side else " "
            fills = (_FILLS[min(max(height - row * steps, 0), steps)] for height in heights)
            line = "".join(fills).ljust(_COLUMNS).replace(" ", empty)
            colour = "red" if row >= a_side else "green"
            yield Text.assemble((line, colour), " limit" if row == a_side else "")


def _height(anomaly: float, limit: int) -> int:
    """A column's height on a logarithmic scale, where an anomaly of 1 has the height `limit`."""
    return max(limit + math.ceil(limit * math.log2(max(anomaly, 1e-3)) / _OCTAVES), 1)
