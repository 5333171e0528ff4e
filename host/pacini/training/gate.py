"""The input and the front end of a model of events, before its gate is fitted to any recording."""

import math
from collections.abc import Sequence

import numpy as np

from pacini_fw.kernels import bank_layout
from pacini_fw.kernels.wide_sums import OCTAVE

from ..errors import PaciniError
from ..model import gate, units
from ..model.bands import keep_for
from ..model.frontend import FAST_RATE_HZ, Channel, Frontend, StreamSpec
from ..recordings.channels import match
from ..recordings.clips import Input
from ..recordings.recording import Take
from .bandpass import resonators_at
from .inputs import common_rate, sensors_of
from .options import TrainOptions
from .scales import scaled

# This rate is enough for speech, so faster recordings are resampled to it.
_FASTEST_HZ = 8000
_SLOWEST_HZ = 12
# On a board with no trained model, the gate ignores motion below this power, that of 0.5 m/s².
_BLANK_LEAST = -2 * OCTAVE


def event_channels(takes: list[Take], options: TrainOptions) -> tuple[Channel, ...]:
    """The channels of the takes' one sensor. Raises PaciniError if a gate cannot take them."""
    channels, *others = sensors_of(takes, options.columns)
    if others or len(channels) > gate.MOST_CHANNELS:
        raise PaciniError(
            f"Events are for one sensor of up to {gate.MOST_CHANNELS} channels. Give --columns."
        )
    return channels


def choose_event_input(takes: list[Take], options: TrainOptions) -> Input:
    """What a model of events will read of the takes' sensor."""
    channels = event_channels(takes, options)
    if options.rates_hz[1:]:
        raise PaciniError("Give --model-rate once, since events are for one sensor.")
    recordings = [match(take, [channels])[0] for take in takes]
    (rate_hz,) = options.rates_hz or [min(common_rate(recordings), _FASTEST_HZ)]
    return event_input(scaled(channels, recordings), rate_hz, options.hop_s)


def event_input(channels: tuple[Channel, ...], rate_hz: float, hop_s: float | None = None) -> Input:
    """An input whose hop fits the gate's buffer, with 1 s of padding so that the gate closes."""
    frames = round((hop_s or usual_hop_s(rate_hz)) * rate_hz)
    if hop_s and not (2 <= frames <= bank_layout.BATCH and hop_s <= 0.1):
        raise PaciniError(
            f"For events, --hop is up to 0.1 s, and 2 to {bank_layout.BATCH} samples."
        )
    if rate_hz < _SLOWEST_HZ:
        raise PaciniError(f"Events need {_SLOWEST_HZ} Hz or more, not {rate_hz:g}. Check --rate.")
    frames = min(max(frames, 2), bank_layout.BATCH)
    return Input(channels, rate_hz, frames, math.ceil(rate_hz / frames))


def usual_hop_s(rate_hz: float) -> float:
    """How long a row of a gate usually lasts."""
    return 0.016 if rate_hz >= FAST_RATE_HZ else 0.04


def usual_frontend(wanted: Input, shifts: Sequence[float] = ()) -> Frontend:
    """A front end with the default gate. `shifts` scale each channel down by so many bits."""
    stream = usual_stream(wanted, shifts)
    return Frontend(feature_set="default", averaging="sum", hops=1, streams=(stream,))


def usual_stream(wanted: Input, shifts: Sequence[float] = (), most_bands: int = 16) -> StreamSpec:
    """The stream of `usual_frontend`, with no more than so many band-pass bands."""
    rate_hz, is_fast = wanted.rate_hz, wanted.rate_hz >= FAST_RATE_HZ
    hop_s = wanted.hop_frames / rate_hz
    if is_fast:
        centres = np.geomspace(max(150, rate_hz / 160), 0.42 * rate_hz, most_bands)
    else:
        lowest_hz = max(min(5, rate_hz / 20), rate_hz / 160)
        centres = np.geomspace(
            lowest_hz, 0.38 * rate_hz, min(4 if rate_hz > 150 else 3, most_bands)
        )
    # `sizes` has log2 of what one count of each channel is worth in its base unit, such as m/s2.
    sizes = np.array([math.log2(units.base(c.unit)[1]) - c.scale_bits for c in wanted.channels])
    sizes -= shifts or 0
    unit = int(np.clip(round(2 * OCTAVE * sizes.max()), -gate.MOST_LOG // 2, gate.MOST_LOG // 2))
    quiet_hops = quiet_hops_for(0.3 if is_fast else 0.5, hop_s)
    return StreamSpec(
        channels=wanted.channels,
        rate_mhz=round(1000 * rate_hz),
        hop_frames=wanted.hop_frames,
        keeps=(keep_for(150 if is_fast else 1.6, rate_hz),),
        resonators=resonators_at(rate_hz, centres.tolist()),
        gate=gate.GateSpec(
            least=unit if is_fast else _BLANK_LEAST,
            unit=unit,
            quiet_hops=quiet_hops,
            most_hops=hops_for(2 if is_fast else 3.5, hop_s, 2 * quiet_hops, gate.MOST_HOPS),
            part_hops=hops_for(0.064 if is_fast else 0.12, hop_s, 1, gate.MOST_PART_HOPS),
            has_path=not is_fast,
            shifts=tuple(min(round(sizes.max() - size), 12) for size in sizes),
        ),
    )


def quiet_hops_for(seconds: float, hop_s: float) -> int:
    """The gate's setting that closes it after about so many seconds of quiet."""
    return hops_for(seconds, hop_s, gate.FEWEST_QUIET_HOPS, gate.MOST_HOPS // 2)


def hops_for(seconds: float, hop_s: float, least: int, most: int) -> int:
    """A time as the nearest whole number of hops within those limits."""
    return min(max(round(seconds / hop_s), least), most)
