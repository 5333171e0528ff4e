"""Every feature that training may choose from."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np

from ..errors import PaciniError
from ..model import TreeFeatures, units
from ..model.bands import keep_for
from ..model.frontend import FAST_RATE_HZ, MOST_BANDS, TAUGHT_BANDS, Feature, Frontend, StreamSpec
from ..recordings.clips import Input
from . import bandpass
from .options import TrainOptions

_ADDITIONS = 8
_RINGING_HZ, _RINGING_BANDS = 1000, 2
_ENVELOPE = ("envelope", "peak", "trough")

# Validation may add these groups of features to the default set.
OPTIONAL = (
    "additions",  # These are the shares of the power in a few wide band-pass bands.
    "signs",  # These measure how often the wave is above zero in those bands.
    "fine",  # This and the next are the same two groups, on the tree's narrower bands.
    "fine_signs",
    "tilt",  # These are the channels' means, which show how the sensor is turned.
    "taught_tilt",  # These are the means that have a unit, and so can be stored in an example.
)


@dataclass(frozen=True)
class Catalogue:
    """A frontend, and groups of its features by number.

    The groups are `chosen` (by --features), `taught` (those that taught examples hold), those in
    OPTIONAL, one for each of the tree's feature sets, and `levels` (absolute powers, which reveal a
    dead or wild sensor where ratios would not).
    """

    frontend: Frontend
    groups: dict[str, list[int]]

    def taught_beside(self, inputs: Collection[int]) -> list[int]:
        """The features that taught examples hold, in a model that reads `inputs`."""
        return self.groups["taught"] + [one for one in self.groups["taught_tilt"] if one in inputs]


class _Bands(NamedTuple):
    """A sensor's bands by number, in their four uses.

    `own` are the CMB bands of --features, and `taught` those of the default set, which may be the
    same. `passes` are the tree's band-pass bands, and `wide` those of the additions, if any.
    """

    own: range
    taught: range
    passes: range
    wide: range


def build_catalogue(inputs: list[Input], hops: int, options: TrainOptions) -> Catalogue:
    """The catalogue for these inputs. Any histograms get their edges later, in training."""
    if options.offset and options.features == "eco":
        raise PaciniError("The Eco-CMB histogram has no place for --offset. Drop one of the two.")
    streams, first = [], 0
    groups: dict[str, list[int]] = {}
    for wanted in inputs:
        stream, own = _stream(wanted, options)
        for name, numbers in own.items():
            groups.setdefault(name, []).extend(first + number for number in numbers)
        streams.append(stream)
        first += len(stream.feature_names())
    frontend = Frontend(
        feature_set=options.features, averaging=options.averaging, hops=hops, streams=tuple(streams)
    )
    return Catalogue(frontend, groups)


def _keeps(rate_hz: float, feature_set: str, bands: int | None) -> tuple[int, ...]:
    """The CMB bands' coefficients, with the highest cut-off first, as in the Eco-CMB paper."""
    if feature_set == "default":
        cutoffs = np.geomspace(rate_hz / 2, rate_hz / 100, bands or TAUGHT_BANDS)
    else:
        # The paper has 100 to 2 Hz for its accelerometer, and 800 to 16 Hz for 8 kHz sound.
        top = rate_hz / 2 if rate_hz < FAST_RATE_HZ else rate_hz / 10
        cutoffs = np.linspace(top, top / 50, bands or MOST_BANDS)
    return tuple(keep_for(hz, rate_hz) for hz in cutoffs)


def _stream(wanted: Input, options: TrainOptions) -> tuple[StreamSpec, dict[str, list[int]]]:
    channels, eco = len(wanted.channels), options.features == "eco"
    keeps = _keeps(wanted.rate_hz, options.features, options.bands)
    own = range(1, len(keeps) + 1)
    if keeps != (taught_keeps := _keeps(wanted.rate_hz, "default", None)):
        keeps += taught_keeps
    taught = range(len(keeps) + 1 - TAUGHT_BANDS, len(keeps) + 1)
    narrow = bandpass.resonators(wanted.rate_hz, options.band_pass)
    # The additions get their own band-pass bank: fewer, wider bands over the same range.
    adding = options.features == "default" and options.band_pass and not options.lean
    resonators = narrow + bandpass.resonators(wanted.rate_hz, _ADDITIONS if adding else 0)
    passes = range(taught.stop, taught.stop + len(narrow))
    wide = range(passes.stop, taught.stop + len(resonators))

    groups = _groups(channels, _Bands(own, taught, passes, wide), options)
    if options.job == "states" and options.features == "default":
        groups |= _tilt(wanted)
    if options.job == "alarm" and adding:
        groups["additions"] += _ringing(wanted, taught[0], wide)
    features = list(dict.fromkeys(feature for group in groups.values() for feature in group))
    places = {feature: number for number, feature in enumerate(features)}
    numbers = {name: [places[feature] for feature in group] for name, group in groups.items()}
    if eco:
        numbers["chosen"] = list(range(len(features), len(features) + channels * options.bins))
    stream = StreamSpec(
        channels=wanted.channels,
        rate_mhz=round(1000 * wanted.rate_hz),
        hop_frames=wanted.hop_frames,
        keeps=keeps,
        resonators=resonators,
        features=tuple(features),
        pooled=len(own) - 1 if eco else 0,
        edges=((0,) * (options.bins - 1),) * channels if eco else (),
    )
    return stream, numbers


