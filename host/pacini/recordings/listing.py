"""Finding the recordings in a data folder, with the folders and label files that go with them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import PaciniError
from .edge_impulse import LABELS_FILE, Listed, listed_labels
from .formats import FORMS, recordings_among, why_no_recording
from .recording import PassedOver

_HIDDEN = (".", "__MACOSX", "~$", "$RECYCLE.BIN", "System Volume Information")
_HIDDEN_ON_WINDOWS = ("Thumbs.db", "desktop.ini")
_SPLITS = ({"training", "testing"}, {"train", "test"}, {"training"})
_THIRD_PARTS = {"val", "valid", "validation"}


class Files(NamedTuple):
    """The files of one take."""

    recordings: list[Path]
    track: Path | None
    context: str
    folders: tuple[str, ...]  # These subfolders lead from the data or context folder to the take.
    is_flat: bool  # This is true if the data folder, or the context's, has no subfolders.
    listed: Listed | None  # This is the take's entry in Edge Impulse's list of labels.

    @property
    def path(self) -> Path:
        """The path of the first recording."""
        return self.recordings[0]


@dataclass
class Listing:
    """A data folder's files. All but hidden ones and a README are in a take or passed over."""

    takes: list[Files] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    must_hold: list[Path] = field(default_factory=list)  # Each of these needs a usable recording.
    if_empty: str = "Put each class's recordings in a subfolder, and remove empty ones."

    def refuse_empty_folders(self, used: list[Path]) -> None:
        """Raise PaciniError for a class whose folder holds none of the files `used`."""
        holding = {parent for path in used for parent in path.parents}
        for folder in self.must_hold:
            if folder not in holding:
                unused = [file for file in self.passed_over if folder in file.path.parents]
                remedy = (
                    f"{unused[0].path.relative_to(folder)} {unused[0].reason}"
                    if unused
                    else self.if_empty
                )
                raise PaciniError(f"{folder} holds no usable {FORMS} file. {remedy}")


def list_folder(folder: Path, contexts: bool) -> Listing:
    """List a data folder, or one file. With `contexts`, each subfolder is a data folder."""
    if folder.is_file() and not contexts:
        return _one_file(folder)
    if not folder.is_dir():
        raise PaciniError(
            f"{folder} is not a folder. Name one with a subfolder of recordings for each class."
        )
    _refuse_splits(folder)
    listing = Listing()
    for context, part in (_contexts(folder, listing) if contexts else {"": folder}).items():
        classes, listed = _subfolders(part), listed_labels(part)
        listing.must_hold += classes or [part]
        gone = f"is in {LABELS_FILE}, but not in the folder."
        listing.passed_over += (PassedOver(path, gone) for path in listed if not path.exists())
        for recordings, track in _files_below(part, listing, classes):
            path = recordings[0]
            folders = tuple(name_of(name, path) for name in path.relative_to(part).parts[:-1])
            files = Files(recordings, track, context, folders, not classes, listed.get(path))
            listing.takes.append(files)
    return listing


def _one_file(path: Path) -> Listing:
    """List a file with those that share its stem: its label track, or a second sensor's file."""
    for recordings, track in _files_below(path.parent, Listing(), []):
        if path in recordings:
            return Listing([Files(recordings, track, "", (), True, None)], [], [path.parent])
    raise PaciniError(f"{path} {why_no_recording(path)}")


def name_of(text: str, path: Path) -> str:
    """A part of a path as the name of a class or a context. Raises PaciniError if not UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise PaciniError(f"The name of {str(path)!a} is not UTF-8. Rename it.") from None
    return unicodedata.normalize("NFC", text)  # macOS stores accents as separate characters.


def _refuse_splits(folder: Path) -> None:
    """Refuse subfolders such as `training` and `testing`, which are not classes or contexts."""
    inner = {path.name.casefold(): path for path in _subfolders(folder)}
    if inner.keys() - _THIRD_PARTS in _SPLITS:
        training = inner.get("training") or inner["train"]
        testing = inner.get("testing") or inner.get("test")
        raise PaciniError(
            f"{folder} is divided for training and testing, not into classes. Name {training} "
            f"to train{f', and {testing} to evaluate' if testing else ''}."
        )


def _contexts(folder: Path, listing: Listing) -> dict[str, Path]:
    loose = list(_files_below(folder, listing, []))
    if loose or not _subfolders(folder):
        raise PaciniError(
            f"{loose[0][0][0] if loose else folder} has no context. Put the recordings of "
            "each context in a subfolder named after it, or do without --contexts."
        )
    return {name_of(path.name, path): path for path in _subfolders(folder)}


def namesakes_in(folder: Path) -> dict[str, list[Path]]:
    """A folder's visible files, by stem."""
    files = defaultdict(list)
    for path in _visible_in(folder):
        if not path.is_dir():
            files[path.stem].append(path)
    return files


def _visible_in(folder: Path) -> list[Path]:
    hidden = _HIDDEN + _HIDDEN_ON_WINDOWS
    return sorted(path for path in folder.iterdir() if not path.name.startswith(hidden))


def _subfolders(folder: Path) -> list[Path]:
    return [path for path in _visible_in(folder) if path.is_dir()]


def _files_below(
    folder: Path, listing: Listing, subfolders: list[Path]
) -> Iterator[tuple[list[Path], Path | None]]:
    """Each take's recordings and its label track."""
    for namesakes in namesakes_in(folder).values():
        recordings, track = recordings_among(namesakes), None
        for path in namesakes:
            if path in recordings or path.name == LABELS_FILE:
                continue
            if recordings and not track and path.suffix.lower() == ".txt":
                track = path
            elif not path.name.casefold().startswith("readme"):
                listing.passed_over.append(PassedOver(path, why_no_recording(path)))
        if recordings:
            yield recordings, track
    for subfolder in subfolders:
        inner = _subfolders(subfolder)
        reason = "is a link to a folder, which is not followed within a class. Copy it in."
        listing.passed_over += (PassedOver(path, reason) for path in inner if path.is_symlink())
        inner = [path for path in inner if not path.is_symlink()]
        metas = [path for path in inner if path.name.casefold() in ("meta", "metadata")]
        listing.passed_over += (PassedOver(path, "holds notes on a recording.") for path in metas)
        yield from _files_below(subfolder, listing, [path for path in inner if path not in metas])
