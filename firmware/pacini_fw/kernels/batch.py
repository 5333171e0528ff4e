"""Gathers interleaved samples into batches, and filters each batch once it is full."""

from ..arrays import Shorts, Words
from . import filters, probes
from .bank_layout import BATCH_SIZE, CHANNELS, HOP_LEFT, ROW, STAGE, STAGED


def deal(samples: Shorts, at: int, channels: int, bank: Words, to: int, end: int) -> None:
    """Copy one channel of interleaved `samples`, from `at` on, to `bank[to:end]`."""
    while to < end:
        bank[to] = samples[at]
        at += channels
        to += 1


def advance(samples: Shorts, start: int, stop: int, bank: Words, sums: Words) -> int:
    """Take whole frames from `samples[start:stop]`, up to the end of the current hop.

    Returns the index of the first sample that was not taken. Batches are counted from the start of
    each hop, so no result depends on how many samples arrive at a time.
    """
    channels = bank[CHANNELS]
    waiting = (stop - start) // channels
    # The filters start from the very first sample, so a sensor's offset is not seen as a step.
    if waiting and bank[STAGED] < 0:
        for channel in range(channels):
            bank[bank[STAGE] + channel * ROW] = samples[start + channel]
        bank[STAGED] = 0
    while waiting and bank[HOP_LEFT]:
        staged = bank[STAGED]
        room = bank[BATCH_SIZE] - staged
        room = room if room < bank[HOP_LEFT] else bank[HOP_LEFT]
        frames = waiting if waiting < room else room
        for channel in range(channels):
            to = bank[STAGE] + channel * ROW + 1 + staged
            deal(samples, start + channel, channels, bank, to, to + frames)
        start += frames * channels
        waiting -= frames
        bank[HOP_LEFT] -= frames
        bank[STAGED] = 0 if frames == room else staged + frames
        if frames == room:
            filters.run(staged + frames, bank, sums)
            probes.run(staged + frames, bank, sums)
    return start
