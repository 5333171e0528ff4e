"""Finding what a model should remember of the sensor behind its recordings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..model import units
from ..model.origin import Levels, Origin, Recorder
from ..recordings.clips import Clip, Input
from ..recordings.writing import recorder_noted
from .clipping import is_clipped
from .windows import spread

_MOTION = ("m/s2", "rad/s")
_JUDGED_HOPS = 200  # At most this many are measured in each labelled stretch.
# This share of a class's hops, and at least one, may hold a glitch or a bump that is not its own.
_STRAY_HOPS = 0.001


def one_recorder(paths: Iterable[Path]) -> Recorder | None:
    """The sensor that made all of these recordings, if that is known."""
    first, *others = map(recorder_noted, set(paths))
    return first if all(other == first for other in others) else None


def origin_of(clips: Sequence[Clip], inputs: Sequence[Input]) -> Origin | None:
    """What the model should remember; None if it has no channel in a unit of motion."""
    levels: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    axes: dict[tuple[str, int], list[float]] = defaultdict(list)
    for sensor, at, quantity, count_size in _motion_channels(inputs):
        for clip in clips:
            for span, hops in clip.windows_by_span(1):
                counts = spread(clip.counts[sensor][hops.start : hops.stop, :, at], _JUDGED_HOPS)
                rms = counts.std(axis=1) * count_size
                levels[quantity][span.label] += rms.tolist()
                if quantity == "m/s2":
                    axes[span.label, at] += rms.tolist()
    quietest = {
        quantity: float(f"{min(np.median(found) for found in by_class.values() if found):.3g}")
        for quantity, by_class in levels.items()
        if any(by_class.values())
    }
    shaking: dict[str, float] = {}
    for (label, _), found in sorted(axes.items()):
        if found:
            shaking[label] = max(shaking.get(label, 0), float(f"{np.median(found):.3g}"))
    if not quietest:
        return None
    return Origin(
        quietest=quietest,
        peaks=_peaks(clips, inputs),
        clipped=_clipped(clips, inputs),
        shaking=shaking,
        recorder=one_recorder(clip.path for clip in clips),
    )


def _peaks(clips: Sequence[Clip], inputs: Sequence[Input]) -> Levels:
    """For each quantity, the largest value that any class reaches on any axis."""
    peaks: Levels = {}
    for sensor, at, quantity, count_size in _motion_channels(inputs):
        by_class: dict[str, list[int]] = defaultdict(list)
        for clip in clips:
            by_hop = np.abs(clip.counts[sensor][:, :, at].astype(np.int32)).max(axis=1)
            for span, hops in clip.windows_by_span(1):
                by_class[span.label] += by_hop[hops.start : hops.stop].tolist()
        for found in filter(None, by_class.values()):
            peak = count_size * np.quantile(found, 1 - _STRAY_HOPS, method="lower")
            peaks[quantity] = max(peaks.get(quantity, 0), float(f"{peak:.4g}"))
    return peaks


def _clipped(clips: Sequence[Clip], inputs: Sequence[Input]) -> tuple[str, ...]:
    """The quantities whose peaks were cut flat in any recording."""
    found = {
        quantity
        for sensor, at, quantity, _ in _motion_channels(inputs)
        for clip in clips
        if is_clipped(replace(clip, counts=(clip.counts[sensor][:, :, at : at + 1],)))
    }
    return tuple(sorted(found))


def _motion_channels(inputs: Sequence[Input]) -> Iterator[tuple[int, int, str, float]]:
    """Yield each one's sensor, its place in a frame, its base unit, and a count in that unit."""
    for sensor, wanted in enumerate(inputs):
        for at, channel in enumerate(wanted.channels):
            quantity, size = units.base(channel.unit)
            if quantity in _MOTION:
                yield sensor, at, quantity, size / 2**channel.scale_bits
