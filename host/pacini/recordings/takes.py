"""Putting together the files of one take, and splitting it at their gaps."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import PaciniError
from .formats import read_recording
from .recording import Gap, ReadOptions, Recording, Span, Take

_TOUCH_S = 1e-7  # Times that differ by less than this differ only by rounding.


def read_together(paths: list[Path], options: ReadOptions) -> Take:
    """Read files that share a stem as one take, in which each file is a sensor."""
    recordings = tuple(read_recording(path, options) for path in paths)
    seen: dict[object, Path] = {}
    for recording in recordings:
        sensor = recording.is_sound or frozenset(map(str.casefold, recording.channels))
        if seen.setdefault(sensor, recording.path) != recording.path:
            raise PaciniError(
                f"{seen[sensor]} and {recording.path.name} have one name, but are not of two "
                "different sensors. Remove one if it is a copy, or else rename it."
            )
    return take_of(recordings)


def take_of(recordings: Sequence[Recording]) -> Take:
    """An unlabelled take of recordings that started together."""
    notes = tuple(note for recording in recordings for note in recording.notes)
    return Take(tuple(recordings), notes=notes)


def split_at_gaps(take: Take) -> list[Take]:
    """A take for each stretch that all its sensors recorded."""
    groups = next((recording.groups for recording in take.recordings if recording.groups), ())
    if not any(recording.gaps for recording in take.recordings):
        return [replace(take, group=groups[0].label) if groups else take]
    first, *others = take.recordings
    shared = [(start_s, [piece]) for start_s, piece in _pieces(first)]
    for recording in others:
        pieces = list(_pieces(recording))
        shared = [
            (max(a, b), [*(_from(part, b - a) for part in parts), _from(piece, a - b)])
            for a, parts in shared
            for b, piece in pieces
            if a < b + piece.seconds and b < a + min(part.seconds for part in parts)
        ]
    takes = []
    for start_s, parts in shared:
        seconds = min(part.seconds for part in parts)
        cut = tuple(_until(part, seconds) for part in parts)
        spans = _within(take.spans, start_s, seconds)
        group = _within(groups, start_s, seconds)[0].label if groups else take.group
        takes.append(replace(take, recordings=cut, spans=spans, start_s=start_s, group=group))
    return takes


def _pieces(recording: Recording) -> Iterator[tuple[float, Recording]]:
    ends = [*(gap.frame for gap in recording.gaps), len(recording.samples)]
    for (frame, start_s), end in zip((Gap(0, 0.0), *recording.gaps), ends, strict=True):
        yield start_s, replace(recording, samples=recording.samples[frame:end], gaps=())


def _from(recording: Recording, start_s: float) -> Recording:
    return replace(recording, samples=recording.samples[max(int(start_s * recording.rate_hz), 0) :])


def _until(recording: Recording, end_s: float) -> Recording:
    return replace(recording, samples=recording.samples[: max(round(end_s * recording.rate_hz), 1)])


def _within(spans: tuple[Span, ...], start_s: float, seconds: float) -> tuple[Span, ...]:
    """The sorted `spans` that overlap a stretch by more than rounding, timed from its start."""
    first = bisect_right(spans, start_s + _TOUCH_S, key=lambda span: span.end_s)
    last = bisect_left(spans, start_s + seconds - _TOUCH_S, key=lambda span: span.start_s)
    return tuple(Span(max(a - start_s, 0), b - start_s, label) for a, b, label in spans[first:last])
