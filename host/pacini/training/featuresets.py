"""The bands and features of each feature set."""

import math
from collections.abc import Iterator

import numpy as np

from pacini_fw.kernels import cmb

from ..errors import PaciniError
from ..frontend import MOST_BANDS, Feature, Frontend, Kind, Stream
from ..recordings.conform import Input
from .inputs import SOUND_RATE_HZ
from .options import TrainOptions

_DEFAULT_BANDS = 4
_ENVELOPE: tuple[Kind, ...] = ("envelope", "peak", "trough")


def build_frontend(inputs: list[Input], hops: int, options: TrainOptions) -> Frontend:
    """A frontend whose histograms, if it is to have any, are still to be fitted."""
    if options.offset and options.features == "eco":
        raise PaciniError("The Eco-CMB histogram has no place for --offset. Drop one of the two.")
    streams = []
    for wanted in inputs:
        channels = len(wanted.channels)
        cutoffs = _cutoffs_hz(wanted.rate_hz, options)
        features = [
            feature
            for channel in range(channels)
            for feature in _features(channel, channels, len(cutoffs), options)
        ]
        streams.append(
            Stream(
                channels=wanted.channels,
                rate_mhz=round(1000 * wanted.rate_hz),
                hop_frames=wanted.hop_frames,
                keeps=tuple(keep_for(cutoff, wanted.rate_hz) for cutoff in cutoffs),
                features=tuple(features),
            )
        )
    return Frontend(
        feature_set=options.features, averaging=options.averaging, hops=hops, streams=tuple(streams)
    )


def keep_for(cutoff_hz: float, rate_hz: float) -> int:
    """The band's 1 - a, where a = w / (1 + w)."""
    return round(cmb.KEEP_ALL / (1 + 2 * math.pi * cutoff_hz / rate_hz))


def _cutoffs_hz(rate_hz: float, options: TrainOptions) -> list[float]:
    """Highest first, as the paper numbers them."""
    if options.features == "default":
        return list(np.geomspace(rate_hz / 2, rate_hz / 100, options.bands or _DEFAULT_BANDS))
    # The paper has 100 to 2 Hz for its accelerometer at 200 Hz, and 800 to 16 Hz for 8 kHz sound.
    top = rate_hz / 2 if rate_hz < SOUND_RATE_HZ else rate_hz / 10
    return list(np.linspace(top, top / 50, options.bands or MOST_BANDS))


def _features(channel: int, channels: int, bands: int, options: TrainOptions) -> Iterator[Feature]:
    def of(kind: Kind, band: int, **other: int) -> Feature:
        return Feature(kind=kind, channel=channel, band=band, **other)

    if options.features == "f":
        yield from (of("power", band) for band in range(bands + 1))
    elif options.features in ("r", "eco"):
        kind: Kind = "ratio" if options.features == "r" else "eco"
        yield from (of(kind, band, other_band=1) for band in range(2, bands + 1))
    else:
        yield of("power", 1)
        yield from (of("ratio", band, other_band=band - 1) for band in range(2, bands + 1))
        yield from (of(kind, bands) for kind in _ENVELOPE)
        for band in (1, bands):
            yield of("mean_abs", band)
            # Every pair of three axes, and no more than two pairs a channel for larger sensors.
            for other in range(channel + 1, min(channel + 3, channels)):
                yield of("correlation", band, other_channel=other)
    if options.offset:
        yield of("offset", 0)
