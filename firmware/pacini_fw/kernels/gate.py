"""The gate that cuts events out of the background, and keeps a row of values for each hop."""

from ..arrays import Shorts, Words
from . import batch, filters, wide_sums
from . import gate_layout as layout
from .bank_layout import HOP_LEFT, ROW, STAGE
from .feature_layout import MISSING, SILENCE
from .gate_layout import CLOSED, DROPPED, FLOOR_BITS, GATE_BAND, OPENED, ROW_SHIFT
from .wide_sums import OCTAVE

# The thresholds are ratios of power, as logarithms. Lower rises catch fainter events, but let more
# of the background through. A larger drop keeps more of an event's tail, but closes the gate later.
OPEN_RISE = 2 * OCTAVE  # The gate opens at 4 times the floor.
STAY_RISE = 1623  # A hop under 3 times the floor is quiet.
EVENT_RISE = 3 * OCTAVE  # An opening is an event only if it peaks above 8 times the floor.
END_DROP = 5025  # An event begins and ends where its power is 1/30 of its peak.


def listen(
    samples: Shorts, start: int, stop: int, bank: Words, sums: Words, gate: Words, rows: Shorts
) -> int:
    """Take whole frames from `samples[start:stop]` until the gate has NEWS, or none is left.

    Returns the index of the first sample that was not taken.
    """
    gate[layout.NEWS] = gate[layout.HOPS] = 0
    while start < stop and gate[layout.NEWS] == 0:
        start = batch.advance(samples, start, stop, bank, sums)
        if bank[HOP_LEFT]:
            break
        bank[HOP_LEFT] = gate[layout.FRAMES]
        gate[layout.HOPS] += 1
        if gate[layout.AGE]:
            follow(bank, sums, gate, rows)
        else:
            wait(sums, gate)
    return start


def level_of(band: int, sums: Words, gate: Words) -> int:
    """Return a band's level in the hop that has just ended, and clear the band's sums."""
    gate[layout.SCRATCH] = gate[layout.SCRATCH + 1] = 0
    slot = band * wide_sums.SIZE
    for channel in range(gate[layout.CHANNELS]):
        shift = gate[layout.GAINS + gate[layout.LANES] + channel]
        wide_sums.add(gate, layout.SCRATCH, sums[slot], sums[slot + 1] - 2 * shift)
        sums[slot] = sums[slot + 1] = 0
        slot += gate[layout.LANES] * wide_sums.SIZE
    log_frames = wide_sums.log2(gate[layout.FRAMES])
    level = wide_sums.log_mean(gate, layout.SCRATCH, log_frames, SILENCE)
    return level + gate[layout.GAINS + band] + gate[layout.UNIT]


def move_floor(rise: int, gate: Words) -> None:
    """Move the floor towards a level `rise` above it: 1/32 of the way up, or 1/16 down."""
    gate[layout.FLOOR] += rise if rise > 0 else 2 * rise


def wait(sums: Words, gate: Words) -> None:
    """End a hop while the gate is shut: either open the gate, or let the floor follow the hop."""
    level = level_of(GATE_BAND, sums, gate)
    if gate[layout.FLOOR] == MISSING:
        gate[layout.FLOOR] = level << FLOOR_BITS
    rise = level - (gate[layout.FLOOR] >> FLOOR_BITS)
    if rise > OPEN_RISE and level > gate[layout.LEAST]:
        gate[layout.NEWS] = OPENED
        gate[layout.PEAK] = level
    else:
        move_floor(rise, gate)
        if gate[layout.SPOILED]:
            gate[layout.SPOILED] -= 1


def catch_up(bank: Words, sums: Words, gate: Words, rows: Shorts) -> None:
    """Filter the hop that opened the gate again, once the caller has turned all bands on.

    Much of a knock lies in that one hop, whose samples are still on the stage.
    """
    for channel in range(gate[layout.CHANNELS]):
        row = bank[STAGE] + channel * ROW
        bank[row] = bank[row + 1]
    filters.run(gate[layout.FRAMES], bank, sums)
    keep_row(bank, sums, gate, rows)
    rows[0] = gate[layout.PEAK] >> ROW_SHIFT  # The gate's band keeps its level from the first pass.
    gate[layout.END] = 1


