"""Which of the user's classes mean that nothing is happening."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from pacini_fw.event_pipeline import OTHER

from ...recordings.clips import labels_in
from ...recordings.labels import means_nothing
from ...recordings.recording import Take
from ...recordings.rests import levels_of

_RUN_S = 0.1
# A filler (see `_fillers`) is at least this many times weaker in amplitude than the other classes.
# The factor is small, since the sensor may be handled between events.
_QUIETER = 1.5


def with_others(takes: Sequence[Take]) -> list[Take]:
    """The takes, with every class that stands for no event renamed as OTHER."""
    others = {label for label in labels_in(takes) if means_nothing(label)} | _fillers(takes)
    return [take.relabelled(dict.fromkeys(others, OTHER)) for take in takes]


def _fillers(takes: Sequence[Take]) -> set[str]:
    """The labels that only fill the time between events, as the 0 of a label column does.

    Such a filler is looked for only if nearly all of the time is labelled. It then labels about
    every second stretch, and is quieter than the other classes.
    """
    levels: dict[str, list[float]] = defaultdict(list)
    stretches, runs = Counter[str](), 0
    for take in (take for take in takes if len(take.spans) > 2):
        recording = take.recordings[0]
        frames = max(round(_RUN_S * recording.rate_hz), 2)
        own, run_s = levels_of(recording.samples, frames), frames / recording.rate_hz
        runs += len(own)
        for start_s, end_s, label in take.spans:
            first, end = np.clip([start_s / run_s, end_s / run_s], 0, len(own))
            stretches[label] += 1
            levels[label].extend(own[int(first) : math.ceil(end)])
    counts = [len(own) for own in levels.values()]
    if len(counts) < 2 or 0 in counts or sum(counts) < 0.95 * runs:
        return set()
    means = {label: np.mean(own) for label, own in levels.items()}
    between = [label for label, count in stretches.items() if count >= 0.45 * stretches.total()]
    return {
        label
        for label in between
        if _QUIETER * means[label] < np.median([means[name] for name in means.keys() - {label}])
    }
