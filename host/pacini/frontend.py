"""The part of a model that turns samples into features."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pacini_fw.kernels import cmb, kinds

MOST_BANDS = 100
MOST_CHANNELS = 63
MOST_HOPS = 64
MOST_WINDOW_FRAMES = 1 << 20

FeatureSet = Literal["default", "eco", "f", "r"]
Averaging = Literal["sum", "exponential"]
Kind = Literal[
    "power", "ratio", "eco", "offset", "mean_abs", "peak", "trough", "envelope", "correlation"
]
Index = Annotated[int, Field(ge=0)]
Value = Annotated[int, Field(gt=-(1 << 24), lt=1 << 24)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Channel(Record):
    name: str
    unit: str = ""
    scale_bits: int = Field(default=0, ge=-100, le=100)  # one unit is 2^scale_bits counts


class Feature(Record):
    """A measure of one band of one channel; some kinds compare it with another."""

    kind: Kind
    channel: Index
    band: Index
    other_channel: Index | None = None
    other_band: Index | None = None

    @property
    def other(self) -> tuple[int, int]:
        return (
            self.channel if self.other_channel is None else self.other_channel,
            self.band if self.other_band is None else self.other_band,
        )

    def describe(self, channels: tuple[Channel, ...]) -> str:
        text = f"{self.kind} of {channels[self.channel].name} band {self.band}"
        if self.other_channel is not None:
            text += f" with {channels[self.other_channel].name}"
        return text if self.other_band is None else f"{text} to band {self.other_band}"


class Stream(Record):
    """One sensor: its channels share a rate and a set of bands."""

    channels: tuple[Channel, ...] = Field(min_length=1, max_length=MOST_CHANNELS)
    rate_mhz: int = Field(gt=0)
    hop_frames: int = Field(gt=0)
    keeps: tuple[Annotated[int, Field(gt=0, lt=cmb.KEEP_ALL)], ...] = Field(
        min_length=1, max_length=MOST_BANDS
    )
    features: tuple[Feature, ...] = Field(min_length=1)
    edges: tuple[tuple[Value, ...], ...] = ()  # of each channel's histogram

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for feature in self.features:
            for channel, band in ((feature.channel, feature.band), feature.other):
                if channel >= len(self.channels) or band > len(self.keeps):
                    raise ValueError("a feature names a channel or band that is not there")
        if self.edges and (
            len(self.edges) != len(self.channels) or len(set(map(len, self.edges))) > 1
        ):
            raise ValueError("every channel needs the same number of histogram edges")
        return self

    @property
    def rate_hz(self) -> float:
        return self.rate_mhz / 1000

    def feature_names(self) -> list[str]:
        if not self.edges:
            return [feature.describe(self.channels) for feature in self.features]
        bins = range(len(self.edges[0]) + 1)
        return [f"{channel.name} histogram bin {at}" for channel in self.channels for at in bins]


class Frontend(Record):
    feature_set: FeatureSet
    averaging: Averaging
    hops: int = Field(ge=1, le=MOST_HOPS)  # in a window
    streams: tuple[Stream, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _window_fits_the_sums(self) -> Self:
        if any(self.hops * stream.hop_frames > MOST_WINDOW_FRAMES for stream in self.streams):
            raise ValueError(f"a window may have at most {MOST_WINDOW_FRAMES} samples")
        return self

    @property
    def hop_s(self) -> float:
        return self.streams[0].hop_frames / self.streams[0].rate_hz

    @property
    def window_s(self) -> float:
        return self.hops * self.hop_s

    def feature_names(self) -> list[str]:
        return [name for stream in self.streams for name in stream.feature_names()]

    def arguments(self, stream: Stream) -> dict[str, Any]:
        """What the firmware's Stream is built from."""
        width = 1 + len(stream.keeps)
        return {
            "channels": tuple(channel.name for channel in stream.channels),
            "units": tuple(channel.unit for channel in stream.channels),
            "scale_bits": tuple(channel.scale_bits for channel in stream.channels),
            "rate_mhz": stream.rate_mhz,
            "hop_frames": stream.hop_frames,
            "hops": self.hops,
            "exponential": self.averaging == "exponential",
            "keeps": stream.keeps,
            "features": tuple(
                number
                for feature in stream.features
                for number in (
                    getattr(kinds, feature.kind.upper()),
                    feature.channel * width + feature.band,
                    feature.other[0] * width + feature.other[1],
                )
            ),
            "edges": tuple(edge for edges in stream.edges for edge in edges),
        }
