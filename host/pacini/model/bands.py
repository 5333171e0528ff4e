"""Bands as people know them: by frequency."""

import math

from pacini_fw.kernels import filters

from ..words import two_digits
from .frontend import StreamSpec


def keep_for(cutoff_hz: float, rate_hz: float) -> int:
    """The share of its output that a CMB band keeps from one sample to the next, as an integer."""
    return round(filters.KEEP_ALL / (1 + 2 * math.pi * cutoff_hz / rate_hz))


def cutoff_hz(keep: int, rate_hz: float) -> float:
    """The cut-off of a CMB band: the inverse of `keep_for`."""
    return (filters.KEEP_ALL / keep - 1) * rate_hz / (2 * math.pi)


def is_band_pass(stream: StreamSpec, band: int) -> bool:
    """Whether this band of the sensor is a band-pass band, and not a CMB band."""
    return band > len(stream.keeps)


def _coefficients(stream: StreamSpec, band: int) -> list[float]:
    return stream.resonators[band - len(stream.keeps) - 1].fractions()


def band_hz(stream: StreamSpec, band: int) -> float:
    """A CMB band's cut-off, or a band-pass band's pole frequency. Band 0 has neither."""
    if not is_band_pass(stream, band):
        return cutoff_hz(stream.keeps[band - 1], stream.rate_hz)
    keep, gain, pull = _coefficients(stream, band)
    cosine = (1 + keep - gain * pull) / (2 * math.sqrt(keep))
    return math.acos(cosine) * stream.rate_hz / (2 * math.pi)


def band_name(stream: StreamSpec, band: int) -> str:
    """A band's frequency to two digits, such as "250 Hz"."""
    return f"{two_digits(band_hz(stream, band))} Hz"


def band_in_words(stream: StreamSpec, band: int) -> str:
    """What a band passes, such as "between 190 and 320 Hz" or "above 19 Hz"."""
    if is_band_pass(stream, band):
        keep = _coefficients(stream, band)[0]
        hz = band_hz(stream, band)
        reach = keep ** -(stream.rate_hz / (4 * math.pi * hz))  # Power halves at hz * reach.
        low, high = hz / reach, min(hz * reach, stream.rate_hz / 2)
        return f"between {two_digits(low)} and {two_digits(high)} Hz"
    # Near the sample rate, a CMB band's half-power point lies well below its nominal cut-off.
    keep = stream.keeps[band - 1] / filters.KEEP_ALL
    angle = math.acos(2 * keep / (1 + keep**2))
    return f"above {two_digits(angle * stream.rate_hz / (2 * math.pi))} Hz"
