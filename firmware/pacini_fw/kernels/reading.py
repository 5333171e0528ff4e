"""Works out a meter's reading of the newest window. `meter_layout` explains the terms."""

from ..arrays import Shorts, Words
from . import meter_layout as layout
from . import metering, moments, spectrum, wide_sums
from .meter_layout import MOST, TOTAL, UNKNOWN, ZERO
from .wide_sums import OCTAVE


def bounded(log: int) -> int:
    """A logarithm within the range of a reading."""
    return MOST if log > MOST else log if log > ZERO else ZERO


def gather(meter: Words, axis: int) -> None:
    """Add up an axis's hops at TOTAL, from the oldest on, so that a restart changes no rounding."""
    metering.clear_sums(meter, TOTAL)
    hop = meter[layout.NEWEST]
    for _ in range(meter[layout.HOPS]):
        hop = hop + 1 if hop + 1 < meter[layout.HOPS] else 0
        at = axis + layout.RING + hop * layout.SUMS_SIZE
        wide_sums.add(meter, TOTAL, meter[at], meter[at + 1])
        moments.pool(meter, TOTAL, meter[at + moments.MEAN], 1, meter[layout.HOP_FRAMES])
        squares = at + layout.SQUARES
        wide_sums.add(meter, TOTAL + layout.SQUARES, meter[squares], meter[squares + 1])
        meter[TOTAL + layout.COUNTED] += meter[at + layout.COUNTED]
        if meter[at + layout.LOWEST] < meter[TOTAL + layout.LOWEST]:
            meter[TOTAL + layout.LOWEST] = meter[at + layout.LOWEST]
        if meter[at + layout.HIGHEST] > meter[TOTAL + layout.HIGHEST]:
            meter[TOTAL + layout.HIGHEST] = meter[at + layout.HIGHEST]


def root_mean(meter: Words, slot: int, frames: int, gain: int) -> int:
    """The RMS that a wide sum of squares stands for, with that gain."""
    log = wide_sums.log2(frames)
    log = wide_sums.log_mean(meter, slot, log, -4 * MOST)
    return bounded((log >> 1) + gain) if meter[slot] else ZERO


def velocity(meter: Words, axis: int) -> int:
    """The velocity of the axis that was gathered, if the sections had settled for long enough."""
    counted = meter[TOTAL + layout.COUNTED]
    if 4 * counted < meter[layout.HOPS] * meter[layout.HOP_FRAMES]:
        return UNKNOWN
    gain = meter[axis + layout.GAIN] + meter[layout.VELOCITY_GAIN]
    return root_mean(meter, TOTAL + layout.SQUARES, counted, gain)


def reach(meter: Words) -> int:
    """How far the gathered samples lie from their mean at most, with its fraction bits."""
    over = (meter[TOTAL + layout.HIGHEST] << moments.MEAN_BITS) - meter[TOTAL + moments.MEAN]
    under = meter[TOTAL + moments.MEAN] - (meter[TOTAL + layout.LOWEST] << moments.MEAN_BITS)
    return over if over > under else under


def frequency(meter: Words, recent: Shorts, ring: int, cosines: Shorts, work: Shorts) -> int:
    """The strongest line in any span of the gathered axis, whose values start at `recent[ring]`.

    A line that aliases into a longer span is weakened there, so it never wins at its false place.
    """
    points = meter[layout.POINTS]
    mean = meter[TOTAL + moments.MEAN] >> moments.MEAN_BITS
    # All spans get one scale, so that their powers can be compared.
    shift = reach(meter)
    shift = wide_sums.log2((shift >> moments.MEAN_BITS) + 2)
    shift = spectrum.BITS - 1 - (shift >> wide_sums.LOG_BITS)
    best = UNKNOWN
    most = 0
    for number in range(meter[layout.SPANS]):
        span = layout.FIRST_SPAN + number * layout.SPAN_SIZE
        oldest = meter[layout.POSITION] >> meter[span + layout.SHIFT]
        spectrum.load(recent, ring + number * points, oldest, points, work)
        spectrum.taper(work, points, cosines, mean, shift)
        spectrum.transform(work, points, cosines)
        first = meter[span + layout.FIRST_BIN]
        at = spectrum.strongest(work, points, first, meter[span + layout.END_BIN])
        found = spectrum.line_power(work, points, at)
        if found > most:
            most = found
            best = spectrum.place_of(work, points, at)
            best = wide_sums.log2(best)
            best -= (spectrum.BIN_BITS + meter[span + layout.SHIFT]) * OCTAVE
            best = bounded(best + meter[layout.BIN_GAIN])
    return best


def read(meter: Words, recent: Shorts, cosines: Shorts, work: Shorts, out: Shorts) -> None:
    """Write the reading of the window that has just ended to `out`."""
    frames = meter[layout.HOPS] * meter[layout.HOP_FRAMES]
    shakiest = 0
    out[layout.RMS] = out[layout.FASTEST] = UNKNOWN
    for number in range(meter[layout.AXES]):
        axis = metering.axis_at(meter, number)
        gather(meter, axis)
        rms = root_mean(meter, TOTAL, frames, meter[axis + layout.GAIN])
        speed = velocity(meter, axis)
        if rms > out[layout.RMS]:
            shakiest = number
            out[layout.RMS] = rms
            out[layout.VELOCITY] = speed
        if speed >= out[layout.FASTEST]:
            out[layout.FASTEST_AXIS] = meter[axis + layout.CHANNEL]
            out[layout.FASTEST] = speed
    axis = metering.axis_at(meter, shakiest)
    gather(meter, axis)
    out[layout.AXIS] = meter[axis + layout.CHANNEL]
    out[layout.PEAK] = ZERO
    out[layout.FREQUENCY] = UNKNOWN
    peak = reach(meter)
    if peak > 0:
        peak = wide_sums.log2(peak)
        peak = bounded(peak - moments.MEAN_BITS * OCTAVE + meter[axis + layout.GAIN])
        out[layout.PEAK] = peak
        ring = shakiest * meter[layout.SPANS] * meter[layout.POINTS]
        found = frequency(meter, recent, ring, cosines, work)
        out[layout.FREQUENCY] = found
