"""What all the charts share: their geometry, and the short marks that stand for the classes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, product
from string import ascii_uppercase
from typing import NamedTuple

WIDTH, HEIGHT = 440, 290
LEFT, RIGHT, TOP, BOTTOM = 48, 428, 12, 246
COLOURS = 8  # style.css defines this many colours for classes.
_LONGEST_BADGE = 2  # This many characters fit in a badge.


@dataclass(frozen=True)
class Axis:
    """A range of values along one side of a chart. Call it to place a value."""

    low: float
    high: float
    upright: bool = False
    logarithmic: bool = False

    def __call__(self, value: float) -> float:
        """The value's coordinate in the chart, clamped to the ends of the axis."""
        warp = math.log if self.logarithmic else float
        low, high = warp(self.low), warp(self.high)
        share = min(max((warp(value) - low) / (high - low), 0), 1)
        start, end = (BOTTOM, TOP) if self.upright else (LEFT, RIGHT)
        return round(start + share * (end - start), 1)

    def ticks(self) -> list[float]:
        """The round values within the range that get a line and a number."""
        if self.logarithmic:
            return _round_numbers(self.low, self.high)
        span = self.high - self.low
        step = _round_numbers(span / 6, span)[0]
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [n * step for n in range(first, last + 1)]


class Chart(NamedTuple):
    """Curves over time. A line is a colour's number and points; `shaded` has left and right x."""

    title: str
    x: Axis
    y: Axis
    lines: list[tuple[int, list[tuple[float, float]]]]
    shaded: list[tuple[float, float]]


def around(values: Iterable[float], upright: bool = False) -> Axis:
    """An axis that spans the values, with a small margin at each end."""
    ordered = sorted(values)
    room = (ordered[-1] - ordered[0]) / 16 or 1
    return Axis(ordered[0] - room, ordered[-1] + room, upright)


def _round_numbers(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [n for power in powers for lead in (1, 2, 5) if low <= (n := lead * 10.0**power) <= high]


def badges(labels: Sequence[str]) -> list[str]:
    """A short mark for each class, which cannot be mistaken for another class's name.

    Short names stand for themselves. Otherwise the marks are numbers, or letters where a name
    holds a digit.
    """
    if all(len(label) <= _LONGEST_BADGE for label in labels):
        return list(labels)
    if not any(character.isdigit() for label in labels for character in label):
        return [str(number) for number in range(1, len(labels) + 1)]
    names = {label.upper() for label in labels}
    letters = chain(ascii_uppercase, map("".join, product(ascii_uppercase, repeat=2)))
    return [mark for mark in letters if mark not in names][: len(labels)]
