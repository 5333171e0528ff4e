"""Finding the recordings in a data folder, with the folders and label files that go with them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import PaciniError
from .decoding import head_of
from .formats import FORMS, recordings_among, why_no_recording
from .label_files import BARE_NAME, LABELS_REMEDY, is_label_file, labels_of, tool_of
from .labels import plain
from .recording import PassedOver, UnusableError
from .tracks import Listed

_HIDDEN = re.compile(r"(?i)\.|__MACOSX|~\$|\$RECYCLE|System Volume|Thumbs\.db|desktop\.ini|readme")
_SPLITS = ({"training", "testing"}, {"train", "test"}, {"training"})
_THIRD_PARTS = {"val", "valid", "validation"}
_NO_CLASS = re.compile(r"audio|clips|wavs?|data|recordings|fold ?\d+", re.IGNORECASE)
# The labels of a folder with one of these names may lie one level up.
_LISTS_ABOVE = {
    "training": ["info.labels"],
    "testing": ["info.labels"],
    "audio": ["*.csv", "meta*/*.csv"],
}


class Files(NamedTuple):
    """The files of one take."""

    recordings: list[Path]
    context: str
    folders: tuple[str, ...]  # These subfolders lead from the data or context folder to the take.
    is_flat: bool  # This is true if the data folder, or the context's, has no subfolders.
    listed: Listed | None = None  # This is what a file of labels says of the take.

    @property
    def path(self) -> Path:
        """The path of the first recording."""
        return self.recordings[0]


@dataclass
class Listing:
    """A data folder's files. All but hidden ones and a README are in a take or passed over."""

    takes: list[Files] = field(default_factory=list)
    label_files: list[Path] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    must_hold: list[Path] = field(default_factory=list)  # Each of these needs a usable recording.
    if_empty: str = "Put each class's recordings in a subfolder, and remove empty ones."

    def read_labels(self, folder: Path, group_by: str = "") -> None:
        """Give each take what the files of labels say of it."""
        paths = [files.path for files in self.takes]
        found, unused = labels_of(folder, paths, self.label_files, group_by)
        self.takes = [files._replace(listed=found.get(files.path)) for files in self.takes]
        self.passed_over += unused
        holding = {parent for path in paths for parent in path.parents}
        only_labels = {path.parent for path in self.label_files if found} - holding
        self.must_hold = [one for one in self.must_hold if one not in only_labels]
        self.label_files = list(set(self.label_files) - {one.path for one in found.values()})
        clips = {f.path: f for f in self.takes if f.listed and f.listed.is_of_list}
        pairs = {(files.folders[:1], found[path].label) for path, files in clips.items()}
        is_coded = all(top and label.isdigit() for top, label in pairs)
        if is_coded and len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())):
            # The list only numbers the folders, which keep their names.
            self.takes = [f._replace(listed=None) if f.path in clips else f for f in self.takes]
        elif any([*map(plain, top)] != [plain(label)] for top, label in pairs):
            # The folders are no classes. So they label nothing, and need hold no clips.
            left, first = [path for path in paths if path not in found], min(clips)
            reason = f"is not in {found[first].path.name}. Give it a row there."
            self.passed_over += (PassedOver(path, reason) for path in left)
            self.takes = [files for files in self.takes if files.listed]
            needed = {up for path in left if path.suffix == first.suffix for up in path.parents}
            self.must_hold = [one for one in self.must_hold if one in needed]

    def refuse_lost_labels(self) -> None:
        """Refuse labels that were not read, where a file's or folder's name would replace them."""
        unused = dict(self.passed_over)
        bare = [files for files in self.takes if not files.listed and files.path not in unused]
        has_no_class = any(not f.folders or _NO_CLASS.fullmatch(f.folders[0]) for f in bare)
        for path, reason in self.passed_over if bare else ():
            is_known, is_named = path in self.label_files, re.search("(?i)label|annot", path.stem)
            if path.suffix == ".csv" != bare[0].path.suffix and path.is_file():
                # Among sounds, such a table probably labels them, as under the headings `id,label`.
                is_named = is_named or re.match("(?i).*(label|class)", head_of(path))
            is_sure = is_known and (tool_of(path) or re.match(BARE_NAME, path.stem, re.I))
            if is_sure or (has_no_class and (is_known or is_named)):
                raise PaciniError(f"{path} {reason} {LABELS_REMEDY}")

    def refuse_empty_folders(self, used: list[Path]) -> None:
        """Raise PaciniError for a class whose folder holds none of the files `used`."""
        holding = {parent for path in used for parent in path.parents}
        for folder in self.must_hold:
            if folder not in holding:
                unused = ((path, why) for path, why in self.passed_over if folder in path.parents)
                reasons = (f"{path.relative_to(folder)} {why}" for path, why in unused)
                remedy = next(reasons, self.if_empty)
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
        classes = _subfolders(part)
        listing.must_hold += classes or [part]
        for recordings in _files_below(part, listing, classes):
            path = recordings[0]
            folders = tuple(name_of(name, path) for name in path.relative_to(part).parts[:-1])
            listing.takes.append(Files(recordings, context, folders, not classes))
    for pattern in _LISTS_ABOVE.get(folder.resolve().name.casefold(), ()):
        listing.label_files += filter(is_label_file, folder.glob(f"../{pattern}"))
    return listing


