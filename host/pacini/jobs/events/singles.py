"""Telling long files of one event each, with a fidget around it, from takes of repetitions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pacini_fw.event_pipeline import OTHER
from pacini_fw.kernels.gate_layout import ROW_SHIFT
from pacini_fw.kernels.wide_sums import OCTAVE

from ...hosted.openings import Opening, Variant, openings_in
from ...model.frontend import Frontend
from ...recordings.clips import Clip
from ...recordings.recording import Span
from ...recordings.rests import ONE_EVENT_S

_FEWEST_FILES = 5
# A take of repetitions has a second cut with at least this share of its strongest one's energy.
_REPETITION_SHARE = 0.4
_CANDIDATE_SHARE = 0.1  # A cut with less than this share is never taken for the file's event.


def with_single_events(frontend: Frontend, clips: Sequence[Clip]) -> list[Clip]:
    """The clips. Where a class's files mostly have one clear event, each label covers just that."""
    by_class, found = defaultdict(list), list(clips)
    for number, clip in enumerate(clips):
        if len(clip.spans) == 1 and clip.spans[0].end_s == np.inf:
            by_class[clip.spans[0].label].append(number)
    for label, numbers in by_class.items():
        if label == OTHER or len(numbers) < _FEWEST_FILES:
            continue
        long = (number for number in numbers if clips[number].own_seconds > ONE_EVENT_S)
        cuts = {number: openings_in(frontend, clips[number], [Variant()]) for number in long}
        cuts = {number: own for number, own in cuts.items() if own}
        repeated = sum(len(_strong(own, _REPETITION_SHARE)) > 1 for own in cuts.values())
        if 2 * repeated < len(cuts):
            for number, event in zip(cuts, _most_alike([*cuts.values()]), strict=True):
                span = Span(event.start_s, event.end_s, label)
                found[number] = replace(clips[number], spans=(span,))
    return found


def _strong(cuts: Sequence[Opening], share: float) -> list[Opening]:
    """The cuts that have at least that share of the strongest one's energy."""
    energies = [np.exp2(one.rows[:, 0] / (OCTAVE >> ROW_SHIFT)).sum() for one in cuts]
    return [one for one, own in zip(cuts, energies, strict=True) if own >= share * max(energies)]


def _most_alike(files: list[list[Opening]]) -> list[Opening]:
    """Each file's cut that is most like the files' strongest, since a fidget can be strong too."""
    usual = np.median([_strong(cuts, 1)[0].features[0] for cuts in files], axis=0)
    candidates = (_strong(cuts, _CANDIDATE_SHARE) for cuts in files)
    return [min(own, key=lambda one: abs(one.features[0] - usual).sum()) for own in candidates]
