"""Reading a folder of recordings that were taken one after another, and need no labels."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..progress import each
from .clips import Clip, Input
from .for_model import read_clips_of
from .listing import list_folder
from .recording import PassedOver, ReadOptions, UnusableError


class Snapshots:
    """Gives each file's clips in turn, so that only one file is in memory. Use it once."""

    def __init__(
        self, data: Path, inputs: Sequence[Input], hops: int, options: ReadOptions, unit: str
    ) -> None:
        self._listing, self._how = list_folder(data, contexts=False), (inputs, hops, options, unit)
        # Subfolders are no classes here, so one may well be empty.
        self.folder = data if data.is_dir() else data.parent
        self._listing.must_hold = [self.folder]
        self._listing.if_empty = "Put the recordings there, named in order of time."

    @property
    def passed_over(self) -> frozenset[PassedOver]:
        """The files that gave no clip, so far."""
        return frozenset(self._listing.passed_over)

    def __iter__(self) -> Iterator[list[Clip]]:
        """Raises PaciniError at the end if no file could be used."""
        used = []
        in_order = sorted(self._listing.takes, key=lambda files: _with_numbers(files.path))
        for files in each(in_order, "Reading"):
            try:
                clips = read_clips_of(files.recordings, *self._how)
            except UnusableError as error:
                self._listing.passed_over.append(error.file)
            else:
                used.append(files.path)
                yield clips
        self._listing.refuse_empty_folders(used)


def _with_numbers(path: Path) -> list[int | str]:
    """A key that sorts `day2` before `day10`."""
    parts = re.split(r"(\d+)", path.with_suffix("").as_posix().casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
