"""Laying out a new bank's array. This runs once, so a board then frees it."""

import sys

from ..arrays import Words, words
from ..kernels import bank_layout, filters, kinds, wide_sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .bank import Bank

# A band has settled after this many time constants, when 0.25% of its starting error remains.
_SETTLING = 6
# CircuitPython runs kernels as bytecode, so slowly that a sensor would overflow in a long batch.
_MOST_BLOCKS = 1 if sys.implementation.name == "circuitpython" else bank_layout.BLOCKS
# All traces together hold at most this many blocks. More would be quicker, but take memory.
_MOST_TRACE_BLOCKS = 48
# Traces are kept short where this many batches cover a hop, since so few take little time.
_BATCHES_A_HOP = 4


def lay_out(
    bank: "Bank",
    keeps: "tuple[int, ...]",
    resonators: "tuple[tuple[int, ...], ...]",
    probes: "list[tuple[int, int, int, int]]",
    hop_frames: int,
    used: "Sequence[int]",
) -> None:
    """Make the bank's `state`, and work out how long each of its bands takes to settle."""
    # CMB bands all wait for the slowest, so that a histogram never holds just the quick ones.
    one = 1 << bank_layout.RESONATOR_BITS
    slowest = filters.KEEP_ALL // (filters.KEEP_ALL - max(keeps))
    time_constants = [slowest] * bank.cmb_width + [2 * one // (one - r[0]) for r in resonators]
    bank.settling_frames = [_SETTLING * (1 + frames) for frames in time_constants]

    traced = sorted({lane for probe in probes if probe[0] & kinds.NEEDS_SUM for lane in probe[2:]})
    in_hop = -(-hop_frames // bank_layout.BLOCK)
    blocks = min(_MOST_BLOCKS, in_hop)
    if traced:
        blocks = max(1, min(blocks, _MOST_TRACE_BLOCKS // len(traced), in_hop // _BATCHES_A_HOP))
    trace_row = blocks * bank_layout.TRACE_SIZE
    stage = bank_layout.MARKS + 2 * bank.channels + 1
    ends = [stage + (1 + channel) * bank_layout.ROW for channel in range(bank.channels)]
    # A short batch leaves the ends of the stage's rows and of the scratch trace unused.
    spare = bank_layout.BLOCKS - blocks if traced else 0
    gaps = [[end - spare * bank_layout.BLOCK, end] for end in ends]
    gaps.insert(0, [bank_layout.MARKS - spare * bank_layout.TRACE_SIZE, bank_layout.MARKS])
    gaps[-1][1] = sys.maxsize  # The last gap runs on to the end of the array.
    bank.list_at = _claim(gaps, len(used))
    traces = {lane: _claim(gaps, trace_row) for lane in traced}
    first_probe = _claim(gaps, probes_size := len(probes) * bank_layout.PROBE_SIZE)
    first_band = gaps[-1][0]
    passes = sum(lane % bank.width >= bank.cmb_width for lane in used)
    size = (len(used) - passes) * bank_layout.CMB_SIZE + passes * bank_layout.RESONATOR_SIZE
    bank.state = state = words(first_band + size)
    state[bank_layout.CHANNELS], state[bank_layout.STAGE] = bank.channels, stage
    state[bank_layout.PROBES] = first_probe
    state[bank_layout.PROBES_END] = first_probe + probes_size
    state[bank_layout.BATCH_SIZE] = blocks * bank_layout.BLOCK
    bands = [(keep,) for keep in (filters.KEEP_ALL,) + keeps] + list(resonators)
    _write_bands(bank, first_band, bands, traces, used)
    _write_probes(state, bank.width, probes, traces)


def _claim(gaps: "list[list[int]]", size: int) -> int:
    """Take `size` words from the first [start, end] that has room, and return where they start."""
    gap = next(gap for gap in gaps if gap[0] + size <= gap[1])
    gap[0] += size
    return gap[0] - size


def _write_bands(
    bank: "Bank",
    at: int,
    bands: "list[tuple[int, ...]]",
    traces: "dict[int, int]",
    used: "Sequence[int]",
) -> None:
    state = bank.state
    for number, lane in enumerate(used):
        band = bands[lane % bank.width]
        bank.records[lane] = at
        state[at + bank_layout.KEEP] = band[0]
        state[at + bank_layout.TRACE] = traces.get(lane, bank_layout.UNREAD_TRACE)
        state[at + bank_layout.SLOT] = number * wide_sums.SIZE
        if len(band) > 1:
            state[at + bank_layout.GAIN], state[at + bank_layout.PULL] = band[1], band[2]
        at += bank_layout.RESONATOR_SIZE if len(band) > 1 else bank_layout.CMB_SIZE


def _write_probes(
    state: Words, width: int, probes: "list[tuple[int, int, int, int]]", traces: "dict[int, int]"
) -> None:
    at, stage = state[bank_layout.PROBES], state[bank_layout.STAGE]
    for kind, slot, lane, other in probes:
        state[at + bank_layout.KIND], state[at + bank_layout.SLOT] = kind, slot
        if kind & kinds.NEEDS_MOMENTS:
            state[at + bank_layout.TRACE] = stage + lane // width * bank_layout.ROW
        else:
            state[at + bank_layout.TRACE] = traces[lane]
            state[at + bank_layout.OTHER_TRACE] = traces[other]
        at += bank_layout.PROBE_SIZE
