"""The stage: a few blocks of samples, one row a channel, waiting for the kernels.

A row holds the last sample of the previous batch and then up to FRAMES new ones.
"""

from ..arrays import Shorts, Words

BLOCK = 16
BLOCKS = 8
FRAMES = BLOCK * BLOCKS
ROW = 1 + FRAMES


def fill(stage: Words, channels: int, filled: int, samples: Shorts, start: int, stop: int) -> None:
    """Deal the interleaved `samples[start:stop]` onto rows that hold `filled` frames."""
    for channel in range(channels):
        to = channel * ROW + 1 + filled
        at = start + channel
        while at < stop:
            stage[to] = samples[at]
            to += 1
            at += channels


def span(stage: Words, first: int, count: int) -> int:
    """The distance from the lowest to the highest of `count` samples."""
    low = high = stage[first]
    for at in range(first + 1, first + count):
        sample = stage[at]
        if sample < low:
            low = sample
        elif sample > high:
            high = sample
    return high - low
