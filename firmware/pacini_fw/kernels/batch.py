"""From interleaved samples to batches, counted from the start of each hop."""

from ..arrays import Shorts, Words
from . import filters, shape
from .work import BATCH_SIZE, CHANNELS, HOP_LEFT, ROW, STAGE, STAGED


def deal(samples: Shorts, at: int, channels: int, work: Words, to: int, end: int) -> None:
    while to < end:
        work[to] = samples[at]
        at += channels
        to += 1


def advance(samples: Shorts, start: int, stop: int, work: Words, sums: Words) -> int:
    """Take whole frames from `samples[start:stop]` as far as the end of the hop.

    Returns the position reached. No result depends on where a chunk ends.
    """
    channels = work[CHANNELS]
    waiting = (stop - start) // channels
    if waiting and work[STAGED] < 0:  # the paper's S starts at the first sample
        for channel in range(channels):
            work[work[STAGE] + channel * ROW] = samples[start + channel]
        work[STAGED] = 0
    while waiting and work[HOP_LEFT]:
        staged = work[STAGED]
        room = work[BATCH_SIZE] - staged
        room = room if room < work[HOP_LEFT] else work[HOP_LEFT]
        frames = waiting if waiting < room else room
        for channel in range(channels):
            to = work[STAGE] + channel * ROW + 1 + staged
            deal(samples, start + channel, channels, work, to, to + frames)
        start += frames * channels
        waiting -= frames
        work[HOP_LEFT] -= frames
        work[STAGED] = 0 if frames == room else staged + frames
        if frames == room:
            filters.run(staged + frames, work, sums)
            shape.run(staged + frames, work, sums)
    return start
