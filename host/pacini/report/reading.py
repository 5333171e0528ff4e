"""What was passed over or changed while the recordings were read."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..recordings.clips import Clip, passed_over


def files_passed_over(clips: Sequence[Clip]) -> dict[str, list[str]]:
    """The names of the files, by the reason."""
    return _by_text(clips, passed_over(clips))


def changes(clips: Sequence[Clip]) -> dict[str, list[str]]:
    """The names of the files, by the note on them."""
    return _by_text(clips, dict.fromkeys((c.path, text) for c in clips for text in c.notes))


def _by_text(clips: Sequence[Clip], pairs: Iterable[tuple[Path, str]]) -> dict[str, list[str]]:
    """Names start at the data folder, so that a shared report tells nothing of the computer."""
    paths = [*(clip.path for clip in clips), *(file.path for file in passed_over(clips))]
    folder = os.path.commonpath([path.absolute().parent for path in paths])
    found = defaultdict(list)
    for path, text in pairs:
        found[text].append(path.absolute().relative_to(folder).as_posix())
    return found
