"""Giving takes their groups and labels: from a label track, list, column, folder or file name."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..errors import PaciniError
from ..model.alarm import HEALTHY
from .labels import plain, respelled
from .listing import Files, name_of
from .recording import ReadOptions, Recording, Span, Take, UnusableError

Read = list[tuple[Files, Take]]
_TAKE_NUMBER = re.compile(r"([ _-]*(\(?\d+\)?|\bcopy))+$", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]+")
_NO_NAME = re.compile(r"(\b(.|take|log|data|rec(ording)?|sample|file|day|run|copy)\b ?)*", re.I)
# This matches the decimal point in `0.5hp`, but not a dot before a date or a hash.
_DECIMAL = re.compile(r"[^.]*\d\.\d{1,3}(?!\d|[a-z\d]{5})")


class Labeller:
    """Labels a folder's takes. It sees them all first, since one's label can depend on the rest."""

    def __init__(self, read: Read, options: ReadOptions) -> None:
        self._options = options
        self._by_column = bool(options.label_column) or not _columns_repeat_places(read)
        sources = filter(None, (_labelling(take) for _, take in read))
        self._marks = {plain(span.label) for source in sources for span in source.labels}
        self._list = next((f.listed.path for f, _ in read if f.listed and f.listed.label), None)
        self._has_training = any(f.listed and not f.listed.is_for_testing for f, _ in read)
        # A bare file name is not used as a label if other files have label tracks or label columns,
        # because a file that lacks them there is probably an oversight.
        has_track = any(f.listed and f.listed.path.suffix != ".labels" for f, _ in read)
        self._by_stem = not (has_track or self._marks)
        by_name = [f.path for f, take in read if f.is_flat and not f.listed]
        firsts = "".join(path.stem.partition(".")[0] for path in by_name)
        self._is_numbered = self._by_stem and any(map(str.isdigit, firsts))
        if self._is_numbered and options.ignores_numbers:
            return
        if not (self._marks and self._by_column):
            _refuse_decimal_names(by_name)
        if self._by_stem:
            _refuse_numbered_takes([path for path in by_name if "." not in path.stem])

    def labelled(self, files: Files, take: Take) -> Take:
        """The take with its labels, context and group. Raises PaciniError if it has no label."""
        spans, notes, is_by_folder = self._spans(files, take)
        # The first folder that does not name the class names the group.
        group = next(iter(files.folders[1:] if is_by_folder else files.folders), "")
        fold = files.listed.group if files.listed else ""
        return replace(
            take,
            spans=spans,
            context=files.context,
            notes=(*take.notes, *notes),
            group=fold or (group if self._options.group_by in ("", "folder") else ""),
            is_grouped_by_file=self._options.group_by == "file",
            is_numbered=self._is_numbered and not files.listed,
        )

    def _spans(self, files: Files, take: Take) -> tuple[tuple[Span, ...], tuple[str, ...], bool]:
        """A take's labelled stretches, notes on them, and whether its top folder is its class."""
        if listed := files.listed:
            end_s = max(recording.end_s for recording in take.recordings)
            spans, found = listed.fitted(take.recordings[0].rate_hz, end_s)
            if listed.is_for_testing and self._has_training:
                found += (f"{listed.path.name} has it for testing, and it was used like the rest.",)
            if listed.is_of_list:
                found += (f"it was labelled by {listed.path.name}.",)
            if spans:
                return spans, found, not listed.is_of_list or len(files.folders) > 1
            if listed.path != files.path.with_suffix(listed.path.suffix):
                raise UnusableError(files.path, f"has no label in {listed.path.name}. Give it one.")
        source, label = _labelling(take), _label_by_place(files)
        if source and (self._by_column or not label):
            rather = ", not by its place. --label-column none undoes that" if label else ""
            note = f"it was labelled by {source.label_column}{rather}."
            return source.labels, (note,), len(files.folders) > 1 and plain(label) in self._marks
        if not label and files.is_flat and self._by_stem:
            label = name_of(files.path.stem, files.path)
        if not label:
            raise _no_label(files, take.recordings[0].is_sound)
        notes = []
        if source:
            notes.append(f"{source.label_column} adds nothing to the label that its place gives.")
        if listed:
            notes.append(f"{listed.path.name} labels no stretch, so all was taken as {label!r}.")
        elif self._list:
            notes.append(f"it is not in {self._list.name}, so it was taken as {label!r}.")
        return (Span(0, math.inf, label),), tuple(notes), True


