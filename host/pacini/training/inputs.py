"""Choosing a model's channels, rates and window from its recordings."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median_high, median_low

from ..errors import PaciniError
from ..model.frontend import FAST_RATE_HZ, MOST_CHANNELS, MOST_HOPS, MOST_WINDOW_FRAMES, Channel
from ..recordings.bookkeeping import without_bookkeeping
from ..recordings.channels import match, with_sound_alike, with_unit
from ..recordings.clips import RATE_TOLERANCE, Input
from ..recordings.recording import Recording, Take
from .options import TrainOptions
from .scales import scaled

_FEWEST_HOP_FRAMES = 4


def with_wanted_channels(takes: list[Take], options: TrainOptions) -> list[Take]:
    """The takes with the unit that the user gave, and only the channels worth learning from."""
    return with_unit(takes if options.columns else without_bookkeeping(takes), options.unit)


def choose_inputs(takes: list[Take], options: TrainOptions) -> tuple[list[Input], int]:
    """Each sensor's input, and the number of hops in a window."""
    sensors = sensors_of(takes, options.columns)
    by_sensor = list(zip(*(match(take, sensors) for take in takes), strict=True))
    rates = list(map(common_rate, by_sensor))
    if len(options.rates_hz) not in (0, len(rates)):
        raise PaciniError(f"Give --model-rate once for each of the {len(rates)} sensors.")
    rates = sorted(options.rates_hz) or rates
    window_s = options.window_s or fitted_window_s(takes, min(rates), options.hop_s)
    hop_s, hops = _timing(rates, window_s, options.hop_s)
    inputs = [
        Input(scaled(channels, group), rate_hz, round(hop_s * rate_hz))
        for channels, group, rate_hz in zip(sensors, by_sensor, rates, strict=True)
    ]
    return inputs, hops


