"""Drawing the stretches of a tape that make a batch of examples, and placing each in its window."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .. import tuning
from .tape import Stretches, Tape

# An event counts as whole with this share outside its window. Anything else may lie nearly outside.
_EVENT_OVERHANG, _OTHER_OVERHANG = 0.1, 0.8
_BACKWARDS = 0.25  # This share of the sounds of `other` is played backwards.


class Picks(NamedTuple):
    """Stretches to play. Each starts at the row `offset` of its window, which may be negative.

    A window's row moves on by `pace` rows of the tape. A negative pace plays it backwards.
    """

    stretches: Stretches
    offset: np.ndarray
    pace: np.ndarray


def paces(random: Generator, count: int) -> np.ndarray:
    """Random paces. A third are the recording's own, since other paces blur its detail."""
    varied = (1 + tuning.NETWORK_PACE) ** random.uniform(-1, 1, count)
    return np.where(random.random(count) < 1 / 3, 1, varied)


class Urn:
    """Draws the numbers of items with chances in proportion to their `weights`."""

    def __init__(self, weights: np.ndarray) -> None:
        self._ends = np.cumsum(weights, dtype=float)

    @classmethod
    def even(cls, labels: np.ndarray, weights: np.ndarray) -> "Urn":
        """An urn that gives each class as often as any other."""
        return cls(weights / np.bincount(labels, weights)[labels])

    def draw(self, random: Generator, count: int) -> np.ndarray:
        """That many numbers."""
        places = self._ends[-1] * random.random(count)
        return np.asarray(np.searchsorted(self._ends, places, side="right"))


class StatePicker:
    """Draws windows of `rows` rows from within the labelled stretches."""

    def __init__(self, stretches: Stretches, rows: int) -> None:
        self.rows, self._stretches = rows, stretches
        self._urn = Urn.even(stretches.label, np.maximum(stretches.length - 0.75 * rows, 1))

    def examples(self, random: Generator, count: int) -> Picks:
        """Windows to learn from."""
        own = self._stretches[self._urn.draw(random, count)]
        pace = np.minimum(paces(random, count), own.length / self.rows)
        first = own.first + (random.random(count) * (own.length - pace * self.rows + 1)).astype(int)
        own = replace(own, first=first, end=first + (pace * self.rows).astype(int))
        return Picks(own, np.zeros(count), pace)


@dataclass
class EventStretches:
    """The `events`, those of the class `other` included, and the `gaps` between those that fire."""

    events: Stretches
    gaps: Stretches
    other: int


