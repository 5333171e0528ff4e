"""Which files are recordings, and which reader takes each."""

from dataclasses import replace
from pathlib import Path

from ..errors import PaciniError
from .arrays import read_array
from .edge_impulse import is_edge_impulse, read_edge_impulse
from .recording import ReadOptions, Recording
from .sound import read_sound
from .table import is_table, read_table
from .tracks import is_track

FORMS = "CSV, TSV, WAV, FLAC, .npy or Edge Impulse JSON"
# suffix: (reader, the largest file in MB). Text takes many times its size to parse.
_READERS = {
    ".csv": (read_table, 512),
    ".tsv": (read_table, 512),
    ".txt": (read_table, 512),
    ".json": (read_edge_impulse, 128),
    ".npy": (read_array, 512),
    ".wav": (read_sound, 2048),
    ".flac": (read_sound, 2048),
}


def read_recording(path: Path, options: ReadOptions) -> Recording:
    if not path.is_file():
        found = "is a folder" if path.is_dir() else "does not exist"
        raise PaciniError(f"{path} {found}. Name a {FORMS} file.")
    if path.suffix.lower() not in _READERS:
        raise PaciniError(f"{path} is not a kind of file that Pacini reads. Save it as {FORMS}.")
    reader, most_mb = _READERS[path.suffix.lower()]
    if path.stat().st_size > most_mb << 20:
        raise PaciniError(f"{path} is over the limit of {most_mb} MB for its kind. Split it.")
    recording = reader(path, options)
    if options.rate_hz and abs(recording.rate_hz / options.rate_hz - 1) > 0.01:
        note = f"the file's own rate of {recording.rate_hz:.4g} Hz was used, not --rate."
        return replace(recording, notes=(*recording.notes, note))
    return recording


def is_sound_file(path: Path) -> bool:
    return path.suffix.lower() in (".wav", ".flac")


def recordings_among(namesakes: list[Path]) -> list[Path]:
    """Of files that share a stem, those that are not notes, settings or label tracks."""
    texts = [path for path in namesakes if path.suffix.lower() == ".txt"]
    others = [
        path
        for path in namesakes
        if path.suffix.lower() in _READERS.keys() - {".txt"}
        and (path.suffix.lower() != ".json" or is_edge_impulse(path))
    ]
    return others + [path for path in texts if is_table(path) and not is_track(path, bool(others))]
