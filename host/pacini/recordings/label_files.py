"""Telling the files that hold labels from recordings, and finding the takes that they label."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from ..errors import PaciniError
from .decoding import head_of
from .edge_impulse import listed_labels
from .label_tables import is_label_table, read_label_table
from .recording import PassedOver, UnusableError
from .tables.sheets import MOST_BYTES, sheets_of
from .tracks import Listed, is_track, read_track

LABELS_REMEDY = (
    "Save any labels as a table with the headings start, end and label, named after its "
    "recording, or with the headings file and label. Otherwise remove the file."
)
BARE_NAME = r"(label|annotation)s?( track)?$"  # Such a file is not named after its recording.
_FILE_NAME = re.compile(r"[^\s,;]+\.(?:wav|flac|mp3|ogg|csv|tsv|txt|npy|mat|json|cbor)\b", re.I)
_JSON_LABELS = re.compile(r'(?s)(?!.*"(values|a?x)")(?=.*"(label|class)).*"(start|onset|file)')
# `yard.Table.1.selections.txt` goes with `yard.wav`, but `yard_2.txt` and `yard_old.txt` do not.
_AFTER_STEM = re.compile(r"[\W_](?=[\W_]*(label|annot|table|selection|region|segment|wav\.))")
_HEAD_LINES = 100
# Each of these tools is known by its files' suffix, or by that and their first lines.
_OTHER_TOOLS = {
    "Praat": r"\.textgrid",
    "ELAN": r"\.eaf",
    "SensiML": r"\.(dcli|dclproj|dai)\b",
    "Sonic Visualiser": r"\.svl|\.\w+ \d+\.\d{9}[,\t]([\d.]*[,\t])?(\d+\.\d{9}[,\t])?\"?[a-z]",
    "Label Studio": r"\.(json|[ct]sv) .*(/data/(upload|local-files)|from_name|annotation_id)",
    "a speech or music tool": r"\.(lab|jams|rttm)\b",
}


def is_label_file(path: Path) -> bool:
    """Whether a file holds labels or lists other files, and so is no recording."""
    if path.suffix.lower() == ".labels" or tool_of(path, head := _head(path)):
        return True
    lines = [line for line in head.splitlines() if line.strip()]
    is_list = 2 * len({tuple(_FILE_NAME.findall(line)) for line in lines} - {()}) > len(lines)
    if "json" in path.suffix.lower():
        return bool(_JSON_LABELS.match(head))
    return is_list or is_track(head, False) or is_label_table(path, head)


def refuse_label_file(path: Path) -> None:
    """Refuse a file of labels that the user named in place of a recording."""
    if is_label_file(path):
        raise PaciniError(f"{path} holds labels or lists other files. Name a recording.")


def tool_of(path: Path, head: str | None = None) -> str | None:
    """The tool that saved these labels, if Pacini does not read its files."""
    start = f"{path.suffix} {_head(path) if head is None else head}"[:2000]
    return next((t for t, mark in _OTHER_TOOLS.items() if re.match(mark, start, re.I | re.S)), None)


def labels_of(
    folder: Path, takes: list[Path], sources: list[Path], group_by: str
) -> tuple[dict[Path, Listed], list[PassedOver]]:
    """What the files `sources` say of each take, and which files were of no use."""
    found: dict[Path, Listed] = {}
    unused: list[PassedOver] = []
    everywhere, by_folder = _by_stem(takes), defaultdict(list)
    for take in takes:
        by_folder[take.parent].append(take)
    beside = {parent: _by_stem(own) for parent, own in by_folder.items()}
    for path in sorted(sources, key=lambda path: path.suffix.lower() != ".labels"):
        if (suffix := path.suffix.lower()) == ".labels":
            found |= (own := listed_labels(path, folder))
            gone = f"is in {path.name}, but not in the folder."
            unused += (PassedOver(file, gone) for file in own if not file.exists())
            continue
        if tool := tool_of(path, head := _head(path)):
            unused.append(PassedOver(path, f"has labels from {tool}, which Pacini does not read."))
            continue
        is_bare = suffix == ".txt" or (suffix != ".xlsx" and is_track(head, False))
        if is_bare and not is_label_table(path, head):
            entries = {"": Listed(path, spans=read_track(path))}
        else:
            entries = {} if "json" in suffix else read_label_table(path, group_by)
        # Classes often share names such as take1, so a track among recordings labels only those.
        by_stem = beside.get(path.parent, everywhere) if "" in entries else everywhere
        own = {take: entries[name] for name in entries for take in _named(path, name, by_stem)}
        if len(own) < len(entries) or not own:
            reason = "does not say which of the recordings here it labels."
            reason = "also lists files that are not here." if own else reason
            unused.append(PassedOver(path, reason if entries else "lists other files or notes."))
        for take, new in own.items():
            old = found.get(take, Listed(path))
            if old.spans and new.spans and old.path.suffix != ".labels" and old.spans != new.spans:
                raise PaciniError(f"{old.path} and {path} both label {take.name}. Remove one.")
            found[take] = new if new.spans or not (old.spans or old.label) else old
    return found, unused


def _by_stem(takes: list[Path]) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for take in takes:
        found[normalize("NFKC", take.stem).casefold()].append(take)
    return found


def _named(path: Path, name: str, by_stem: dict[str, list[Path]]) -> Iterator[Path]:
    """The take that a row of the file `path` names, or else that the file is named after."""
    named = PureWindowsPath(normalize("NFKC", name or path.name).casefold())
    starts = [named.name[: end.start()] for end in _AFTER_STEM.finditer(named.name)]
    stems = [named.name, named.stem] if name else [named.stem, *starts[::-1]]
    takes = next((by_stem[stem] for stem in stems if stem in by_stem), [])
    if named.parent.name and takes and (takes[0].parent.parent / named.parent.name).is_dir():
        takes = [take for take in takes if take.parent.name.casefold() == named.parent.name]
    if not (takes or name) and re.match(BARE_NAME, named.stem):
        takes = [take for some in by_stem.values() for take in some if take.parent == path.parent]
        alike = {one for take in takes[:1] for one in path.parent.glob(f"*{take.suffix}")}
        takes = takes if len(alike - {path}) == 1 else []
    # Of several takes with one name, the one in the folders that are named is meant.
    folders = {*named.parts[:-1], *(part.casefold() for part in path.parent.parts)}
    ranks = [
        (sum(part.casefold() not in folders for part in parent.parts), parent != path.parent)
        for parent in (take.parent for take in takes)
    ]
    if ranks and ranks.count(min(ranks)) == 1:
        yield takes[ranks.index(min(ranks))]
    elif takes and name:
        raise PaciniError(f"{path}: {name} could be {takes[0]} or {takes[1]}. Give its folder.")


def _head(path: Path) -> str:
    """The first lines of a file that could hold labels as text, or else nothing."""
    size, suffix = path.stat().st_size if path.is_file() else math.inf, path.suffix.lower()
    try:
        if suffix == ".xlsx" and size < MOST_BYTES >> 4:
            return next(iter(sheets_of(path, _HEAD_LINES).values()))
        if suffix in (".csv", ".tsv", ".txt", ".json", ".jsonl") and size <= MOST_BYTES:
            return "\n".join(head_of(path).split("\n", _HEAD_LINES)[:_HEAD_LINES])
    except UnusableError:  # Reading it as a recording will name the fault.
        pass
    return ""