class EventPicker:
    """Draws windows of `rows` rows that hold a whole event, and ones that must not fire."""

    def __init__(self, tape: Tape, found: EventStretches, rows: int) -> None:
        self.rows, self._other, self._is_sound = rows, found.other, tape.is_sound
        self._events = found.events[found.events.label != found.other]
        self._others, self._gaps = found.events[found.events.label == found.other], found.gaps
        self._urn = Urn.even(self._events.label, np.ones(len(self._events)))
        # Among several words, one that is played backwards may be another, as "no" is "on".
        self._may_reverse = tape.is_sound and len(set(self._events.label)) == 1
        self._gap_of = np.repeat(np.arange(len(found.gaps)), found.gaps.length)
        self._gap_rows = np.concatenate([*map(np.arange, found.gaps.first, found.gaps.end)])
        # Most of the time between events is quiet, and teaches little.
        powers = tape.powers[self._gap_rows]
        self._gap_urn = Urn(np.minimum(powers / np.quantile(powers, 0.9), 1) ** 0.5 + 0.02)

    def examples(self, random: Generator, count: int) -> Picks:
        """Windows to learn from: whole events, and then as many or more that must not fire."""
        wholes = round(tuning.WHOLE_EVENTS * count)
        events = self._placed(random, self._some_events(random, wholes), _EVENT_OVERHANG)
        parts = self._parts(random, round(tuning.PARTS_OF_EVENTS * count))
        backwards = count // 32 if self._may_reverse else 0
        reverse = self._placed(random, self._some_events(random, backwards))
        reverse.stretches.label[:], reverse.pace[:] = self._other, -reverse.pace
        rest = count - wholes - len(parts.pace) - len(reverse.pace)
        return _joined([events, parts, reverse, self.others(random, rest)])

    def others(self, random: Generator, count: int) -> Picks:
        """Windows of what was recorded between the events, or as the class `other`."""
        cut = count // 5 if len(self._others) else 0
        of_gate = self._others[random.integers(max(len(self._others), 1), size=cut)]
        both = Stretches.joined([of_gate, self._between(random, count - cut)])
        found = self._placed(random, both, _OTHER_OVERHANG)
        if self._is_sound:  # Talk that is played backwards is new talk, and must not fire either.
            found.pace[random.random(count) < _BACKWARDS] *= -1
        return found

    def surroundings(self, random: Generator, count: int) -> Picks:
        """Whole windows from between the events, to be heard around and behind an example."""
        own = self._around(random, np.full(count, 2 * self.rows))
        return Picks(own, np.full(count, -self.rows / 2), paces(random, count))

    def _some_events(self, random: Generator, count: int) -> Stretches:
        return self._events[self._urn.draw(random, count)]

    def _parts(self, random: Generator, count: int) -> Picks:
        """The starts and ends of events. Most lie at the window's edge, as in a running signal."""
        whole = self._some_events(random, count)
        rows = np.maximum(whole.length * random.uniform(*tuning.PART_OF_AN_EVENT, count), 1)
        is_start, rows = random.random(count) < 0.5, rows.astype(int)
        first = np.where(is_start, whole.first, whole.end - rows)
        low, high = (
            np.where(is_start, whole.low, first),
            np.where(is_start, first + rows, whole.high),
        )
        found = self._placed(random, Stretches(first, first + rows, low, high, whole.label))
        found.stretches.label[:] = self._other
        at_edge = np.where(is_start, self.rows - rows / found.pace, 0).round()
        is_at_edge = random.random(count) < (0.5 if self._is_sound else 1)
        return found._replace(offset=np.where(is_at_edge, at_edge, found.offset))

    def _between(self, random: Generator, count: int) -> Stretches:
        """Stretches between the events: half about as long as an event, and half much longer."""
        like_events = self._some_events(random, count).length * random.uniform(0.6, 1.4, count)
        return self._around(
            random, np.where(random.random(count) < 0.5, like_events, 2 * self.rows)
        )

    def _around(self, random: Generator, lengths: np.ndarray) -> Stretches:
        places = self._gap_urn.draw(random, len(lengths))
        gaps, middles = self._gaps[self._gap_of[places]], self._gap_rows[places]
        half = (lengths // 2).astype(int)
        first, end = np.maximum(middles - half, gaps.low), np.minimum(middles + half + 1, gaps.high)
        return replace(gaps, first=first, end=end)

    def _placed(self, random: Generator, own: Stretches, overhang: float = 0) -> Picks:
        """Put each stretch anywhere in its window. That share of it may lie outside."""
        count = len(own)
        pace = paces(random, count)
        if self._is_sound:
            # Talk or another room may follow at once, so little of the recording around is kept.
            before, after = random.exponential(tuning.KEPT_ROWS, (2, count)).astype(int) + 1
            low, high = (
                np.maximum(own.low, own.first - before),
                np.minimum(own.high, own.end + after),
            )
            own = replace(own, low=low, high=high)
        rows = own.length / pace
        offset = random.random(count) * (self.rows - (1 - 2 * overhang) * rows) - overhang * rows
        return Picks(own, offset.round(), pace)


def _joined(parts: list[Picks]) -> Picks:
    stretches, *columns = zip(*parts, strict=True)
    return Picks(Stretches.joined(stretches), *map(np.concatenate, columns))