def keep_row(bank: Words, sums: Words, gate: Words, rows: Shorts) -> None:
    """Append a row with the levels and means of the hop that has just ended."""
    at = gate[layout.AGE] * gate[layout.ROW_SIZE]
    for band in range(GATE_BAND, gate[layout.LANES]):
        level = level_of(band, sums, gate)
        rows[at] = level >> ROW_SHIFT
        at += 1
    for channel in range(gate[layout.PATH_CHANNELS]):
        first = bank[STAGE] + channel * ROW + 1
        total = 0
        for frame in range(first, first + gate[layout.FRAMES]):
            total += bank[frame]
        rows[at + channel] = (
            total // gate[layout.FRAMES] >> gate[layout.GAINS + gate[layout.LANES] + channel]
        )
    gate[layout.AGE] += 1


def follow(bank: Words, sums: Words, gate: Words, rows: Shorts) -> None:
    """End a hop while the gate is open. The floor follows only hops too weak to be an event."""
    keep_row(bank, sums, gate, rows)
    level = rows[(gate[layout.AGE] - 1) * gate[layout.ROW_SIZE]] << ROW_SHIFT
    floor = gate[layout.FLOOR] >> FLOOR_BITS
    if level > gate[layout.PEAK]:
        gate[layout.PEAK] = level
    if level < floor + EVENT_RISE:
        move_floor(level - floor, gate)
    if (
        level > floor + STAY_RISE
        and level > gate[layout.PEAK] - END_DROP
        and level > gate[layout.LEAST] - OCTAVE
    ):
        gate[layout.END] = gate[layout.AGE]
    if gate[layout.AGE] - gate[layout.END] >= gate[layout.QUIET_HOPS]:
        close(gate, rows)
    elif gate[layout.AGE] == gate[layout.MOST_HOPS]:
        make_room(gate, rows)


def first_over(level: int, gate: Words, rows: Shorts) -> int:
    """The first row that is louder than `level`, or else the event's last."""
    row = 0
    while row < gate[layout.END] - 1 and rows[row * gate[layout.ROW_SIZE]] << ROW_SHIFT <= level:
        row += 1
    return row


def mean_level(first: int, end: int, gate: Words, rows: Shorts) -> int:
    """The mean level of the gate's band in the rows from `first` up to `end`."""
    total = 0
    for row in range(first, end):
        total += rows[row * gate[layout.ROW_SIZE]]
    return total // (end - first) << ROW_SHIFT


def close(gate: Words, rows: Shorts) -> None:
    """Find the row where the opening's signal starts, and decide whether it was an event."""
    faded = gate[layout.PEAK] - END_DROP
    floor = gate[layout.FLOOR] >> FLOOR_BITS
    gate[layout.FIRST] = first_over(
        faded if faded > floor + OPEN_RISE else floor + OPEN_RISE, gate, rows
    )
    gate[layout.NEWS] = DROPPED
    least = floor + EVENT_RISE
    # Just after a signal that was too long, an event must clearly exceed that signal's peak.
    if gate[layout.SPOILED] and least < gate[layout.SPOILED_PEAK] + OPEN_RISE:
        least = gate[layout.SPOILED_PEAK] + OPEN_RISE
    if gate[layout.PEAK] > least:
        gate[layout.NEWS] = CLOSED
    gate[layout.SPOILED] = 0


def make_room(gate: Words, rows: Shorts) -> None:
    """Free some rows when all are full, or else give up on this opening.

    If noise opened the gate and a far louder event came later, the noise's rows are dropped, and
    its level becomes the floor.
    """
    onset = first_over(gate[layout.PEAK] - OPEN_RISE, gate, rows)
    if onset < gate[layout.QUIET_HOPS]:
        give_up(gate, rows)
        return
    noise = mean_level(0, onset, gate, rows)
    if gate[layout.PEAK] - END_DROP < noise:
        give_up(gate, rows)
        return
    count = onset - (gate[layout.QUIET_HOPS] >> 1)
    gate[layout.FLOOR] = noise << FLOOR_BITS
    gate[layout.AGE] -= count
    gate[layout.END] -= count
    for at in range(gate[layout.AGE] * gate[layout.ROW_SIZE]):
        rows[at] = rows[at + count * gate[layout.ROW_SIZE]]


def give_up(gate: Words, rows: Shorts) -> None:
    """Shut the gate on a signal that lasts too long, and take its later half as the new floor."""
    gate[layout.FLOOR] = (
        mean_level(gate[layout.AGE] >> 1, gate[layout.AGE], gate, rows) << FLOOR_BITS
    )
    gate[layout.SPOILED] = gate[layout.QUIET_HOPS]
    gate[layout.SPOILED_PEAK] = gate[layout.PEAK]
    gate[layout.NEWS] = DROPPED
