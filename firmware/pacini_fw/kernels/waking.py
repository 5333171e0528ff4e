"""The gate of a network. It keeps a row for every hop, until the signal has been quiet a while."""

from ..arrays import Shorts, Words
from . import batch
from . import gate as event_gate
from . import gate_layout as layout
from .bank_layout import HOP_LEFT
from .feature_layout import MISSING
from .gate import OPEN_RISE
from .gate_layout import FLOOR_BITS, ROW_SHIFT
from .wide_sums import OCTAVE

# However loud a hop is, it pulls on the floor as if it were only this much louder. Running talk
# then leaves the floor near its pauses, and a new steady noise is still reached within seconds.
_MOST_RISE = OCTAVE >> 1


def listen(
    samples: Shorts, start: int, stop: int, bank: Words, sums: Words, gate: Words, rows: Shorts
) -> int:
    """Take whole frames from `samples[start:stop]` until the gate has NEWS, or none is left.

    Returns the index of the first sample that was not taken.
    """
    gate[layout.NEWS] = 0
    while start < stop and gate[layout.NEWS] == 0:
        start = batch.advance(samples, start, stop, bank, sums)
        if bank[HOP_LEFT]:
            break
        bank[HOP_LEFT] = gate[layout.FRAMES]
        if gate[layout.IS_AWAKE]:
            follow(bank, sums, gate, rows)
        else:
            event_gate.wait(sums, gate)
    return start


def follow(bank: Words, sums: Words, gate: Words, rows: Shorts) -> None:
    """End a hop while all bands are on."""
    event_gate.keep_row(bank, sums, gate, rows)
    level = rows[(gate[layout.AGE] - 1) * gate[layout.ROW_SIZE]] << ROW_SHIFT
    if gate[layout.FLOOR] == MISSING:
        gate[layout.FLOOR] = level << FLOOR_BITS
    rise = level - (gate[layout.FLOOR] >> FLOOR_BITS)
    event_gate.move_floor(rise if rise < _MOST_RISE else _MOST_RISE, gate)
    if rise > OPEN_RISE and level > gate[layout.LEAST]:
        gate[layout.STIRRED] = gate[layout.QUIET_HOPS]
    elif gate[layout.STIRRED]:
        gate[layout.STIRRED] -= 1
    if gate[layout.AGE] == gate[layout.MOST_HOPS]:
        gate[layout.NEWS] = layout.FULL
