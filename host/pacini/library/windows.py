"""Recordings as the samples that scikit-learn splits, shuffles and scores."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import PaciniError
from ..recordings.clips import clips_of
from ..recordings.coverage import coverage
from ..recordings.recording import Take
from ..training.copies import find_copies, origins
from ..training.folds import held_in_groups
from ..training.inputs import choose_inputs, with_wanted_channels
from ..training.options import TrainOptions
from .recordings import takes_of, warn_of_short


@dataclass(frozen=True, eq=False)
class Place:
    """Where a window lies in a take. The take is kept, since filters need the earlier samples."""

    take: Take = field(repr=False)
    start_s: float  # The window starts this long after the take's first sample.
    cut: TrainOptions = field(repr=False)  # The window was cut with these options.


class Dataset(NamedTuple):
    """The windows, their labels and their groups, as scikit-learn takes them."""

    X: NDArray[np.object_]
    y: NDArray[np.str_]
    groups: np.ndarray  # Windows of one group, or of one file and its copies, share a number.


def cut_windows(recordings: Iterable[Take], options: TrainOptions | None = None) -> Dataset:
    """Every labelled window, with its label and its group for cross-validation.

    Of the options it reads `window_s`, `hop_s`, `columns`, `unit` and `rates_hz`.
    """
    options = options or TrainOptions()
    if options.events:
        raise PaciniError("Events have no windows. Leave `events` out, or call `pacini.train`.")
    takes = with_wanted_channels(takes_of(recordings), options)
    if not any(take.spans for take in takes):
        raise PaciniError("No recording has a label. Give at least one that has.")
    inputs, hops = choose_inputs(takes, options)
    hop_s, rates_hz = inputs[0].hop_frames / inputs[0].rate_hz, tuple(i.rate_hz for i in inputs)
    cut = replace(options, window_s=hops * hop_s, hop_s=hop_s, rates_hz=rates_hz)
    clips = clips_of(takes, inputs, hops)
    warn_of_short(takes, clips)
    # Takes that are shorter than a window gave no clip.
    kept = {(clip.path, clip.start_s) for clip in clips}
    files = {path: number for number, path in enumerate(dict.fromkeys(t.path for t in takes))}
    pieces = sorted((t for t in takes if (t.path, t.start_s) in kept), key=lambda t: files[t.path])
    origin, grouped = origins(clips, find_copies(clips)), held_in_groups(clips, hops)
    keys = [c.group if held else origin[c.path] for c, held in zip(clips, grouped, strict=True)]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    rows = [
        (Place(take, number * clip.hop_s, cut), label, numbers[key])
        for take, clip, key in zip(pieces, clips, keys, strict=True)
        for number, label in enumerate(clip.labels(hops))
        if label is not None
    ]
    covered = coverage(clips, hops)
    if not rows:
        raise covered.refusal()
    for text in covered.advice():
        warnings.warn(text, stacklevel=2)
    return Dataset(*map(np.array, zip(*rows, strict=True)))
