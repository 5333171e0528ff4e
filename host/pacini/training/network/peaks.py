"""How high a network's margin peaks on held-out recordings, and the limit that follows."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pacini_fw.features.spotter import Spotter
from pacini_fw.kernels.network_layout import RIVAL_LEAD

from .. import tuning
from .examples import EventExamples
from .inputs import Inputs
from .integers import SCORE_UNIT
from .layers import FloatLayer, pooled_in, scores
from .mixing import played
from .picking import Picks, Urn, paces
from .tape import Stretches

_ROWS, _COUNT = 1024, 32  # The held-out `other` is played in batches of so many long stretches.
_MOST_HOURS, _MOST_REPLAYS = 2, 40
_EVENT_REPLAYS = 512
_TAIL = 20  # Beyond so many of the highest peaks, the rate is taken to fall exponentially.


@dataclass(frozen=True)
class FalsePeaks:
    """The `peaks` that a network reached, highest first, in `hours` of varied held-out `other`.

    Those hours were made from `held_out_s` seconds of recordings.
    """

    peaks: np.ndarray
    hours: float
    held_out_s: float

    def an_hour(self, limit: float) -> float:
        """How many false events an hour to expect at that limit."""
        count, tail = (self.peaks >= limit).sum(), self.peaks[:_TAIL]
        start = self.peaks[_TAIL] if len(self.peaks) > _TAIL else 0
        if len(tail) and limit > start:
            count = len(tail) * np.exp((start - limit) / max(np.mean(tail - start), 1))
        return float(tuning.UNHEARD_TALK * count / self.hours) if self.hours else 0

    def limit_for(self, an_hour: float, is_sound: bool) -> int:
        """The limit that should give about so many an hour, within the tuned bounds."""
        least, most = (round(SCORE_UNIT * bound) for bound in tuning.NETWORK_LIMITS)
        own = next((n for n in range(least, most, 16) if self.an_hour(n) <= an_hour), most)
        if not is_sound:
            return own
        limits = own, SCORE_UNIT * tuning.USUAL_SOUND_LIMIT
        return round(np.average(limits, weights=(self.held_out_s, tuning.USUAL_LIMIT_WEIGHT_S)))


@dataclass(frozen=True)
class Audition:
    """Plays held-out stretches to a network many times, varied as its `examples` were."""

    layers: list[FloatLayer]
    inputs: Inputs
    examples: EventExamples
    random: Generator

    def false_peaks(self, gaps: Stretches, row_s: float) -> FalsePeaks:
        """The peaks in the longer `gaps`, whose rows last `row_s`."""
        gaps = gaps[gaps.length > 2 * self.examples.rows]
        held_out_s, peaks, played_s = row_s * float(gaps.length.sum()), [], 0.0
        while played_s < min(3600 * _MOST_HOURS, _MOST_REPLAYS * held_out_s):
            own, pace = gaps[Urn(gaps.length).draw(self.random, _COUNT)], paces(self.random, _COUNT)
            offset = self.random.random(_COUNT) * np.minimum(_ROWS - own.length / pace, 0)
            values = played(self.examples.tape, Picks(own, offset.round(), pace), _ROWS)
            if self.examples.tape.is_sound:
                # People also speak in bursts, and a scrap between pauses is more like a word.
                beats = self.random.uniform(0.5, 1.5, (_COUNT // 2, 1)) * self.examples.rows
                values[::2] *= (np.arange(_ROWS) % (beats + 0.7 * self.examples.rows) < beats)[
                    ..., None
                ]
            peaks += [peak for spells in self._spells(values) for _, peak in spells]
            played_s += row_s * np.minimum(own.length / pace, _ROWS).sum()
        return FalsePeaks(np.sort(peaks)[::-1], played_s / 3600, held_out_s)

    def true_peaks(self, events: Stretches) -> np.ndarray:
        """The peak that each of many plays of the `events` reaches for its own class, or zero."""
        own, rows = events[np.arange(_EVENT_REPLAYS) % len(events)], self.examples.rows
        picks = Picks(own, np.full(len(own), rows), paces(self.random, len(own)))
        found = zip(
            own.label, self._spells(played(self.examples.tape, picks, 3 * rows)), strict=True
        )
        return np.array(
            [max((p for best, p in spells if best == label), default=0) for label, spells in found]
        )

    def _spells(self, values: np.ndarray) -> list[list[tuple[int, int]]]:
        """For each example, the class and peak of each spell that the firmware would pick out."""
        inputs, other = (
            self.inputs.of(self.examples.varied(self.random, values)),
            self.examples.other,
        )
        found = SCORE_UNIT * scores(self.layers, inputs, pooled_in(self.examples.rows))
        best, (*_, second, first) = found.argmax(axis=0), np.sort(found, axis=0)
        margins = np.minimum(first - found[other], RIVAL_LEAD * (first - second)).astype(int)
        return [_spells_in(*one) for one in zip(best.T.tolist(), margins.T.tolist(), strict=True)]


def _spells_in(bests: list[int], margins: list[int]) -> list[tuple[int, int]]:
    spotter, spells = Spotter(limit=1 << 29, window_steps=0), []
    for best, margin in zip([*bests, 0], [*margins, 0], strict=True):
        if spotter.see(best, margin, 0):
            spells.append((spotter.best, spotter.peak))
            spotter.close()
    return spells
