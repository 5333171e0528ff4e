"""Which files are recordings, and which reader takes each."""

import re
from dataclasses import replace
from pathlib import Path

from ..errors import PaciniError
from .arrays import read_mat, read_npy
from .decoding import head_of
from .edge_impulse import is_edge_impulse, read_edge_impulse
from .recording import ReadOptions, Recording, UnusableError
from .sound import read_sound
from .tables.text import is_table, read_table, read_workbook
from .tracks import is_track

FORMS = "CSV, .xlsx, WAV, FLAC, MP3, Ogg, .npy, .mat or Edge Impulse"
_LOGS = (".txt", ".log")  # These may be prose too.
_TEXTS = (".csv", ".tsv", ".jsonl", ".ndjson", *_LOGS)
# Each suffix has a reader, and the size in MB of the largest file that it accepts.
_READERS = {
    **dict.fromkeys(_TEXTS, (read_table, 512)),
    **dict.fromkeys((".json", ".cbor"), (read_edge_impulse, 128)),
    **dict.fromkeys((".wav", ".flac", ".mp3", ".ogg"), (read_sound, 2048)),
    ".npy": (read_npy, 512),
    ".mat": (read_mat, 512),
    ".xlsx": (read_workbook, 32),
}
# A file is taken for a copy if a file with the same stem has one of the suffixes listed for it.
_COPY_OF = {
    **dict.fromkeys((".mp3", ".ogg"), (".wav", ".flac")),
    **dict.fromkeys((".cbor", ".mat", ".xlsx"), (*_TEXTS, ".json", ".npy")),
    **dict.fromkeys((".log", ".jsonl"), (".csv", ".tsv", ".txt", ".wav", ".flac", ".mp3", ".ogg")),
}

_TO_WAV = "Convert it to WAV, as with `ffmpeg -i FILE out.wav`."
_TO_CSV = "Export it as CSV, with a column for each channel."
# Files with these suffixes are not read. The message says what they are and how to convert them.
_OTHERS = {
    "m4a aac mp4 mov 3gp amr wma webm opus caf aif aiff": ("sound in another format", _TO_WAV),
    "xls xlsb xlsm ods numbers": ("a spreadsheet in another format", "Save it as .xlsx or CSV."),
    "lvm tdms": ("a LabVIEW measurement", _TO_CSV),
    "h5 hdf5 npz parquet feather pkl pickle": ("a store of arrays or tables", _TO_CSV),
    "zip gz tgz tar 7z rar": ("an archive", "Unpack it."),
    "dat data": ("of no stated format", "If it is a table in text, rename it to .csv."),
}
# Files that start with these bytes are not read either, whatever their suffix.
_SIGNATURES = {
    rb"version https://git-lfs": ("a Git LFS pointer", "Fetch the file with `git lfs pull`."),
    rb"LabVIEW Measurement": _OTHERS["lvm tdms"],
    rb"\s*<(!doctype html|html)": ("a web page", "Download the raw file."),
    rb'\s*\[\s*\{.{0,300}"recordings"': ("a micro:bit CreateAI project", _TO_CSV),
}


def read_recording(path: Path, options: ReadOptions) -> Recording:
    """Read one file, by the reader for its suffix. Raises UnusableError if it has no samples."""
    if not path.is_file():
        found = "is a folder" if path.is_dir() else "does not exist"
        raise PaciniError(f"{path} {found}. Name a {FORMS} file.")
    if reason := _other_format(path):
        raise UnusableError(path, reason)
    reader, most_mb = _READERS[path.suffix.lower()]
    if path.stat().st_size > most_mb << 20:
        raise PaciniError(f"{path} is over the limit of {most_mb} MB for its kind. Split it.")
    try:
        recording = reader(path, options)
    except MemoryError:
        raise PaciniError(
            f"There is not enough memory to read {path}. Split it, or close other programs."
        ) from None
    if options.rate_hz and abs(recording.rate_hz / options.rate_hz - 1) > 0.01:
        note = f"the file's own rate of {recording.rate_hz:.4g} Hz was used, not --rate."
        return replace(recording, notes=(*recording.notes, note))
    return recording


def read_start(path: Path, options: ReadOptions) -> Recording | None:
    """A text table's first rows, which show its channels before a long file has been read.

    Other formats give None. So do faulty first rows, which reading the whole file will report.
    """
    if path.suffix.lower() not in _TEXTS:
        return None
    try:
        return read_recording(path, replace(options, start_only=True))
    except PaciniError:
        return None


def recordings_among(namesakes: list[Path]) -> list[Path]:
    """Of files that share a stem, those that are not notes, settings, label tracks or copies."""
    suffixes = {path: path.suffix.lower() for path in namesakes if not _other_format(path)}
    found = [path for path in suffixes if suffixes[path] not in (".json", *_LOGS)]
    found += [path for path in suffixes if suffixes[path] == ".json" and is_edge_impulse(path)]
    heads = {path: head_of(path) for path in suffixes if suffixes[path] in _LOGS}
    found += [p for p, head in heads.items() if is_table(head) and not is_track(head, bool(found))]
    kinds = {suffixes[path] for path in found}
    return [path for path in found if kinds.isdisjoint(_COPY_OF.get(suffixes[path], ()))]


def why_no_recording(path: Path) -> str:
    """Why `recordings_among` left a file out. The reason is printed after the file's name."""
    reasons = {
        **dict.fromkeys(_LOGS, "is no table of 16 rows or more."),
        ".json": "is not in Edge Impulse's format. If each line is a moment, rename it to .jsonl.",
    }
    copy = "has the name of another recording, and was taken for a copy of it."
    return _other_format(path) or reasons.get(path.suffix.lower(), copy)


def _other_format(path: Path) -> str | None:
    """What the file is and how to convert it, if Pacini does not read it. Otherwise None."""
    suffix = path.suffix.lower()
    if not path.is_file():
        return "is no ordinary file, or a link to one that is gone."
    if suffix in _READERS:
        with path.open("rb") as file:
            start = file.read(1024)
        found = [kind for mark, kind in _SIGNATURES.items() if re.match(mark, start, re.I | re.S)]
    else:
        found = [kind for suffixes, kind in _OTHERS.items() if suffix[1:] in suffixes.split()]
        found.append(("of another kind", "If it is a recording, save it as CSV or WAV."))
    return "is {}, which Pacini does not read. {}".format(*found[0]) if found else None
