"""Designing the band-pass bank."""

import cmath
import math

import numpy as np

from pacini_fw.kernels import bank_layout, filters, wide_sums

from ..model.frontend import FAST_RATE_HZ, PULL_LIMIT, Resonator

BANDS = 16
_ONE = 1 << bank_layout.RESONATOR_BITS
# To avoid overflow, a band's output has the same limit as a CMB band's, less 200 for rounding.
_MOST_OUTPUT = filters.SPAN_LIMIT + filters.LEVEL_LIMIT - 200
_WIDENING = 1.02


def centres_hz(rate_hz: float, bands: int = BANDS) -> list[float]:
    """The bands' centres, log-spaced and rising. For sound, the lowest is kept close to 100 Hz."""
    lowest = rate_hz / 80 if rate_hz < FAST_RATE_HZ else max(min(100, rate_hz / 80), rate_hz / 320)
    return [float(hz) for hz in np.geomspace(lowest, 0.4 * rate_hz, bands)]


def resonators(rate_hz: float, bands: int = BANDS) -> tuple[Resonator, ...]:
    """The coefficients of that many band-pass bands. Neighbours cross about 3 dB down."""
    return resonators_at(rate_hz, centres_hz(rate_hz, bands)) if bands else ()


def resonators_at(rate_hz: float, centres: list[float]) -> tuple[Resonator, ...]:
    """The coefficients of band-pass bands at two or more log-spaced centres."""
    width = min(math.log(centres[1] / centres[0]), 1)
    return tuple(_design(2 * math.pi * hz / rate_hz, width) for hz in centres)


def _design(angle: float, relative_width: float) -> Resonator:
    keep = math.exp(-angle * relative_width)
    # The frequency fixes only the product gain * pull, so take the most gain that cannot overflow.
    product = 1 + keep - 2 * math.sqrt(keep) * math.cos(angle)
    from_input, from_error, from_output = _swelling(keep, product)
    room = _MOST_OUTPUT - filters.RESONATOR_LEVEL_LIMIT * from_output
    most = filters.RESONATOR_SPAN_LIMIT * from_input + filters.RESONATOR_LEVEL_LIMIT * from_error
    gain = math.floor(_ONE * room / most)
    band = Resonator(round(_ONE * keep), gain, round(_ONE * _ONE * product / gain), 0)
    if band.pull >= PULL_LIMIT:
        # A narrow band near half the rate needs more pull than the kernel's integers allow.
        return _design(angle, _WIDENING * relative_width)
    log_gain = -round(2 * wide_sums.OCTAVE * math.log2(abs(response(band, angle))))
    return band._replace(log_gain=log_gain)


def response(band: Resonator, angle: float) -> complex:
    """A band's complex gain at a frequency of `angle` radians a sample, before `log_gain`."""
    keep, gain, pull = band.fractions()
    z = cmath.exp(-1j * angle)
    return gain * (1 - z) / (1 - (1 + keep - gain * pull) * z + keep * z * z)


def _swelling(keep: float, product: float) -> tuple[float, float, float]:
    """The largest output that a band with a gain of one can reach within a block.

    The three results are for an input that spans 1, and for each of the filter's two state
    variables, e and b, starting at 1.
    """

    def outputs(e: float, b: float, steps: list[float]) -> list[float]:
        found = []
        for step in steps:
            e += step - product * b
            b = keep * b + e
            found.append(abs(b))
        return found

    still = [0.0] * bank_layout.BLOCK
    pulse = [1.0, -1.0, *still[2:]]
    return sum(outputs(0, 0, pulse)), max(outputs(1, 0, still)), max(outputs(0, 1, still))