def _groups(channels: int, bands: _Bands, options: TrainOptions) -> dict[str, list[Feature]]:
    """One sensor's features, in the groups of a Catalogue. Offer a new kind to training here."""
    groups: dict[str, list[Feature]] = {name: [] for name in ("chosen", "taught", *OPTIONAL)}
    # The first CMB band is close to the sample-to-sample difference, the last to the whole signal.
    steps, total = bands.taught[0], bands.taught[-1]
    banks = [("additions", "signs", bands.wide)] if bands.wide else []
    if options.job == "states" and 0 < len(bands.wide) < len(bands.passes):
        banks.append(("fine", "fine_signs", bands.passes))
    for channel in range(channels):
        groups["chosen"] += _chosen(channel, channels, bands.own, options)
        groups["taught"] += _default(channel, channels, bands.taught)
        for ratios, signs, bank in banks:
            groups[ratios] += (_of("ratio", channel, band, total) for band in bank)
            groups[signs] += (_of("positive", channel, band) for band in (steps, total, *bank))
        # An alarm has no tree. It keeps the bands' energies for the report's spectrum.
        for name in ("energy",) if options.job == "alarm" else get_args(TreeFeatures):
            groups.setdefault(name, []).extend(_for_tree(name, channel, bands.passes, total))
    levels = (_levels(c, bands.own, bands.taught, options.features) for c in range(channels))
    return groups | {"levels": [feature for own in levels for feature in own]}


def _tilt(wanted: Input) -> dict[str, list[Feature]]:
    """The means of the channels that gravity may act on. A microphone's mean is only its bias."""
    if wanted.rate_hz >= FAST_RATE_HZ:
        return {}
    means = {
        _of("offset", at, 0): units.base(channel.unit)[0]
        for at, channel in enumerate(wanted.channels)
        if not units.names_rotation(channel.name)
    }
    return {
        "tilt": [mean for mean, unit in means.items() if unit in ("m/s2", "")],
        "taught_tilt": [mean for mean, unit in means.items() if unit == "m/s2"],
    }


def _ringing(wanted: Input, steps: int, wide: range) -> Iterator[Feature]:
    """The envelope of an accelerometer's high bands, in which a damaged bearing rings at each hit.

    Those bursts add little power, but they make the envelope uneven.
    """
    centres = zip(wide, bandpass.centres_hz(wanted.rate_hz, len(wide)), strict=True)
    high = [band for band, hz in centres if hz > _RINGING_HZ][-_RINGING_BANDS:]
    for at, channel in enumerate(wanted.channels):
        if high and units.base(channel.unit)[0] == "m/s2":
            yield from (_of("envelope", at, band) for band in (steps, *high))


def _of(kind: str, channel: int, band: int, other_band: int | None = None) -> Feature:
    return Feature(kind=kind, channel=channel, band=band, other_band=other_band)


def _chosen(channel: int, channels: int, bands: range, options: TrainOptions) -> Iterator[Feature]:
    if options.features == "default":
        yield from _default(channel, channels, bands)
    elif options.features == "f":
        yield from (_of("power", channel, band) for band in (0, *bands))
    else:
        kind = "ratio" if options.features == "r" else "eco"
        yield from (_of(kind, channel, band, bands[0]) for band in bands[1:])
    if options.offset:
        yield _of("offset", channel, 0)


def _default(channel: int, channels: int, bands: range) -> Iterator[Feature]:
    """The default features. Boards store examples in this order, so a change needs a new basis."""
    yield _of("power", channel, bands[0])
    yield from (_of("ratio", channel, band, band - 1) for band in bands[1:])
    yield from (_of(kind, channel, bands[-1]) for kind in _ENVELOPE)
    for band in (bands[0], bands[-1]):
        yield _of("mean_abs", channel, band)
        # Use the next two channels only. That gives every pair of x, y, z, and limits larger
        # sensors.
        for other in range(channel + 1, min(channel + 3, channels)):
            yield Feature(kind="correlation", channel=channel, band=band, other_channel=other)


def _levels(channel: int, own: range, taught: range, feature_set: str) -> Iterator[Feature]:
    """The features that show a channel's level. A budget or a stride leaves at least one on."""
    bands = own if feature_set == "default" else own[:1]
    yield from (_of("power", channel, band) for band in (*bands, *taught))
    if feature_set == "eco":
        # Band 1 is compared with itself here, which leaves only the spread of the samples.
        yield _of("eco", channel, own[0], own[0])


def _for_tree(name: TreeFeatures, channel: int, bands: range, total: int) -> list[Feature]:
    """A feature set of the tree: one of its paper's three, or power above a noise floor."""
    if name == "energy":
        return [_of("power", channel, band) for band in bands]
    if name == "difference":
        return [_of("ratio", channel, band, band - 1) for band in bands[1:]]
    if name == "shifted":
        return [_of("shifted", channel, band, total) for band in bands]
    kinds = ("above_floor", "smoothed", "slow_average")
    return [_of(kind, channel, band) for band in bands for kind in kinds]
