"""The charts of a model of events: each class's events overlaid, and the cuts in long files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pacini_fw.kernels import gate_layout, wide_sums

from ..hosted.openings import Opening
from ..jobs.events.training import EventTraining
from ..recordings.clips import Clip
from ..training.windows import spread
from ..words import short_name
from .plot import Axis, Chart, around

_MOST_EVENTS = 20
_MOST_CHANNELS = 3
_MOST_TAKES = 12
_MOST_POINTS = 400
_DB_A_STEP = 3.0103 * (1 << gate_layout.ROW_SHIFT) / wide_sums.OCTAVE

Line = list[tuple[float, float]]


def shows_path(done: EventTraining) -> bool:
    """Whether to draw each channel's value over time, as for gestures, in place of the loudness."""
    assert done.model.frontend.gate
    if not done.model.frontend.gate.has_path:
        return False
    lengths = [len(one.opening.rows) for one in done.cuts.instances]
    # A knock is too brief to have a path worth drawing.
    return bool(np.median(lengths) * done.model.frontend.hop_s >= 0.4)


def overlays(done: EventTraining) -> Iterator[Chart]:
    """A chart for each class, all on the same axes."""
    by_class, is_path = {}, shows_path(done)
    recorded = [one for one in done.cuts.instances if not one.is_varied]
    for label, count in sorted(done.cuts.counts().items()):
        own = [one.opening for one in recorded if one.label == label]
        shown = spread(np.arange(count), _MOST_EVENTS)
        title = f"{label}: {len(shown)} of {count}"
        by_class[title] = [curve for n in shown for curve in _curves(done, own[n], is_path)]
    points = np.vstack([curve for curves in by_class.values() for _, curve in curves])
    x, y = around(points[:, 0]), around(points[:, 1], upright=True)
    for title, curves in by_class.items():
        lines = [(colour, [(x(t), y(v)) for t, v in curve]) for colour, curve in curves]
        yield Chart(title, x, y, lines, [])


def _curves(done: EventTraining, opening: Opening, is_path: bool) -> list[tuple[int, Line]]:
    """An event's curves with their colours, timed from its centre of energy."""
    stream, db = done.model.frontend.streams[0], opening.rows[:, 0] * _DB_A_STEP
    assert stream.gate
    times = np.arange(len(db)) * done.model.frontend.hop_s
    times -= np.average(times, weights=10 ** ((db - db.max()) / 10))
    if not is_path:
        return [(0, list(zip(times, np.maximum(db - db.max(), -40), strict=True)))]
    scales = np.exp2(np.subtract(stream.gate.shifts, [c.scale_bits for c in stream.channels]))
    means = opening.rows[:, -len(scales) :] * scales
    columns = (means - means.mean(axis=0)).T[:_MOST_CHANNELS]
    return [(n, list(zip(times, column, strict=True))) for n, column in enumerate(columns)]


def cut_takes(done: EventTraining) -> Iterator[Chart]:
    """Charts of loudness for the first few files that were cut into repetitions of an event."""
    for path in list(done.repetitions)[:_MOST_TAKES]:
        points = [point for clip in done.clips if clip.path == path for point in _loudness(clip)]
        x, y = Axis(0, max(t for t, _ in points)), around([v for _, v in points], upright=True)
        cuts = [(x(start), x(end)) for start, end in done.repetitions[path]]
        title = _about_take(path, len(cuts))
        yield Chart(title, x, y, [(0, [(x(t), y(v)) for t, v in points])], cuts)


def undrawn_takes(done: EventTraining) -> list[str]:
    """A line of text for each further such file, since more charts would bloat the page."""
    takes = list(done.repetitions.items())[_MOST_TAKES:]
    return [_about_take(path, len(times)) for path, times in takes]


def _about_take(path: Path, repetitions: int) -> str:
    return f"{short_name(path)}: {repetitions} repetitions"


def _loudness(clip: Clip) -> Line:
    counts = clip.counts[0]
    step = -(-clip.hops // _MOST_POINTS)
    parts = counts[: clip.hops // step * step].reshape(-1, step * counts.shape[1], counts.shape[2])
    db = 10 * np.log10(parts.var(axis=1, dtype=np.float32).sum(axis=1) + 0.1)
    times = clip.start_s + (np.arange(len(db)) + 0.5) * step * clip.hop_s
    return list(zip(times, db - db.max(), strict=True))
