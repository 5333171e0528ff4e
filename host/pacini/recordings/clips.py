"""Bringing a take to a model's channels, units, rate and scale."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..errors import PaciniError
from ..model.frontend import Channel
from .channels import match
from .recording import PassedOver, Recording, Span, Take, UnusableError
from .rests import LEAD_HOPS, SPARE_HOPS, with_rests

RATE_TOLERANCE = 0.03  # A recording within this share of the model's rate is not resampled.
# A recording is refused if its rate is below or above the model's by more than these factors. A
# slower one lacks the model's top bands, and a faster one is probably from another kind of sensor.
MOST_SLOWER = 2
MOST_FASTER = 16


@dataclass(frozen=True)
class Input:
    """What a model, or a board that runs one, expects of one sensor."""

    channels: tuple[Channel, ...]
    rate_hz: float
    hop_frames: int
    rest_hops: int = 0  # A gate needs this many quiet hops around an event. Other jobs have 0.


@dataclass(frozen=True)
class Clip:
    """A take as a board would sample it: for each sensor, int16 frames in whole hops."""

    path: Path
    counts: tuple[NDArray[np.int16], ...]  # Each array is indexed by hop, frame and channel.
    hop_s: float  # This is measured by the recording's own clock.
    spans: tuple[Span, ...]
    clipped: int
    resampled: bool
    start_s: float = 0.0  # The clip starts this far into its file. `spans` are timed from here.
    context: str = ""
    notes: tuple[str, ...] = ()
    group: str = ""
    passed_over: frozenset[PassedOver] = frozenset()  # These files of its folder were not used.
    tail_hops: int = 0  # For events, this many quiet hops were added after the recording.
    # A window has no label if all its hops are marked here. `silence` marks them.
    silent_hops: NDArray[np.bool_] | None = None

    @property
    def hops(self) -> int:
        """The number of hops, with any quiet that was added around an event."""
        return len(self.counts[0])

    @property
    def lead_hops(self) -> int:
        """How many quiet hops were added before the recording."""
        return LEAD_HOPS if self.tail_hops else 0

    @property
    def own_end_s(self) -> float:
        """The time in the clip at which the recording ends, and any added quiet begins."""
        return (self.hops - self.tail_hops) * self.hop_s

    @property
    def own_seconds(self) -> float:
        """How long the recording lasts, without the added quiet."""
        return self.own_end_s - self.lead_hops * self.hop_s

    def own_counts(self, sensor: int) -> NDArray[np.int16]:
        """One sensor's hops as they were recorded, without the added quiet."""
        return self.counts[sensor][self.lead_hops : self.hops - self.tail_hops]

    def cut(self, first: int, last: int) -> "Clip":
        """The hops from `first` up to `last`, with their labels."""
        lead = first * self.hop_s
        return replace(
            self,
            start_s=self.start_s + lead,
            counts=tuple(counts[first:last] for counts in self.counts),
            silent_hops=None if self.silent_hops is None else self.silent_hops[first:last],
            spans=tuple(Span(a - lead, b - lead, label) for a, b, label in self.spans),
        )

    def chunks(self) -> Iterator[tuple[int, NDArray[np.int16]]]:
        """Yield a sensor's number and a hop of its frames, in the order that a board gets them."""
        for hop in range(self.hops):
            for sensor, counts in enumerate(self.counts):
                yield sensor, counts[hop]

    def labels(self, window_hops: int) -> NDArray[np.object_]:
        """For each window, the one label that covers all of it; or None, also if it is silent."""
        labels = np.full(max(self.hops - window_hops + 1, 0), None, dtype=object)
        for span, windows in self.windows_by_span(window_hops):
            labels[windows.start : windows.stop] = span.label
        labels[self.silent_windows(window_hops)] = None
        return labels

    def silent_windows(self, window_hops: int) -> NDArray[np.intp]:
        """The numbers of the windows that hold nothing but `silent_hops`."""
        if self.silent_hops is None or self.hops < window_hops:
            return np.zeros(0, np.intp)
        return np.flatnonzero(sliding_window_view(self.silent_hops, window_hops).all(axis=1))

    def windows_by_span(self, window_hops: int) -> Iterator[tuple[Span, range]]:
        """Each labelled stretch, and the numbers of the windows that lie wholly within it."""
        starts = np.arange(self.hops - window_hops + 1) * self.hop_s
        ends = starts + window_hops * self.hop_s
        slack = self.hop_s / self.counts[0].shape[1] / 2
        for span in self.spans:
            first = np.searchsorted(starts, span.start_s - slack)
            yield span, range(first, np.searchsorted(ends, span.end_s + slack, side="right"))