def without_numbers(takes: list[Take]) -> list[Take]:
    """Label both `on1.csv` and `on2.csv` as `on`, and a bare `take1.csv` as healthy."""
    found = []
    for take in takes:
        if take.is_numbered:
            label = " ".join(_LETTERS.findall(take.spans[0].label))
            label = HEALTHY if _NO_NAME.fullmatch(label) else label
            note = f"it was taken as {label!r}. To tell states apart, give each a subfolder."
            take = take.relabelled({span.label: label for span in take.spans}, note)
        found.append(replace(take, is_numbered=False))
    return spelled_alike(found) if any(take.is_numbered for take in takes) else takes


def spelled_alike(takes: list[Take]) -> list[Take]:
    """Merge classes such as `Off` and `off`, under the commoner spelling."""
    changes = _to_commoner(span.label for take in takes for span in take.spans)

    def changed(take: Take) -> Take:
        own = sorted({span.label for span in take.spans} & changes.keys())
        notes = (f"the label {label!r} was read as {changes[label]!r}." for label in own)
        return take.relabelled(changes, *notes)

    return list(map(changed, takes))


def grouped_alike(takes: list[Take]) -> list[Take]:
    """Merge groups such as `Ann` and `ann`, so that a speaker is held out whole in validation."""
    changes = _to_commoner(take.group for take in takes)
    return [replace(take, group=changes.get(take.group, take.group)) for take in takes]


def _to_commoner(names: Iterable[str]) -> dict[str, str]:
    counts = Counter(names)
    return respelled(counts, sorted(counts, key=lambda n: (counts[n], n), reverse=True))


def _labelling(take: Take) -> Recording | None:
    return next((recording for recording in take.recordings if recording.labels), None)


def _label_by_place(files: Files) -> str:
    """The label that a file's folder gives, or the `idle` of `idle.monday.csv`. It may be empty."""
    if files.folders:
        return files.folders[0]
    label, dot, _ = files.path.stem.partition(".")
    return name_of(label, files.path) if dot and files.is_flat else ""


def _columns_repeat_places(read: Read) -> bool:
    """Whether the label columns add nothing to the labels that folders and file names give.

    That is so when `busy/` has a 1 throughout and `calm/` a 0, or when a logger wrote 0 everywhere.
    """
    marks: dict[str, set[str]] = defaultdict(set)
    for files, take in read:
        if (source := _labelling(take)) and (place := _label_by_place(files)):
            marks[place].update(span.label for span in source.labels)
    if any(len(found) > 1 for found in marks.values()):
        return False
    distinct = {mark for found in marks.values() for mark in found}
    return len(distinct) in (1, len(marks))


def _refuse_numbered_takes(paths: list[Path]) -> None:
    """Refuse `punch1` and `punch2` beside `flex`, which may be two classes or three.

    A folder of only `speed1` and `speed2` is accepted, because those must be two classes.
    """
    bases = [_TAKE_NUMBER.sub("", path.stem) or path.stem for path in paths]
    for base in dict.fromkeys(bases):
        alike = {path.stem for path, own in zip(paths, bases, strict=True) if own == base}
        if len(alike) > 1 and (len(set(bases)) > 1 or base in alike):
            first, second, *_ = sorted(alike)
            raise PaciniError(
                f"{paths[0].parent}: {first!r} and {second!r} could be two classes, or two "
                f"numbered files of {base!r}. Put each class's files in a subfolder, or end its "
                f"name with a dot, as in {base}.1{paths[0].suffix}."
            )


def _refuse_decimal_names(paths: list[Path]) -> None:
    """Refuse a name such as `0.5hp`, whose dot may be a decimal point or may end a label.

    `speed1.1` is accepted if `speed1.2` is there too, because those are numbered takes.
    """
    stems = {path.stem for path in paths}
    for path in paths:
        label = path.stem.partition(".")[0]
        if _DECIMAL.match(path.stem) and not {f"{label}.1", f"{label}.2"} <= stems:
            raise PaciniError(
                f"{path}: its class could be {label!r}, or the dot could be a decimal point. "
                "Put each class's files in a subfolder that has its name."
            )


def _no_label(files: Files, is_sound: bool) -> PaciniError:
    remedy = f"or label stretches in Audacity, and export them beside it as {files.path.stem}.txt"
    column = "" if is_sound else "name a column with --label-column, "
    return PaciniError(
        f"{files.path} has no label. Move it into a subfolder named after its class, {column}"
        f"{remedy}. With --contexts, the first level of folders names contexts, not classes."
    )
