"""Reading all the labelled recordings of a data folder."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..errors import PaciniError
from ..progress import each
from .formats import read_recording, read_start
from .labelling import Labeller, Read, grouped_alike, spelled_alike, without_numbers
from .listing import Files, Listing, list_folder
from .recording import FEWEST_FRAMES, PassedOver, ReadOptions, Take, UnusableError
from .tables.names import words
from .takes import read_together, split_at_gaps, take_of

_MOST_STARTS = 20
_SENSOR = re.compile(r"acc(el(erometer)?)?|gyr(o(scope)?)?|mag(netometer)?|gravity|orientation")


def read_folder(
    folder: Path,
    options: ReadOptions,
    contexts: bool = False,
    check_channels: Callable[[list[Take]], object] | None = None,
) -> list[Take]:
    """Every labelled take. With `contexts`, each subfolder is a data folder that names a context.

    `check_channels` is given the first rows of a few tables before the rest is read, so that it can
    refuse their channels without a wait.
    """
    listing = list_folder(folder, contexts)
    if folder.is_dir():
        listing.read_labels(folder, options.group_by)
        listing.refuse_lost_labels()
    if check_channels:
        _check_starts(listing.takes, options, check_channels)
    read = []
    for files in each(listing.takes, "Reading"):
        with _passing_over(listing, files):
            take = read_together(files.recordings, options)
            for recording in take.recordings:
                if len(recording.samples) < FEWEST_FRAMES:
                    raise UnusableError(recording.path, "has hardly any samples. Record it again.")
            read.append((files, take))
    listing.refuse_lost_labels()  # Only now is it known which tables were no recordings.
    read = _with_own_rates(read, options)
    labeller, takes = Labeller(read, options), []
    for files, take in read:
        with _passing_over(listing, files):
            takes.append(labeller.labelled(files, take))
    listing.refuse_empty_folders([take.path for take in takes])

    takes = without_numbers(takes) if options.ignores_numbers else takes
    passed_over = frozenset(listing.passed_over)
    takes = [replace(take, passed_over=passed_over) for take in spelled_alike(takes)]
    _refuse_unpaired_sensors(takes)
    takes = grouped_alike([piece for take in takes for piece in split_at_gaps(take)])
    if options.group_by not in ("", "file"):
        _refuse_few_groups(takes, options.group_by)
    return takes


def _check_starts(
    takes: list[Files], options: ReadOptions, check: Callable[[list[Take]], object]
) -> None:
    def check_those(some: list[Files]) -> None:
        starts = [[read_start(path, options) for path in files.recordings] for files in some]
        if readable := [take_of(list(filter(None, start))) for start in starts if all(start)]:
            check(readable)

    try:
        check_those(takes[:1])
    except PaciniError:
        # The first take may be the odd one out, so a sample of the whole folder decides.
        check_those(takes[:: math.ceil(len(takes) / _MOST_STARTS)])


def _with_own_rates(read: Read, options: ReadOptions) -> Read:
    """Reread without --rate the files whose times it contradicted, unless that is all of them.

    If the rate suits some files, the user gave it for those, and the others keep their own times.
    """
    if all(any(r.is_overruled for r in take.recordings) for _, take in read):
        return read
    own, found = replace(options, rate_hz=None), []
    for files, take in read:
        again = [read_recording(r.path, own) if r.is_overruled else r for r in take.recordings]
        found.append((files, take_of(again)))
    return found


@contextmanager
def _passing_over(listing: Listing, files: Files) -> Iterator[None]:
    """If a file proves unusable within this block, list all of its take's files as passed over."""
    try:
        yield
    except UnusableError as error:
        reason = f"goes with {error.file.path.name}, which cannot be used."
        others = (path for path in files.recordings if path != error.file.path)
        listing.passed_over += [error.file, *(PassedOver(path, reason) for path in others)]


def _refuse_unpaired_sensors(takes: list[Take]) -> None:
    """Refuse `Accelerometer.csv` beside `Gyroscope.csv`, which would pass for two takes."""
    seen: dict[tuple[str, ...], tuple[str, Path]] = {}
    for take in takes:
        named = {found[:3] for found in words(take.path.stem) if _SENSOR.fullmatch(found)}
        if len(named) == 1 and len(take.recordings) == 1:
            key = tuple(sorted({span.label for span in take.spans}))
            sensor, path = seen.setdefault(key, (min(named), take.path))
            if sensor not in named:
                raise PaciniError(
                    f"{path} and {take.path} are named as two sensors. Keep one of them; or, if "
                    "they recorded together, pair them: give their files one name, as take1.csv "
                    "and take1.tsv, and their columns different headings."
                )


def _refuse_few_groups(takes: list[Take], group_by: str) -> None:
    groups = defaultdict(set)
    for take in takes:
        for span in take.spans if take.group else ():
            groups[span.label].add(take.group)
    if all(len(found) < 2 for found in groups.values()):
        raise PaciniError(
            f"--group-by {group_by} finds no class that is in two groups, so none can be held "
            "out. Record each class for two speakers, machines or days at least, and name those "
            "in a column of a table or by a subfolder within each class, as in `on/monday/`."
        )
