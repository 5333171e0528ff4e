"""Sorting any number of windows into a few states, in constant memory."""

from array import array

from ..arrays import Shorts, Words, words
from ..kernels import nearest, spreads, wide_sums
from .states import HealthyState

# Distances here are squared, with each feature measured in units of its least spread. A step is
# the distance between successive windows. One this many times the usual is a change or a knock,
# so its window is skipped.
_JUMP = 9
_ALIKE = 3  # Two clusters are merged if they are within this many times the usual scatter.
_RECENT_STEPS = 7  # The usual step is the median of this many of the latest.
# A cluster's spread is blended with a prior, estimated from all steps and worth this many windows.
_PRIOR_WINDOWS = 4
# A state's limit is at two spreads, and a trained alarm's at 1.3 of the least ones. So a steady
# machine is watched alike by both if a spread may be as narrow as this many thirds of the least.
_LEAST_THIRDS = 2


class Cluster:
    """The count, sums and sums of squares of some windows, and their `centre`."""

    def __init__(self, features: Words, inputs: Shorts) -> None:
        self.count, self.centre = 1, features[:]
        self.sums = array("q", [features[at] for at in inputs])
        self.squares = array("q", [value * value for value in self.sums])

    def absorb(self, other: "Cluster", inputs: Shorts) -> None:
        """Take in the windows of another."""
        self.count += other.count
        for i, at in enumerate(inputs):
            self.sums[i] += other.sums[i]
            self.squares[i] += other.squares[i]
            self.centre[at] = self.sums[i] // self.count


class Clusters:
    """Keeps at most `most` clusters of the features at `inputs`, by merging the nearest two.

    Each feature's place in `least` has its least spread.
    """

    def __init__(self, inputs: Shorts, least: Words, most: int) -> None:
        self._inputs, self._least, self._most = inputs, least, most
        self._one_spread = len(inputs) << 2 * spreads.STEP_BITS
        self._clusters: list[Cluster] = []
        self._last: Words | None = None
        self._steps: list[int] = []
        self._step_squares = array("q", [0] * len(inputs))
        self._windows = 0

    def add(self, features: Words) -> None:
        """Take the next window, which shares no sample with the last."""
        last, self._last = self._last, features[:]
        if last is None:
            return
        step = self._distance(features, last)
        self._steps = self._steps[1 - _RECENT_STEPS :] + [step]
        usual = sorted(self._steps)[(len(self._steps) - 1) // 2]
        if len(self._steps) < 2 or step > _JUMP * max(usual, self._one_spread // 4):
            return
        self._windows += 1
        for i, at in enumerate(self._inputs):
            self._step_squares[i] += (features[at] - last[at]) ** 2
        self._clusters.append(Cluster(features, self._inputs))
        self._merge(_ALIKE * (usual // 2 + self._one_spread))

    def states(self, label: str) -> "list[HealthyState]":
        """A state for each cluster, apart from lone windows."""
        return [
            HealthyState(label, c.centre, self._spread(c)) for c in self._clusters if c.count > 1
        ]

    def _merge(self, alike: int) -> None:
        """Merge the newest cluster into one that is alike, or else any two if room is needed."""
        clusters, newest = self._clusters, len(self._clusters) - 1
        if not newest:
            return
        gap, kept, gone = min((self._gap(n, newest), n, newest) for n in range(newest))
        if gap > alike:
            if newest < self._most:
                return
            pairs = ((a, b) for b in range(len(clusters)) for a in range(b))
            _, kept, gone = min((self._cost(a, b), a, b) for a, b in pairs)
        clusters[kept].absorb(clusters.pop(gone), self._inputs)

    def _gap(self, first: int, second: int) -> int:
        return self._distance(self._clusters[first].centre, self._clusters[second].centre)

    def _cost(self, first: int, second: int) -> int:
        """What merging would add to the scatter within clusters, as in Ward's method."""
        a, b = self._clusters[first].count, self._clusters[second].count
        return self._gap(first, second) * a * b // (a + b)

    def _distance(self, first: Words, second: Words) -> int:
        return spreads.distance(first, self._inputs, len(self._inputs), second, self._least)

    def _spread(self, cluster: Cluster) -> Words:
        """Each feature's spread, widened since new windows lie further out than the fitted ones."""
        count, spread = cluster.count, words(len(self._least))
        for i, at in enumerate(self._inputs):
            scatter = cluster.squares[i] - cluster.sums[i] ** 2 // count
            scatter += _PRIOR_WINDOWS * self._step_squares[i] // (2 * self._windows)
            variance = scatter * (count + 1) // (count * (count - 1 + _PRIOR_WINDOWS))
            variance = min(variance + (_LEAST_THIRDS * self._least[at] // 3) ** 2, nearest.FAR)
            spread[at] = wide_sums.exp2(wide_sums.log2(variance) >> 1)
        return spread
