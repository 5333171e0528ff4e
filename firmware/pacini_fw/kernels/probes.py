"""Runs the probes, which fill the sums that some features need besides their bands' powers."""

from ..arrays import Words
from . import kinds, moments
from .bank_layout import KIND, ON, PROBE_SIZE, PROBES, PROBES_END, SLOT, TRACE


def run(frames: int, bank: Words, sums: Words) -> None:
    """Add a batch to the sums of every probe that is on."""
    probe = bank[PROBES]
    while probe < bank[PROBES_END]:
        if bank[probe + ON]:
            if bank[probe + KIND] & kinds.NEEDS_MOMENTS:
                moments.run(bank, bank[probe + TRACE], frames, sums, bank[probe + SLOT])
            else:
                kinds.add_blocks(bank, probe, frames, sums)
        probe += PROBE_SIZE