def _one_file(path: Path) -> Listing:
    """List a file with its second sensor's file, and with those that may hold its labels."""
    listing = Listing(must_hold=[path.parent])
    near = rf"(?i){re.escape(path.stem)}([\W_]|$)|{BARE_NAME}|info$|meta|structured_labels"
    groups = (files for stem, files in namesakes_in(path.parent).items() if re.match(near, stem))
    listing.takes = [Files(files, "", (), True) for files in _takes_among(groups, listing)]
    if not any(path in files.recordings for files in listing.takes):
        reasons = dict(listing.passed_over)
        raise UnusableError(path, reasons.get(path, "holds labels or notes. Name a recording."))
    listing.read_labels(path.parent)
    own = [files for files in listing.takes if path in files.recordings]
    return Listing(own or [Files([path], "", (), True)], must_hold=[path.parent])


def labels_beside(path: Path) -> Listed | None:
    """What the files beside a recording say of it."""
    try:
        return _one_file(path).takes[0].listed
    except UnusableError:  # A short table is no recording in a folder, but may be shown alone.
        return None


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
            f"{loose[0][0] if loose else folder} has no context. Put the recordings of "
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
    return sorted(path for path in folder.iterdir() if not _HIDDEN.match(path.name))


def _subfolders(folder: Path) -> list[Path]:
    return [path for path in _visible_in(folder) if path.is_dir()]


def _takes_among(groups: Iterable[list[Path]], listing: Listing) -> Iterator[list[Path]]:
    """Each take's recordings, from groups of files with one stem. The rest go to `listing`."""
    for namesakes in groups:
        labels = list(filter(is_label_file, namesakes))
        others = [path for path in namesakes if path not in labels]
        recordings = recordings_among(others)
        for path in (path for path in others if path not in recordings):
            if recordings and path.suffix.lower() == ".txt":
                labels.append(path)
            else:
                listing.passed_over.append(PassedOver(path, why_no_recording(path)))
        listing.label_files += labels
        if recordings:
            yield recordings


def _files_below(folder: Path, listing: Listing, subfolders: list[Path]) -> Iterator[list[Path]]:
    """Each take's recordings."""
    yield from _takes_among(namesakes_in(folder).values(), listing)
    for subfolder in subfolders:
        inner = _subfolders(subfolder)
        reason = "is a link to a folder, which is not followed within a class. Copy it in."
        listing.passed_over += (PassedOver(path, reason) for path in inner if path.is_symlink())
        inner = [path for path in inner if not path.is_symlink()]
        metas = [path for path in inner if path.name.casefold() in ("meta", "metadata")]
        listing.passed_over += (PassedOver(path, "holds notes on a recording.") for path in metas)
        yield from _files_below(subfolder, listing, [path for path in inner if path not in metas])
