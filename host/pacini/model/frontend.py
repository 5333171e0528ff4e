"""The part of a model that turns samples into features."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from pacini_fw.kernels import bank_layout, feature_layout, filters, gate_layout, kinds

from . import units
from .gate import GateSpec
from .record import Record

MOST_BANDS = 100
TAUGHT_BANDS = 4  # The default features have this many CMB bands, which teaching relies on.
MOST_CHANNELS = 63
FAST_RATE_HZ = 2000  # From this rate on, a stream gets the bands and the times that suit sound.
MOST_HOPS = 64
MOST_WINDOW_FRAMES = 1 << 20
PULL_LIMIT = 1 << 17  # A band-pass band with this much pull or more could overflow.

# The firmware's `kinds` is the one place that defines the kinds of feature. They are all of its
# public constants, apart from the NEEDS_ flags and those that it imports.
_IMPORTED = vars(bank_layout).keys() | vars(feature_layout).keys() | vars(filters).keys()
KINDS: dict[str, int] = {
    name.lower(): number
    for name, number in vars(kinds).items()
    if name.isupper() and name not in _IMPORTED and not name.startswith(("_", "NEEDS_"))
}

FeatureSet = Literal["default", "eco", "f", "r"]
Averaging = Literal["sum", "exponential"]
Index = Annotated[int, Field(ge=0)]
Value = Annotated[int, Field(gt=-(1 << 24), lt=1 << 24)]


class Lane(NamedTuple):
    """One band of one channel. Each lane has a flag that switches it on, and a cost."""

    stream: int
    channel: int
    band: int


def first_of_each_channel(lanes: Iterable[Lane]) -> list[Lane]:
    """Each channel's first lane after band 0, which is skipped as it has the sensor's offset."""
    firsts: dict[tuple[int, int], Lane] = {}
    for lane in sorted(lanes):
        if lane.band:
            firsts.setdefault((lane.stream, lane.channel), lane)
    return list(firsts.values())


class Resonator(NamedTuple):
    """A band-pass band's coefficients, and the logarithm that makes its peak gain one."""

    keep: Annotated[int, Field(gt=0, lt=1 << 13)]
    gain: Annotated[int, Field(gt=0, lt=1 << 16)]
    pull: Annotated[int, Field(gt=0, lt=PULL_LIMIT)]
    log_gain: Annotated[int, Field(ge=-(1 << 15), lt=1 << 15)]

    def fractions(self) -> list[float]:
        """`keep`, `gain` and `pull` as the real numbers that they stand for."""
        return [value / (1 << bank_layout.RESONATOR_BITS) for value in self[:3]]


class Channel(Record):
    """One axis or microphone of a sensor, and how its values become counts."""

    name: str
    unit: str = ""
    scale_bits: int = Field(default=0, ge=-100, le=100)  # One unit is 2^scale_bits counts.

    @property
    def measures(self) -> units.Quantity | None:
        """What it measures, if its recordings said so."""
        return units.measures(self.name, self.unit)


class Feature(Record):
    """A measure of one band of one channel; some kinds compare it with another."""

    kind: str
    channel: Index
    band: Index
    other_channel: Index | None = None
    other_band: Index | None = None

    @field_validator("kind")
    @classmethod
    def _is_known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"the kinds of feature are {', '.join(KINDS)}")
        return kind

    @property
    def needs_sum(self) -> bool:
        """Whether it needs its own sum of the bands' output, which costs cycles on each sample."""
        return bool(KINDS[self.kind] & kinds.NEEDS_SUM)

    @property
    def needs_moments(self) -> bool:
        """Whether it reads the mean or variance of its channel's samples."""
        return bool(KINDS[self.kind] & kinds.NEEDS_MOMENTS)

    @property
    def other(self) -> tuple[int, int]:
        """The (channel, band) that it is compared with; its own where it has no other."""
        return (
            self.channel if self.other_channel is None else self.other_channel,
            self.band if self.other_band is None else self.other_band,
        )

    def bands(self) -> set[tuple[int, int]]:
        """Each (channel, band) that it needs. The samples' moments belong to band 0."""
        own = {(self.channel, self.band), self.other}
        return own | {(self.channel, 0)} if self.needs_moments else own

    def describe(self, channels: tuple[Channel, ...]) -> str:
        """Its name for people, such as "power of x band 1", given its stream's channels."""
        text = f"{self.kind} of {channels[self.channel].name} band {self.band}"
        if self.other_channel is not None:
            text += f" with {channels[self.other_channel].name}"
        return text if self.other_band is None else f"{text} to band {self.other_band}"


