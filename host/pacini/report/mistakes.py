"""What validation got wrong, by class and by recording."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..jobs.windows import Validation
from ..recordings.clips import Clip
from ..scores import Confusion

_MOST_RECORDINGS = 8


class Misread(NamedTuple):
    """A recording, and how many of its windows were wrong or unknown."""

    name: str
    wrong: int
    windows: int
    true: str  # The commonest mistake in the recording was to take this class for `guessed`.
    guessed: str | None  # None means that the windows were called unknown.


def matrix(validation: Validation, labels: Sequence[str]) -> list[list[int]]:
    """Counts of windows, with a row for each true class and a column for each label or unknown."""
    rows = map(validation.confusion.labels_of, labels)
    return [[row[given] for given in (*labels, None)] for row in rows]


def worst_recordings(validation: Validation, clips: Sequence[Clip]) -> list[Misread]:
    """The few recordings with the largest share of wrong windows, worst first."""
    by_file: dict[Path, Confusion] = defaultdict(Confusion)
    for source, confusion in validation.by_clip.items():
        if source >= 0:  # A taught example has no file.
            by_file[clips[source].path.absolute()] += confusion
    # Paths are relative to the data folder, so that a shared report reveals no private paths.
    folder = os.path.commonpath([clip.path.absolute().parent for clip in clips])
    found = []
    for path, confusion in by_file.items():
        wrong = {
            (true, given): count
            for true in confusion.classes
            for given, count in confusion.labels_of(true).items()
            if given != true
        }
        if wrong:
            name, commonest = path.relative_to(folder).as_posix(), max(wrong, key=wrong.__getitem__)
            found.append(Misread(name, sum(wrong.values()), confusion.windows, *commonest))
    return sorted(found, key=lambda one: (-one.wrong / one.windows, one.name))[:_MOST_RECORDINGS]
