"""Finding recordings and their labels in a data folder."""

import math
import unicodedata
from collections import defaultdict
from pathlib import Path

from ..errors import PaciniError
from ..progress import each
from .recording import ReadOptions, Recording, Span, Take
from .sound import read_sound
from .table import read_table
from .tracks import read_track

MOST_FILE_BYTES = 2 << 30
_READERS = {".csv": read_table, ".tsv": read_table, ".wav": read_sound, ".flac": read_sound}
_FORMS = "CSV, TSV, WAV or FLAC"


def read_recording(path: Path, options: ReadOptions) -> Recording:
    if not path.is_file():
        found = "is a folder" if path.is_dir() else "does not exist"
        raise PaciniError(f"{path} {found}. Name a {_FORMS} file.")
    if path.suffix.lower() not in _READERS:
        raise PaciniError(f"{path} is not a kind of file that Pacini reads. Save it as {_FORMS}.")
    if path.stat().st_size > MOST_FILE_BYTES:
        raise PaciniError(f"{path} is over the limit of {MOST_FILE_BYTES >> 30} GB. Split it.")
    return _READERS[path.suffix.lower()](path, options)


def read_take(path: Path, options: ReadOptions, sensors: int = 1) -> Take:
    """One file; or, for several `sensors`, the files that share its stem."""
    paths = [path]
    if sensors > 1 and path.exists():
        paths += [p for p in _recordings_in(path.parent) if p.stem == path.stem and p != path]
    return Take(tuple(read_recording(found, options) for found in paths))


def read_folder(folder: Path, options: ReadOptions) -> list[Take]:
    """Every labelled take: a subfolder names its class, unless a label track lies beside it."""
    if not folder.is_dir():
        raise PaciniError(
            f"{folder} is not a folder. Name one with a subfolder of recordings for each class."
        )
    groups = [(paths, None) for paths in _by_stem(_recordings_in(folder))]
    classes: list[tuple[list[Path], str | None]] = []
    for subfolder in filter(Path.is_dir, _visible(folder)):
        paths = _recordings_below(subfolder)
        if not paths:
            raise PaciniError(
                f"The class {subfolder.name!r} is empty: {subfolder} holds no {_FORMS} file. "
                "Add recordings, or remove the folder."
            )
        classes += [(group, _label(subfolder)) for group in _by_stem(paths)]
    found = [(paths, _spans(paths[0], label)) for paths, label in [*groups, *classes]]
    if not found:
        raise PaciniError(f"{folder} holds no recordings. Put each class's in a subfolder of it.")
    return [
        Take(tuple(read_recording(path, options) for path in paths), spans)
        for paths, spans in each(found, "Reading")
    ]


def _spans(path: Path, label: str | None) -> tuple[Span, ...]:
    for track in (path.with_suffix(".txt"), path.with_suffix(".TXT")):
        if track.is_file():
            return read_track(track)
    if label is None:
        raise PaciniError(
            f"{path} has no label. Move it into a subfolder named after its class, "
            f"or put an Audacity label track beside it as {path.stem}.txt."
        )
    return (Span(0, math.inf, label),)


def _label(folder: Path) -> str:
    try:
        folder.name.encode()
    except UnicodeEncodeError:
        raise PaciniError(f"The name of the folder {folder!a} is not UTF-8. Rename it.") from None
    return unicodedata.normalize("NFC", folder.name)  # macOS stores accents decomposed


def _by_stem(paths: list[Path]) -> list[list[Path]]:
    groups = defaultdict(list)
    for path in paths:
        groups[path.parent, path.stem].append(path)
    return list(groups.values())


def _visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if not p.name.startswith((".", "__MACOSX", "~$")))


def _recordings_in(folder: Path) -> list[Path]:
    return [p for p in _visible(folder) if p.suffix.lower() in _READERS and not p.is_dir()]


def _recordings_below(folder: Path) -> list[Path]:
    inner = [p for p in _visible(folder) if p.is_dir() and not p.is_symlink()]
    return _recordings_in(folder) + [path for p in inner for path in _recordings_below(p)]
