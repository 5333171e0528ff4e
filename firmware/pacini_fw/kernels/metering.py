"""Takes a bank's samples into a meter, whose array `meter_layout` describes."""

from ..arrays import Shorts, Words
from . import bank_layout, batch, moments, wide_sums
from . import meter_layout as layout
from .bank_layout import BLOCK
from .meter_layout import COEFFICIENT_BITS, FRACTION

# A value has up to 28 bits, so it is multiplied in two halves: those above _LOW, and those in it.
_LOW = (1 << COEFFICIENT_BITS) - 1
_BITS = COEFFICIENT_BITS
_HALF = 1 << _BITS - 1
# Sixteen squares of values with this many bits fit a wide sum, even after the taps' gain.
_SQUARED_BITS = 10


def axis_at(meter: Words, axis: int) -> int:
    """Where the fields of the axis with that number start."""
    return layout.FIRST_AXIS + axis * (layout.RING + meter[layout.HOPS] * layout.SUMS_SIZE)


def clear_sums(meter: Words, sums: int) -> None:
    """Empty the sums that start at `meter[sums]`."""
    for at in range(sums, sums + layout.SUMS_SIZE):
        meter[at] = 0
    meter[sums + layout.LOWEST] = 32767
    meter[sums + layout.HIGHEST] = -32768


def begin_hop(meter: Words) -> None:
    """Make room for a hop's sums, in place of the oldest."""
    newest = meter[layout.NEWEST] + 1 if meter[layout.NEWEST] + 1 < meter[layout.HOPS] else 0
    meter[layout.NEWEST] = newest
    for axis in range(meter[layout.AXES]):
        first = axis_at(meter, axis)
        clear_sums(meter, first + layout.RING + newest * layout.SUMS_SIZE)


def restart(meter: Words) -> None:
    """Forget all samples."""
    meter[layout.UNSETTLED] = meter[layout.SETTLING]
    meter[layout.POSITION] = 0
    for axis in range(meter[layout.AXES]):
        first = axis_at(meter, axis)
        for at in range(first + layout.PREVIOUS, first + layout.RING):
            meter[at] = 0
    begin_hop(meter)


def filter_block(meter: Words, section: int, state: int, count: int) -> None:
    """Pass the block through one section, in place."""
    tuning = meter[section + layout.TUNING]
    damping = meter[section + layout.DAMPING]
    output = meter[section + layout.OUTPUT]
    low = meter[state]
    band = meter[state + 1]
    for i in range(count):
        low += (band >> _BITS) * tuning + ((band & _LOW) * tuning + _HALF >> _BITS)
        high = meter[i] - low - (band >> _BITS) * damping - ((band & _LOW) * damping >> _BITS)
        band += (high >> _BITS) * tuning + ((high & _LOW) * tuning + _HALF >> _BITS)
        meter[i] = low if output == layout.LOW_PASS else band if output else high
    meter[state] = low
    meter[state + 1] = band


def add_squares(meter: Words, axis: int, sums: int, count: int) -> None:
    """Apply the taps to the block, and add its squares to the hop's `sums`."""
    previous = axis + layout.PREVIOUS
    most = meter[previous] if meter[previous] > 0 else 0 - meter[previous]
    most |= meter[previous + 1] if meter[previous + 1] > 0 else 0 - meter[previous + 1]
    for i in range(count):
        most |= meter[i] if meter[i] > 0 else 0 - meter[i]
    shift = squares = 0
    while most >> shift >> _SQUARED_BITS:
        shift += 1
    last = meter[previous] >> shift
    older = meter[previous + 1] >> shift
    for i in range(count):
        value = last * meter[layout.TAPS] + older * meter[layout.TAPS + 1] + _HALF >> _BITS
        older = last
        last = meter[i] >> shift
        squares += (value + last) * (value + last)
    wide_sums.add(meter, sums + layout.SQUARES, squares, 2 * shift)
    meter[sums + layout.COUNTED] += count