def clips_of(takes: Sequence[Take], inputs: Sequence[Input], window_hops: int) -> list[Clip]:
    """A clip for each take that holds a window. Raises UnusableError if no take does."""
    files = defaultdict(list)
    for take in takes:
        files[take.path].append(take)
    clips, short = [], []
    for pieces in files.values():
        kept, reasons = [], {}
        for piece in pieces:
            try:
                kept.append(clip_of(piece, inputs, window_hops))
            except UnusableError as error:
                reasons[piece.recordings[0].seconds] = error.file
        if not kept:
            path, reason = reasons[max(reasons)]
            gaps = f" Gaps split it in {len(pieces)}, and that is its longest piece."
            short.append(PassedOver(path, reason + (gaps if len(pieces) > 1 else "")))
        lost = len(pieces) - len(kept)
        note = f"{lost} of {len(pieces)} pieces fell short of a window: left out."
        clips += [replace(clip, notes=(*clip.notes, note)) for clip in kept] if reasons else kept
    if short and not clips:
        raise UnusableError(*short[0])
    unused = frozenset(short).union(*{take.passed_over for take in takes})
    return [replace(clip, passed_over=unused) for clip in clips]


def labels_in(recorded: Iterable[Take | Clip]) -> set[str]:
    """Every label that a stretch of these takes or clips has."""
    return {span.label for one in recorded for span in one.spans}


def joined_clips(clips: Sequence[Clip]) -> Clip:
    """One clip that plays these in turn. It has the first clip's labels."""
    by_sensor = zip(*(clip.counts for clip in clips), strict=True)
    return replace(clips[0], counts=tuple(map(np.concatenate, by_sensor)))


def passed_over(clips: Sequence[Clip]) -> list[PassedOver]:
    """The files that gave no clip."""
    return sorted(frozenset().union(*{clip.passed_over for clip in clips}))


def clip_of(take: Take, inputs: Sequence[Input], window_hops: int) -> Clip:
    """Convert one take for these inputs. Raises UnusableError if it is shorter than a window."""
    parts, clipped, resampled, hop_times = [], 0, False, []
    matched = match(take, [wanted.channels for wanted in inputs])
    for wanted, recording in zip(inputs, matched, strict=True):
        counts, rate_hz, beyond = in_counts(recording, wanted)
        resampled |= rate_hz != recording.rate_hz
        hops = len(counts) // wanted.hop_frames
        lasts = f"lasts {recording.seconds:.4g} s"
        if wanted.rest_hops and not hops:
            raise UnusableError(recording.path, f"{lasts}, which is too short for an event.")
        if hops < window_hops:
            window_s = window_hops * wanted.hop_frames / wanted.rate_hz
            remedy = "Record for longer, or train with a shorter --window."
            reason = f"{lasts}, which is shorter than the window of {window_s:.4g} s. {remedy}"
            raise UnusableError(recording.path, reason)
        clipped += beyond
        if wanted.rest_hops:
            counts = with_rests(counts, wanted.rate_hz, wanted.hop_frames, wanted.rest_hops)
            hops = len(counts) // wanted.hop_frames
        parts.append(counts[: hops * wanted.hop_frames].reshape(hops, wanted.hop_frames, -1))
        hop_times.append(wanted.hop_frames / rate_hz)
    hops = min(map(len, parts))
    whole = tuple(part[:hops] for part in parts)
    notes = tuple(dict.fromkeys([*take.notes, *(note for r in matched for note in r.notes)]))
    lead_s = LEAD_HOPS * hop_times[0] if inputs[0].rest_hops else 0
    spans = tuple(Span(start + lead_s, end + lead_s, label) for start, end, label in take.spans)
    clip = Clip(take.path, whole, hop_times[0], spans, clipped, resampled, take.start_s - lead_s)
    tail = inputs[0].rest_hops + SPARE_HOPS if inputs[0].rest_hops else 0
    return replace(clip, context=take.context, notes=notes, group=take.group, tail_hops=tail)


def in_counts(recording: Recording, wanted: Input) -> tuple[NDArray[np.int16], float, int]:
    """A matched recording's frames in a board's counts, their rate, and the number clipped."""
    samples, rate_hz = recording.samples, recording.rate_hz
    if abs(rate_hz / wanted.rate_hz - 1) > RATE_TOLERANCE:
        samples, rate_hz = _resample(recording, wanted.rate_hz), wanted.rate_hz
    scales = np.array([2.0**channel.scale_bits for channel in wanted.channels], samples.dtype)
    scaled = samples * scales
    np.rint(scaled, out=scaled)
    clipped = int(np.count_nonzero(scaled > 32767) + np.count_nonzero(scaled < -32768))
    return np.clip(scaled, -32768, 32767, out=scaled).astype(np.int16, order="C"), rate_hz, clipped


def _resample(recording: Recording, rate_hz: float) -> np.ndarray:
    from scipy.signal import resample_poly

    if not 1 / MOST_SLOWER <= recording.rate_hz / rate_hz <= MOST_FASTER:
        raise PaciniError(
            f"{recording.path} is sampled at {recording.rate_hz:g} Hz, too far from the model's "
            f"{rate_hz:g} Hz to resample. Use recordings from the same kind of sensor, "
            "and check --rate."
        )
    ratio = Fraction(rate_hz / recording.rate_hz).limit_denominator(1000)
    # The filter's phases differ a little in gain, which would turn an offset into a tone.
    offset = recording.samples.mean(axis=0)
    even: np.ndarray = resample_poly(
        recording.samples - offset, ratio.numerator, ratio.denominator, padtype="edge"
    )
    even += offset
    return even
