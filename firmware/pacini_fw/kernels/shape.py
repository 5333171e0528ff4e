"""Sums that describe the shape of a band's output, taken block by block from its trace."""

from ..arrays import Words
from . import kinds, moments, wide
from .filters import FRACTION
from .work import (
    BLOCK,
    KIND,
    ON,
    OTHER_TRACE,
    PROBE_SIZE,
    PROBES,
    PROBES_END,
    SLOT,
    TRACE,
    TRACE_POWER,
    TRACE_SHIFT,
    TRACE_SIZE,
)

# Powers below this count as silence, so that rounding residue never becomes a feature.
SILENCE = -14 * wide.OCTAVE


def amplitude(trace: Words, at: int, end: int, kind: int) -> int:
    """A block's sum of |h|; or its highest or lowest h, once for each sample."""
    total = 0
    if kind == kinds.MEAN_ABS:
        for i in range(at, end):
            h = trace[i]
            if h < 0:
                h = 0 - h
            total += h
        return total
    if kind == kinds.PEAK:
        for i in range(at, end):
            if trace[i] > total:
                total = trace[i]
        return total * (end - at)
    for i in range(at, end):
        if trace[i] < total:
            total = trace[i]
    return total * (at - end)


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


def follow(kind: int, at: int, other: int, left: int, trace: Words, sums: Words, slot: int) -> None:
    while left:
        count = left if left < BLOCK else BLOCK
        if kind == kinds.CORRELATION:
            correlate(trace, at, other, count, sums, slot)
        elif kind == kinds.ENVELOPE:
            total = loudness(trace, at, count)
            wide.add(sums, slot, total, 0)
        else:
            total = amplitude(trace, at, at + count, kind)
            wide.add(sums, slot, total << wide.POINT - FRACTION, trace[at + TRACE_SHIFT])
        at += TRACE_SIZE
        other += TRACE_SIZE
        left -= count


def run(frames: int, work: Words, sums: Words) -> None:
    """Add a batch to the sums of every probe that is on."""
    probe = work[PROBES]
    while probe < work[PROBES_END]:
        if work[probe + ON]:
            kind = work[probe + KIND]
            at = work[probe + TRACE]
            if kind == kinds.OFFSET:
                moments.run(work, at, frames, sums, work[probe + SLOT])
            else:
                follow(kind, at, work[probe + OTHER_TRACE], frames, work, sums, work[probe + SLOT])
        probe += PROBE_SIZE
