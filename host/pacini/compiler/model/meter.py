"""Designing a meter's filters and spans, as the firmware's `kernels.meter_layout` has them."""

import math
from array import array
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from pacini_fw.kernels import meter_layout as layout
from pacini_fw.kernels import spectrum, wide_sums

from ...model import units
from ...model.frontend import StreamSpec
from ...model.meter import LEAST_VELOCITY_RATE_HZ, SETTLING_S, VELOCITY_HZ, axes_of
from ...model.tables import Tables

_ONE = 1 << layout.COEFFICIENT_BITS
_BUTTERWORTH = (math.cos(math.pi / 8), math.sin(math.pi / 8))  # These dampings make fourth order.
_LOW_PASS_RATE_HZ = 4000  # A slower sensor's own filter ends the band soon enough.
_MOST_POINTS = 256
_MOST_STEP = 3  # A span is at most 2^3 times as long as the one before.
# Averaging takes under 0.6 dB off a span's bins up to here. Above it, the span before takes over.
_HANDOVER_BIN = 48
_FIRST_BIN = 2  # The window spreads a signal's mean over the bins below this.


class _Section(NamedTuple):
    tuning: int
    damping: int
    output: int

    @classmethod
    def at(cls, angle: float, zeta: float, output: int) -> "_Section":
        """The section with the poles of an analogue one at `angle` radians a sample."""
        pole = np.exp(angle * complex(-zeta, math.sqrt(1 - zeta**2)))
        tuning = max(round(_ONE * abs(1 - pole)), 1)
        return cls(tuning, round(_ONE * _ONE * (1 - abs(pole) ** 2) / tuning), output)

    def response(self, z: np.ndarray) -> np.ndarray:
        f, q = self.tuning / _ONE, self.damping / _ONE
        tops = {layout.HIGH_PASS: (1 - z) ** 2, layout.BAND_PASS: f * (1 - z)}
        top = tops.get(self.output, f * f * z)
        return np.asarray(top / (1 - (2 - f * f - f * q) * z + (1 - f * q) * z * z))


def meter_tables(stream: StreamSpec, hops: int) -> Tables:
    """What the firmware's MeteredStream takes, beside the tables of any stream."""
    axes, frames = axes_of(stream), hops * stream.hop_frames
    points, spans = points_and_shifts(frames)
    sections = sections_for(stream.rate_hz)
    taps, mm_s_a_g = _integration(sections, stream.rate_hz) if sections else ([0, 0], 1)
    # The squares were added to their wide sum as they were, with their fraction bits.
    mm_s_a_g *= 2 ** (wide_sums.POINT / 2 - layout.FRACTION)
    fields = {
        layout.AXES: [len(axes)],
        layout.HOPS: [hops],
        layout.HOP_FRAMES: [stream.hop_frames],
        layout.SECTIONS: [len(sections)],
        layout.TAPS: taps,
        layout.VELOCITY_GAIN: [_log(mm_s_a_g * layout.PARTS_OF_A_MM_S / layout.PARTS_OF_A_G)],
        layout.SPANS: [len(spans)],
        layout.POINTS: [points],
        layout.BIN_GAIN: [_log(layout.PARTS_OF_A_HZ * stream.rate_hz / points)],
        layout.SETTLING: [math.ceil(SETTLING_S * stream.rate_hz)],
        layout.FIRST_SECTION: [*chain.from_iterable(sections)],
        layout.FIRST_SPAN: [*chain.from_iterable(_spans(points, spans))],
    }
    for number, at in enumerate(axes):
        channel = stream.channels[at]
        g_a_count = units.base(channel.unit)[1] / units.base("g")[1] / 2**channel.scale_bits
        fields[meter_size(number, hops)] = [at, _log(layout.PARTS_OF_A_G * g_a_count)]
    meter = array("i", [0] * meter_size(len(axes), hops))
    for at, values in fields.items():
        meter[at : at + len(values)] = array("i", values)
    turn = (math.cos(2 * math.pi * step / points) for step in range(points))
    return {"meter": meter, "cosines": array("h", (round(2**spectrum.BITS * c) for c in turn))}


def meter_size(axes: int, hops: int) -> int:
    """The words of a meter's array, up to the end of that many axes."""
    return layout.FIRST_AXIS + axes * (layout.RING + hops * layout.SUMS_SIZE)


def points_and_shifts(frames: int) -> tuple[int, list[int]]:
    """How many values a span has, and each span's shift. The longest still fits the window."""
    points = min(_MOST_POINTS, 1 << frames.bit_length() - 1)
    longest = (frames // points).bit_length() - 1
    steps = math.ceil(longest / _MOST_STEP)
    return points, [round(longest * step / max(steps, 1)) for step in range(steps + 1)]


def sections_for(rate_hz: float) -> list[_Section]:
    """The filters that keep the band and integrate. A band-pass is a high-pass and an integral."""
    if rate_hz < LEAST_VELOCITY_RATE_HZ:
        return []
    low, high = (2 * math.pi * hz / rate_hz for hz in VELOCITY_HZ)
    outputs = zip(_BUTTERWORTH, (layout.HIGH_PASS, layout.BAND_PASS), strict=True)
    sections = [_Section.at(low, zeta, output) for zeta, output in outputs]
    if rate_hz >= _LOW_PASS_RATE_HZ:
        sections += (_Section.at(high, zeta, layout.LOW_PASS) for zeta in _BUTTERWORTH)
    return sections


def _spans(points: int, shifts: list[int]) -> list[tuple[int, int, int]]:
    firsts = [_HANDOVER_BIN >> longer - own for own, longer in pairwise(shifts)] + [_FIRST_BIN]
    ends = [points // 2] + [_HANDOVER_BIN + 1] * (len(shifts) - 1)
    return list(zip(shifts, firsts, ends, strict=True))


def _integration(sections: list[_Section], rate_hz: float) -> tuple[list[int], float]:
    """The taps that make the sections' response nearest to an integral, and their mm/s for a g."""
    low, high = VELOCITY_HZ
    hz = np.geomspace(1.5 * low, 0.46 * rate_hz if rate_hz < _LOW_PASS_RATE_HZ else 0.75 * high, 48)
    z = np.exp(-2j * np.pi * hz / rate_hz)
    lacking = 1000 * units.base("g")[1] / (2 * np.pi * hz)
    lacking /= abs(np.prod([one.response(z) for one in sections], 0))
    taps, grid = np.array([0.5, 0]), np.mgrid[-4:5, -4:5].reshape(2, -1).T
    for step in 2.0 ** -np.arange(3, 10):
        tried = taps + step * grid
        gains = np.log(lacking / abs(1 + tried @ [z, z * z]))
        # At a high rate many taps do equally well, and small ones leave most room for loud signals.
        best = (np.ptp(gains, axis=1) + abs(tried).sum(axis=1) / 100).argmin()
        taps = tried[best]
    return [round(_ONE * tap) for tap in taps], math.exp(np.median(gains[best]))


def _log(value: float) -> int:
    return round(wide_sums.OCTAVE * math.log2(value))
