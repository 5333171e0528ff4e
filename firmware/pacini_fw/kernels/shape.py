"""Sums that describe the shape of a band's output, taken block by block from its trace."""

from ..arrays import Words
from . import kinds, wide
from .cmb import FRACTION
from .stage import BLOCK
from .sweep import TRACE_POWER, TRACE_SHIFT, TRACE_SIZE
from .window import OFF

# A probe's record.
KIND = 0
SLOT = 1
TRACE = 2
OTHER_TRACE = 3
PROBE_SIZE = 4

# Powers below this count as silence, so that rounding residue never becomes a feature.
SILENCE = -14 * wide.OCTAVE


def amplitude(trace: Words, at: int, count: int, kind: int) -> int:
    """A block's sum of |h|; or its highest or lowest h, once for each sample."""
    total = 0
    if kind == kinds.MEAN_ABS:
        for i in range(at, at + count):
            h = trace[i]
            total += h if h > 0 else 0 - h
    else:
        sign = 1 if kind == kinds.PEAK else -1
        for i in range(at, at + count):
            h = sign * trace[i]
            if h > total:
                total = h
        total *= count
    return total


def loudness(trace: Words, at: int, count: int) -> int:
    """A block's log power above silence, once for each sample."""
    log = wide.log2(trace[at + TRACE_POWER])
    log -= wide.log2(count)
    log += (2 * trace[at + TRACE_SHIFT] - wide.POINT) * wide.OCTAVE - SILENCE
    return log * count if log > 0 else 0


def correlate(trace: Words, at: int, other: int, count: int, sums: Words, slot: int) -> None:
    """Add a block's product of two bands. Wide sums have no sign, so there is one for each."""
    product = 0
    for i in range(count):
        product += trace[at + i] * trace[other + i]
    if product < 0:
        product = 0 - product
        slot += wide.SIZE
    wide.add(sums, slot, product >> 1, trace[at + TRACE_SHIFT] + trace[other + TRACE_SHIFT] + 1)


def run(probes: Words, listed: int, waits: Words, trace: Words, frames: int, sums: Words) -> None:
    """Add the traced frames to the sums of every probe whose bands are on."""
    for number in range(listed):
        probe = number * PROBE_SIZE
        kind = probes[probe + KIND]
        slot = probes[probe + SLOT]
        at = probes[probe + TRACE]
        apart = probes[probe + OTHER_TRACE] - at
        left = 0 if waits[slot] == OFF else frames
        while left:
            count = left if left < BLOCK else BLOCK
            left -= count
            if kind == kinds.CORRELATION:
                correlate(trace, at, at + apart, count, sums, slot)
            elif kind == kinds.ENVELOPE:
                total = loudness(trace, at, count)
                wide.add(sums, slot, total, 0)
            else:
                total = amplitude(trace, at, count, kind)
                wide.add(sums, slot, total << wide.POINT - FRACTION, trace[at + TRACE_SHIFT])
            at += TRACE_SIZE
