"""What validation got wrong, by class and by recording."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..recordings.conform import Clip
from ..scores import Confusion
from ..training.train import Validation

_MOST_RECORDINGS = 8


@dataclass(frozen=True)
class Misread:
    name: str
    wrong: int
    windows: int
    true: str  # of its commonest mistake
    guessed: str


def matrix(validation: Validation, labels: Sequence[str]) -> list[list[int]]:
    """Windows, with a row for each true class and a column for each guess."""
    return [[validation.confusion.counts[true, guessed] for guessed in labels] for true in labels]


def worst_recordings(validation: Validation, clips: Sequence[Clip]) -> list[Misread]:
    by_file: dict[Path, Confusion] = defaultdict(Confusion)
    for source, confusion in validation.by_clip.items():
        if source >= 0:  # taught examples have no file
            by_file[clips[source].path.absolute()].counts.update(confusion.counts)
    # Names from the data folder down, so that a shared report tells nothing of the computer.
    folder = os.path.commonpath([clip.path.absolute().parent for clip in clips])
    found = []
    for path, confusion in by_file.items():
        wrong = {pair: n for pair, n in confusion.counts.most_common() if pair[0] != pair[1]}
        if wrong:
            name = path.relative_to(folder).as_posix()
            found.append(Misread(name, sum(wrong.values()), confusion.windows, *next(iter(wrong))))
    return sorted(found, key=lambda one: (-one.wrong / one.windows, one.name))[:_MOST_RECORDINGS]
