"""Summing up an hour's windows, for each state by itself."""

import struct

from ..arrays import Shorts, Words, words
from ..kernels import meter_layout, nearest, spreads
from .layout import QUIET, STATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..watching.watch import Watch

# A state's sums have these fields. From _EXCESS on, they are in the order of a meter's reading.
_EXCESS = 0
_FREQUENCY_LEAD = 5
_WINDOWS = 6
_WINDOWS_WITH_VELOCITY = 7
_HOPS = 8
_SIZE = 9
_MOST_WINDOWS = 1 << 15  # The sums of so many logarithms still fit a small integer.
# A window is quiet if its level is this far, 10 dB, below the loudest healthy state of its class.
_QUIET = 3402
_SAME_FREQUENCY = 70  # This is 5 %, in 1/1024 octave.


class Tally:
    """A state is a class; or else the windows of a class that were far quieter than it usually is.

    So a machine that is off never mixes with the running one, even where no class says "off".
    """

    def __init__(self, pipeline: "Any") -> None:
        self._pipeline = pipeline
        self._sums: dict[int, Words] = {}
        self._centres: object = None
        self._quiet_below: dict[str, int] = {}
        self.hops = 0  # This counts all the hops that were added, until its reader zeroes it.

    def add(self, watch: "Watch", features: Words, hops: int) -> None:
        """Add the pipeline's newest verdict. It allocates only for a state's first window."""
        verdict = self._pipeline.classifiers
        if (key := 2 * verdict.best + self._is_quiet(watch, features)) not in self._sums:
            self._sums[key] = words(_SIZE)
        sums = self._sums[key]
        self.hops += hops
        sums[_HOPS] += hops
        if sums[_WINDOWS] < _MOST_WINDOWS:
            sums[_WINDOWS] += 1
            sums[_EXCESS] += min(max(verdict.excess, -nearest.MOST_EXCESS), nearest.MOST_EXCESS)
            if self._pipeline.reading:
                _add_reading(sums, self._pipeline.reading)

    def clear(self) -> None:
        """Begin another hour."""
        self._sums.clear()

    def states(self) -> "dict[str, bytes]":
        """Each state that has run, as the journal stores it."""
        pipeline, found = self._pipeline, {}
        for key, sums in self._sums.items():
            means = [meter_layout.UNKNOWN] * 4
            if pipeline.reading:
                means[:2] = [sums[at] // sums[_WINDOWS] for at in range(1, meter_layout.VELOCITY)]
                if count := sums[_WINDOWS_WITH_VELOCITY]:
                    means[2] = sums[meter_layout.VELOCITY] // count
                means[3] = sums[meter_layout.FREQUENCY]
            seconds = (pipeline.streams[0].time_ms(sums[_HOPS]) + 500) // 1000
            name = pipeline.names[key >> 1] + (QUIET if key & 1 else "")
            found[name] = struct.pack(STATE, seconds, sums[_EXCESS] // sums[_WINDOWS], *means)
        return found

    def _is_quiet(self, watch: "Watch", features: Words) -> bool:
        if watch.centres is not self._centres:
            self._measure_centres(watch)
        label = self._pipeline.names[self._pipeline.classifiers.best]
        level = spreads.loudest(features, watch.levels, len(watch.levels))
        return level < self._quiet_below.get(label, -nearest.FAR)

    def _measure_centres(self, watch: "Watch") -> None:
        below = self._quiet_below = {}
        for label, centre in watch.centres:
            level = spreads.loudest(centre, watch.levels, len(watch.levels)) - _QUIET
            below[label] = max(level, below.get(label, level))
        self._centres = watch.centres


def _add_reading(sums: Words, reading: Shorts) -> None:
    sums[meter_layout.RMS] += reading[meter_layout.RMS]
    sums[meter_layout.PEAK] += reading[meter_layout.PEAK]
    if reading[meter_layout.VELOCITY] != meter_layout.UNKNOWN:
        sums[meter_layout.VELOCITY] += reading[meter_layout.VELOCITY]
        sums[_WINDOWS_WITH_VELOCITY] += 1
    # A mean of two frequencies is neither of them, so this is Boyer and Moore's majority vote.
    if not sums[_FREQUENCY_LEAD]:
        sums[meter_layout.FREQUENCY] = reading[meter_layout.FREQUENCY]
    gap = sums[meter_layout.FREQUENCY] - reading[meter_layout.FREQUENCY]
    sums[_FREQUENCY_LEAD] += 1 if -_SAME_FREQUENCY < gap < _SAME_FREQUENCY else -1
