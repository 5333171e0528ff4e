"""What recordings show of their sensor: which it was, its levels, and whether it clipped."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ..model import units
from ..model.origin import Levels, Origin, Recorder
from ..recordings.clips import Clip, Input
from ..recordings.writing import recorder_noted
from .windows import spread

_MOTION = ("m/s2", "rad/s")
_JUDGED_HOPS = 200  # At most this many hops of each labelled stretch are measured.
# A class's peak ignores this share of its strongest hops, and at least one, as glitches or bumps.
_STRAY_HOPS = 0.001
_LEAST_CLIPPED_SHARE = 0.002
_FEWEST_CLIPPED = 10
# A clipped value is at least this many times as common as any near it, unlike a sine's peak.
_PILE = 3


def is_clipped(samples: np.ndarray) -> bool:
    """Whether a channel's lowest or highest value is far commoner than the values near it."""
    tally = np.bincount(samples.ravel().astype(np.int32) - samples.min())
    fewest = max(_FEWEST_CLIPPED, _LEAST_CLIPPED_SHARE * samples.size)
    for inward in (tally, tally[::-1]):
        beside = inward[1 : len(tally) // 4]
        # A quiet signal takes only a few values, so its extremes are common without any clipping.
        if np.count_nonzero(beside) > 2 and inward[0] >= max(fewest, _PILE * beside.max()):
            return True
    return False


def one_recorder(paths: Iterable[Path]) -> Recorder | None:
    """The sensor that made all of these recordings, if that is known."""
    first, *others = map(recorder_noted, set(paths))
    return first if all(other == first for other in others) else None


def origin_of(clips: Sequence[Clip], inputs: Sequence[Input]) -> Origin | None:
    """How weak and how strong the clips' motion is; None if no channel has a unit of motion."""
    levels: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    axes: dict[tuple[str, int], list[float]] = defaultdict(list)
    peaks: Levels = {}
    clipped = set()
    for sensor, at, quantity, count_size in _motion_channels(inputs):
        if any(is_clipped(clip.counts[sensor][:, :, at]) for clip in clips):
            clipped.add(quantity)
        for label, stretches in _by_class(clips, sensor, at).items():
            rms = np.concatenate([spread(hops, _JUDGED_HOPS).std(axis=1) for hops in stretches])
            levels[quantity][label].extend(rms * count_size)
            if quantity == "m/s2":
                axes[label, at].extend(rms * count_size)
            by_hop = [np.abs(hops.astype(np.int32)).max(axis=1) for hops in stretches]
            peak = np.quantile(np.concatenate(by_hop), 1 - _STRAY_HOPS, method="lower")
            peaks[quantity] = max(peaks.get(quantity, 0), float(f"{count_size * peak:.4g}"))
    if not levels:
        return None
    shaking: dict[str, float] = {}
    for (label, _), found in sorted(axes.items()):
        shaking[label] = max(shaking.get(label, 0), _rounded_median(found))
    return Origin(
        quietest={unit: min(map(_rounded_median, own.values())) for unit, own in levels.items()},
        peaks=peaks,
        clipped=tuple(sorted(clipped)),
        shaking=shaking,
        recorder=one_recorder(clip.path for clip in clips),
    )


def _by_class(clips: Sequence[Clip], sensor: int, at: int) -> dict[str, list[np.ndarray]]:
    """One channel's hops in each labelled stretch that has any."""
    found = defaultdict(list)
    for clip in clips:
        for span, hops in clip.windows_by_span(1):
            if hops:
                found[span.label].append(clip.counts[sensor][hops.start : hops.stop, :, at])
    return found


def _rounded_median(levels: list[float]) -> float:
    return float(f"{np.median(levels):.3g}")


def _motion_channels(inputs: Sequence[Input]) -> Iterator[tuple[int, int, str, float]]:
    """Yield (sensor, channel index, base unit, size of one count in it) for each motion channel."""
    for sensor, wanted in enumerate(inputs):
        for at, channel in enumerate(wanted.channels):
            quantity, size = units.base(channel.unit)
            if quantity in _MOTION:
                yield sensor, at, quantity, size / 2**channel.scale_bits