class StreamSpec(Record):
    """One sensor: its channels share a rate and a set of bands."""

    channels: tuple[Channel, ...] = Field(min_length=1, max_length=MOST_CHANNELS)
    rate_mhz: int = Field(gt=0)
    hop_frames: int = Field(gt=0)
    keeps: tuple[Annotated[int, Field(gt=0, lt=filters.KEEP_ALL)], ...] = Field(
        min_length=1, max_length=MOST_BANDS + TAUGHT_BANDS
    )
    resonators: tuple[Resonator, ...] = Field(default=(), max_length=MOST_BANDS)
    features: tuple[Feature, ...] = ()
    # Each channel's Eco-CMB histogram is made from this many features, which are listed first.
    pooled: Index = 0
    edges: tuple[tuple[Value, ...], ...] = ()
    gate: GateSpec | None = None  # A model of events has a gate in place of `features`.

    @property
    def is_sound(self) -> bool:
        """Whether it is fast, and none of its channels is known to measure anything but sound."""
        is_other = any(channel.measures not in ("sound", None) for channel in self.channels)
        return self.rate_hz >= FAST_RATE_HZ and not is_other

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for feature in self.features:
            for channel, band in ((feature.channel, feature.band), feature.other):
                if channel >= len(self.channels) or band >= self.width:
                    raise ValueError("a feature names a channel or band that is not there")
        has_even_edges = len(self.edges) == len(self.channels) and len({*map(len, self.edges)}) == 1
        is_pool_short = self.pooled * len(self.channels) > len(self.features)
        if is_pool_short or (self.edges and not has_even_edges):
            raise ValueError("the histograms do not fit the channels")
        if bool(self.features) == bool(self.gate):
            raise ValueError("a stream has either features or a gate")
        has_gates_bands = len(self.keeps) == 1 and self.resonators
        if self.gate and not (has_gates_bands and len(self.gate.shifts) == len(self.channels)):
            raise ValueError("the gate does not fit the channels or bands")
        return self

    @property
    def rate_hz(self) -> float:
        """The rate in frames a second."""
        return self.rate_mhz / 1000

    @property
    def width(self) -> int:
        """How many bands a channel has: band 0, the CMB bands and then the band-pass bands."""
        return 1 + len(self.keeps) + len(self.resonators)

    @property
    def bins(self) -> int:
        """How many bins each channel's histogram has; 0 if there is none."""
        return len(self.edges[0]) + 1 if self.edges else 0

    def feature_names(self) -> list[str]:
        """The name of each of its features, and then of each histogram bin."""
        if self.gate:
            return self.gate.feature_names([c.name for c in self.channels], len(self.resonators))
        bins = [f"{c.name} histogram bin {at}" for c in self.channels for at in range(self.bins)]
        return [feature.describe(self.channels) for feature in self.features] + bins

    def bands_by_feature(self) -> list[set[tuple[int, int]]]:
        """The (channel, band) pairs that each needs, in the order of `feature_names`."""
        if self.gate:
            # Only the gate's own band is needed, since the gate switches the others on itself.
            gate_bands = {(channel, gate_layout.GATE_BAND) for channel in range(len(self.channels))}
            return [gate_bands] * len(self.feature_names())
        bands = [feature.bands() for feature in self.features]
        for channel in range(len(self.channels)):
            pooled = bands[channel * self.pooled : (channel + 1) * self.pooled]
            bands += [set().union(*pooled)] * self.bins
        return bands