def add_velocity(meter: Words, axis: int, sums: int, count: int) -> None:
    """Turn the block into velocity, and add its squares to the hop's `sums` once it has settled."""
    if meter[layout.UNSETTLED] == meter[layout.SETTLING]:
        meter[axis + layout.STATES] = meter[0]  # Gravity must not be seen as a step at the start.
    for number in range(meter[layout.SECTIONS]):
        section = layout.FIRST_SECTION + number * layout.SECTION_SIZE
        filter_block(meter, section, axis + layout.STATES + 2 * number, count)
    if meter[layout.UNSETTLED] <= 0:
        add_squares(meter, axis, sums, count)
    previous = axis + layout.PREVIOUS
    meter[previous + 1] = meter[count - 2] if count > 1 else meter[previous]
    meter[previous] = meter[count - 1]


def keep_recent(meter: Words, axis: int, count: int, recent: Shorts, ring: int) -> None:
    """Add the block to each span of an axis. The first span's values start at `recent[ring]`."""
    for span in range(meter[layout.SPANS]):
        shift = meter[layout.FIRST_SPAN + span * layout.SPAN_SIZE + layout.SHIFT]
        position = meter[layout.POSITION]
        total = meter[axis + layout.PARTIAL + span]
        for i in range(count):
            total += meter[i]
            position += 1
            if position & (1 << shift) - 1 == 0:
                recent[ring + ((position >> shift) - 1 & meter[layout.POINTS] - 1)] = total >> shift
                total = 0
        meter[axis + layout.PARTIAL + span] = total
        ring += meter[layout.POINTS]


def add_block(bank: Words, offset: int, count: int, meter: Words, recent: Shorts) -> None:
    """Take the `count` frames that lie `offset` frames into the bank's stage."""
    for number in range(meter[layout.AXES]):
        axis = axis_at(meter, number)
        sums = axis + layout.RING + meter[layout.NEWEST] * layout.SUMS_SIZE
        row = bank[bank_layout.STAGE] + meter[axis + layout.CHANNEL] * bank_layout.ROW + offset
        moments.run(bank, row, count, meter, sums)
        for i in range(count):
            sample = meter[i] = bank[row + 1 + i]
            if sample < meter[sums + layout.LOWEST]:
                meter[sums + layout.LOWEST] = sample
            if sample > meter[sums + layout.HIGHEST]:
                meter[sums + layout.HIGHEST] = sample
        keep_recent(meter, axis, count, recent, number * meter[layout.SPANS] * meter[layout.POINTS])
        if meter[layout.SECTIONS]:
            for i in range(count):
                meter[i] <<= FRACTION
            add_velocity(meter, axis, sums, count)
    longest = layout.FIRST_SPAN + (meter[layout.SPANS] - 1) * layout.SPAN_SIZE
    frames = meter[layout.POINTS] << meter[longest + layout.SHIFT]
    meter[layout.POSITION] = meter[layout.POSITION] + count & frames - 1
    if meter[layout.UNSETTLED] > 0:
        meter[layout.UNSETTLED] -= count


def advance(
    samples: Shorts, start: int, stop: int, bank: Words, sums: Words, meter: Words, recent: Shorts
) -> int:
    """Do as `batch.advance` does, and give the meter each batch while that is still staged."""
    channels = bank[bank_layout.CHANNELS]
    while start < stop and bank[bank_layout.HOP_LEFT]:
        frames = bank[bank_layout.STAGED] if bank[bank_layout.STAGED] > 0 else 0
        end = start + (bank[bank_layout.BATCH_SIZE] - frames) * channels
        end = batch.advance(samples, start, end if end < stop else stop, bank, sums)
        frames += (end - start) // channels
        start = end
        if bank[bank_layout.STAGED] == 0:
            for offset in range(0, frames, BLOCK):
                count = frames - offset if frames - offset < BLOCK else BLOCK
                add_block(bank, offset, count, meter, recent)
    return start