def fitted_window_s(takes: list[Take], rate_hz: float, hop_s: float | None) -> float | None:
    """A shorter window, if the recordings are too short for the usual one; or else None."""
    lengths, by_class = [], defaultdict(list)
    for take in takes:
        lengths.append(min(_seconds_at(recording, rate_hz) for recording in take.recordings))
        for label in {span.label for span in take.spans}:
            by_class[label].append(lengths[-1])
    usual_s = _usual_window_s(rate_hz) - 0.5 / rate_hz
    short = [length for length in lengths if length < usual_s]
    # These classes have only short files. With one or two, that is probably an accident; with more,
    # the user meant it, and the window must fit them.
    lost = [found for found in by_class.values() if len(found) > 2 and max(found) < usual_s]
    if 2 * sum(short) <= sum(lengths) and not lost:
        return None
    typical = min(map(median_high, lost or [short]))
    meant = sorted(length for length in lengths if length >= typical / 2)
    window_s = min(meant[len(meant) // 10], typical)
    return max(math.floor(window_s / hop_s + 1e-9), 1) * hop_s if hop_s else window_s


def _seconds_at(recording: Recording, rate_hz: float) -> float:
    """How long the recording lasts at the model's rate, counting only whole frames."""
    is_kept = abs(recording.rate_hz / rate_hz - 1) <= RATE_TOLERANCE
    return (len(recording.samples) if is_kept else int(recording.seconds * rate_hz)) / rate_hz


def _usual_window_s(rate_hz: float) -> float:
    return 2 if rate_hz < FAST_RATE_HZ else 1


def sensors_of(takes: list[Take], columns: tuple[str, ...]) -> list[tuple[Channel, ...]]:
    """Each sensor's channels, as a typical take has them, with the slowest sensor first."""
    takes = with_sound_alike(takes, columns)
    counts = Counter(len(_channels(take)) for take in takes)
    usual = counts.most_common(1)[0][0]
    typical = max(takes, key=lambda t: (len(_channels(t)) == usual, t.recordings[0].named))
    names = ", ".join(_channels(typical))
    if len(counts) > 1 and not columns:
        odd = next(take for take in takes if len(_channels(take)) != usual)
        raise PaciniError(
            f"{odd.path} has the channels {', '.join(_channels(odd))}, but {typical.path} has "
            f"{names}. Use recordings from the same sensors, or pick shared channels with "
            "--columns."
        )
    order = {name.casefold(): at for at, name in enumerate(columns)}
    given_unit = next((r.given_unit for t in takes for r in t.recordings if r.given_unit), "")
    sensors = []
    for recording in sorted(typical.recordings, key=lambda r: r.rate_hz):
        given = "" if recording.is_sound and not recording.named else given_unit
        channels = [
            Channel(name=name, unit=unit or _stated_unit(takes, name) or given)
            for name, unit in zip(recording.channels, recording.units, strict=True)
            if not order or name.casefold() in order
        ]
        if len(channels) > MOST_CHANNELS:
            raise PaciniError(
                f"{recording.path} has {len(channels)} channels, and the limit is {MOST_CHANNELS}. "
                "Pick some with --columns."
            )
        if channels:
            sensors.append(tuple(sorted(channels, key=lambda c: order.get(c.name.casefold(), 0))))
    found = {channel.name.casefold() for sensor in sensors for channel in sensor}
    for name in columns:
        if name.casefold() not in found:
            raise PaciniError(
                f"{typical.path} has no channel {name!r}. Give --columns from: {names}."
            )
    return sensors


def _channels(take: Take) -> list[str]:
    return [name for recording in take.recordings for name in recording.channels]


def _stated_unit(takes: list[Take], name: str) -> str:
    recordings = (recording for take in takes for recording in take.recordings)
    pairs = (pair for r in recordings for pair in zip(r.channels, r.units, strict=True))
    return next((unit for found, unit in pairs if unit and found.casefold() == name.casefold()), "")


def common_rate(recordings: Sequence[Recording]) -> float:
    """The rate of the slowest recordings, since upsampling cannot add the detail that they lack."""
    rates = [recording.rate_hz for recording in recordings]
    slowest = [rate for rate in rates if rate <= min(rates) * (1 + RATE_TOLERANCE)]
    return max(round(median_low(slowest), 3), 0.001)


def _timing(rates: list[float], window_s: float | None, hop_s: float | None) -> tuple[float, int]:
    slowest = min(rates)
    usual_s = _usual_window_s(slowest)
    if window_s is None and hop_s:
        window_s = hop_s * min(max(round(usual_s / hop_s), 1), MOST_HOPS)
    window_s = window_s or usual_s
    if hop_s is None:
        frames = round(window_s * slowest)
        # Prefer a hop that divides the window exactly, so that a file of that length holds one.
        fitting = [n for n in (4, 5, 3, 2, 1) if frames >= n * _FEWEST_HOP_FRAMES] or [1]
        hops = next((n for n in fitting if n > 1 and frames % n == 0), fitting[0])
        hop_frames = frames // hops
    else:
        hops, hop_frames = max(round(window_s / hop_s), 1), round(hop_s * slowest)
        if abs(hops * hop_s / window_s - 1) > 0.02 or hops > MOST_HOPS:
            raise PaciniError(
                f"A window is a whole number of hops, from 1 to {MOST_HOPS}, and {window_s:g} s "
                f"is not with --hop {hop_s:g}. Try --hop {window_s / min(hops, MOST_HOPS):.4g}."
            )
        if hop_frames:
            # Rounding to whole samples may have changed the hop, but the window stays as asked.
            hops = min(max(round(window_s * slowest / hop_frames), 1), MOST_HOPS)
    if hop_frames < _FEWEST_HOP_FRAMES:
        raise PaciniError(
            f"A hop needs {_FEWEST_HOP_FRAMES} samples or more, and at {slowest:g} Hz this one has "
            f"{hop_frames}. Give a longer --window or --hop, and check --rate."
        )
    if hops * round(hop_frames / slowest * max(rates)) > MOST_WINDOW_FRAMES:
        raise PaciniError(
            f"A window may have at most {MOST_WINDOW_FRAMES} samples, which is "
            f"{MOST_WINDOW_FRAMES / max(rates):.4g} s at {max(rates):g} Hz. Shorten --window."
        )
    return hop_frames / slowest, hops
