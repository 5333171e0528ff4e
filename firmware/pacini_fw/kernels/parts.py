"""Computes an event's features from the rows that the gate kept.

The event is cut into parts along time. Its *spectrum* is each band's power in each part. Its
*path*, which only motion has, is each channel's mean in each part.
"""

from ..arrays import Shorts, Words
from . import gate_layout as layout
from . import wide_sums
from .feature_layout import UNITY
from .gate_layout import ROW_SHIFT
from .wide_sums import OCTAVE

SPECTRUM_PARTS = 10
PATH_PARTS = 8
HOP = 16  # Times in this module count sixteenths of a hop.

_PEAK_POWER = 20 * OCTAVE  # Linear powers are scaled so that the event's peak is 2^20.
_MOST_POWER = 24 * OCTAVE  # Linear powers are capped at 2^24, so that their sums cannot overflow.
_LEAST_POWER = 64  # Adding this to each part's power hides detail 42 dB or more under the peak.
_RINGING_HOPS = 4  # The filters may still ring for this many hops after an event.
_MEAN_BITS = 4
_PATH_LIMIT = 2048  # Under this limit, the squares of twelve channels' paths sum to less than 2^30.


def linear(stored: int, gate: Words) -> int:
    """Convert a level from a row to a linear power, on a scale where the event's peak is 2^20."""
    log = (stored << ROW_SHIFT) - gate[layout.PEAK] + _PEAK_POWER
    return wide_sums.exp2(log if log < _MOST_POWER else _MOST_POWER)


def centre_of(gate: Words, rows: Shorts) -> int:
    """The time of the event's centre of energy, which noise shifts less than it does the ends."""
    total = moment = 0
    for row in range(gate[layout.FIRST], gate[layout.END]):
        power = linear(rows[row * gate[layout.ROW_SIZE]], gate)
        total += power >> 12
        moment += (power >> 12) * row
    return moment * HOP // total + (HOP >> 1)


def noise_in(column: int, gate: Words, rows: Shorts) -> int:
    """A band's mean power in the quiet that closed the gate."""
    first = gate[layout.END] + _RINGING_HOPS
    total = 0
    for row in range(first, gate[layout.AGE]):
        power = linear(rows[row * gate[layout.ROW_SIZE] + column], gate)
        total += power // (gate[layout.AGE] - first)
    return total


def spectrum(gate: Words, rows: Shorts, centre: int, step: int, shift: int, out: Words) -> None:
    """Fill `out` with each band's log power in SPECTRUM_PARTS parts around the time `centre`.

    A part averages PART_HOPS rows, taken `step` apart. Half of the noise is taken out, and times
    outside the rows count as noise. The mean of all the values is subtracted, so that loudness does
    not matter, and each is then shifted right by `shift`.
    """
    count = (gate[layout.LANES] - 2) * SPECTRUM_PARTS
    total = at = 0
    for column in range(1, gate[layout.LANES] - 1):
        noise = noise_in(column, gate, rows)
        time = centre - (step * (SPECTRUM_PARTS * gate[layout.PART_HOPS] - 1) >> 1)
        for _ in range(SPECTRUM_PARTS):
            power = above_noise(column, noise, time, step, gate, rows)
            out[at] = wide_sums.log2(power + (noise >> 1) + _LEAST_POWER)
            total += out[at]
            time += step * gate[layout.PART_HOPS]
            at += 1
    for at in range(count):
        out[at] = out[at] - total // count >> shift


def above_noise(column: int, noise: int, time: int, step: int, gate: Words, rows: Shorts) -> int:
    """By how much a band's mean power in the part from `time` on exceeds its noise."""
    total = 0
    for _ in range(gate[layout.PART_HOPS]):
        if time >= 0 and time < gate[layout.AGE] * HOP:
            power = linear(rows[time // HOP * gate[layout.ROW_SIZE] + column], gate)
            total += power - noise
        time += step
    return total // gate[layout.PART_HOPS] if total > 0 else 0


def path(gate: Words, rows: Shorts, first: int, end: int, out: Words, to: int) -> None:
    """Write the path of the rows from `first` up to `end`, from `out[to]` on.

    Each channel gets its mean in PATH_PARTS equal parts, less its overall mean. These values are
    divided by their joint RMS. The logarithms of the event's length and of that RMS follow them.
    """
    length = end - first
    at = to
    for channel in range(gate[layout.PATH_CHANNELS]):
        column = first * gate[layout.ROW_SIZE] + gate[layout.LANES] - 1 + channel
        whole = 0
        for part in range(PATH_PARTS):
            total = 0
            for place in range(part * length, (part + 1) * length):
                total += rows[column + place // PATH_PARTS * gate[layout.ROW_SIZE]]
            out[at + part] = (total << _MEAN_BITS) // length
            whole += out[at + part]
        for part in range(PATH_PARTS):
            out[at + part] -= whole // PATH_PARTS
        at += PATH_PARTS
    out[at] = wide_sums.log2(length)
    out[at + 1] = normalise(gate, out, to, at)


def normalise(gate: Words, out: Words, first: int, end: int) -> int:
    """Divide `out[first:end]` by its RMS, and return the logarithm of that in the base unit."""
    shift = 0
    for at in range(first, end):
        while out[at] >> shift >= _PATH_LIMIT or out[at] >> shift < -_PATH_LIMIT:
            shift += 1
    squares = 0
    for at in range(first, end):
        squares += (out[at] >> shift) * (out[at] >> shift)
    log = wide_sums.log2(squares)
    log -= wide_sums.log2(end - first)
    to_unit = gate[layout.UNIT] + 2 * (shift - _MEAN_BITS) * OCTAVE
    # A knock hardly moves the sensor, so its path is noise. To avoid magnifying that noise, the
    # path's power counts as at least 1/64 of the event's peak.
    least = gate[layout.PEAK] - 6 * OCTAVE - to_unit
    log = (log if log > least else least) >> 1
    rms = wide_sums.exp2(log + 4 * OCTAVE)
    for at in range(first, end):
        out[at] = (out[at] >> shift) * (UNITY << 4) // (rms + 1)
    return log + (to_unit >> 1)