class Frontend(Record):
    """A stream for each sensor, and their window. Features are numbered across the streams."""

    feature_set: FeatureSet
    averaging: Averaging
    hops: int = Field(ge=1, le=MOST_HOPS)  # A window is this many hops long.
    streams: tuple[StreamSpec, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _window_fits_the_sums(self) -> Self:
        if any(self.hops * stream.hop_frames > MOST_WINDOW_FRAMES for stream in self.streams):
            raise ValueError(f"a window may have at most {MOST_WINDOW_FRAMES} samples")
        if any(stream.gate for stream in self.streams) and (self.streams[1:] or self.hops > 1):
            raise ValueError("events have one sensor, and no window")
        if self.gate and self.streams[0].hop_frames > bank_layout.BATCH:
            raise ValueError("the hop is too long for the gate")
        return self

    @property
    def gate(self) -> GateSpec | None:
        """The gate of a model of events; None for any other model."""
        return self.streams[0].gate

    @property
    def hop_s(self) -> float:
        """The seconds from one window to the next."""
        return self.streams[0].hop_frames / self.streams[0].rate_hz

    @property
    def window_s(self) -> float:
        """The seconds that a window lasts."""
        return self.hops * self.hop_s

    def feature_names(self) -> list[str]:
        """The name of every feature, by its number."""
        return [name for stream in self.streams for name in stream.feature_names()]

    def listed_features(self) -> dict[int, tuple[int, Feature]]:
        """(stream number, feature) by each feature's number. Histogram bins are left out."""
        found: dict[int, tuple[int, Feature]] = {}
        first = 0
        for number, stream in enumerate(self.streams):
            found |= {first + at: (number, one) for at, one in enumerate(stream.features)}
            first += len(stream.features) + stream.bins * len(stream.channels)
        return found

    def powers(self) -> dict[Lane, int]:
        """The number of the feature that is a band's power, where there is one."""
        return {
            Lane(stream, feature.channel, feature.band): number
            for number, (stream, feature) in self.listed_features().items()
            if feature.kind == "power"
        }

    def lanes(self) -> list[Lane]:
        """Every lane of every stream, in the order of the firmware's on/off flags."""
        return [
            Lane(number, channel, band)
            for number, stream in enumerate(self.streams)
            for channel in range(len(stream.channels))
            for band in range(stream.width)
        ]

    def lanes_by_feature(self) -> list[frozenset[Lane]]:
        """The lanes that each feature needs, by its number."""
        return [
            frozenset(Lane(number, *pair) for pair in pairs)
            for number, stream in enumerate(self.streams)
            for pairs in stream.bands_by_feature()
        ]

    def lanes_for(self, features: Iterable[int]) -> frozenset[Lane]:
        """The lanes that must be on for the features of these numbers."""
        by_feature = self.lanes_by_feature()
        return frozenset(lane for feature in features for lane in by_feature[feature])

    def arguments(self, stream: StreamSpec) -> dict[str, Any]:
        """What the firmware's Stream, or GatedStream, is built from."""
        width = stream.width
        shared = {
            "channels": tuple(channel.name for channel in stream.channels),
            "units": tuple(channel.unit for channel in stream.channels),
            "scale_bits": tuple(channel.scale_bits for channel in stream.channels),
            "rate_mhz": stream.rate_mhz,
            "hop_frames": stream.hop_frames,
            "keeps": stream.keeps,
            "resonators": tuple(map(tuple, stream.resonators)),
        }
        if stream.gate:
            settings = stream.gate.settings(stream.hop_frames, width)
            return shared | {"settings": settings, "shifts": stream.gate.shifts}
        features: list[int] = []
        for feature in stream.features:
            other_channel, other_band = feature.other
            own, other = feature.channel * width + feature.band, other_channel * width + other_band
            features += [KINDS[feature.kind], own, other]
        return shared | {
            "hops": self.hops,
            "exponential": self.averaging == "exponential",
            "features": tuple(features),
            "pooled": stream.pooled,
            "edges": tuple(edge for edges in stream.edges for edge in edges),
        }
