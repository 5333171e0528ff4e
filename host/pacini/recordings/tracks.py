"""Labelled stretches, and Audacity's tracks of them: `start <tab> end <tab> label`."""

import math
import re
import unicodedata
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import PaciniError
from .recording import Span
from .tables.sheets import text_of

# A track may overrun its recording by this share of its length, plus these seconds for a misclick.
_SLACK, _SLACK_S = 0.01, 0.5
_TIME = r"(\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?|[.,]\d+)"
_LINE = re.compile(rf"{_TIME}[\s;]+{_TIME}(?:[\s;]+(.*))?")
_WITH_COMMAS = re.compile(r"(\d*\.?\d+), *(\d*\.?\d+), *([^\d\s,-][^,]*)")
# This matches more than _LINE does, so that a damaged line is refused and not taken for a title.
_TWO_NUMBERS = re.compile(rf'"?-?{_TIME}"?(\t|\s*[\s,;|]\s*"?-?\.?\d)|[^\t]*\t"?{_TIME}"?\t')
# A frequency range (`\`) and a comment are skipped, but a spreadsheet's #REF! for a time is not.
_ASIDE = re.compile(r"\\|#(?![A-Z/0]{3,}[!?]?\t)")


class Listed(NamedTuple):
    """What the file `path` says of a take: its label, its labelled stretches, or neither."""

    path: Path
    label: str = ""
    spans: tuple[Span, ...] = ()
    in_samples: bool = False  # If so, `spans` count samples and not seconds.
    group: str = ""
    is_of_list: bool = False  # It is from a table with a column of file names.
    is_for_testing: bool = False

    def fitted(self, rate_hz: float, seconds: float) -> tuple[tuple[Span, ...], tuple[str, ...]]:
        """The stretches of a take that lasts `seconds`, and notes. Refuses those that misfit."""
        unit = 1 / rate_hz if self.in_samples else 1
        spans = tuple(Span(start * unit, end * unit, label) for start, end, label in self.spans)
        # A clip's one row may tell where it was cut from a longer recording, as UrbanSound8K's do.
        if self.label and all(end - start > 0.9 * seconds for start, end, _ in spans):
            return (Span(0, math.inf, self.label),), ()
        return spans, _check_fit(self.path, spans, seconds) if spans else ()


def is_track(head: str, beside_recording: bool) -> bool:
    """Whether a text is a label track. Its labels may be numbers only beside a recording."""
    lines = [line for line in map(str.strip, head.splitlines()[:100]) if _TWO_NUMBERS.match(line)]
    label = r"\d*$|.*[^\W\deE]" if beside_recording else r"[^\W\d]"
    spans = [span for span in map(_span, lines) if span and re.match(label, span.label)]
    overlaps = sum(
        a.start_s < b.end_s and b.start_s < a.end_s - _SLACK_S for a, b in pairwise(spans)
    )
    return 10 * len(spans) > 9 * len(lines) and 2 * overlaps < len(spans)


def read_track(path: Path) -> tuple[Span, ...]:
    """The labelled stretches in order. A file of prose gives none."""
    found, started = [], False
    for number, line in enumerate(map(str.strip, text_of(path).split("\n")), 1):
        started = started or bool(_TWO_NUMBERS.match(line))
        if "\0" in line or (started and "\N{REPLACEMENT CHARACTER}" in line):
            raise PaciniError(f"{path}, line {number}: this is not UTF-8 text. Save it as UTF-8.")
        if not line or _ASIDE.match(line) or not started:
            continue
        if not (span := _span(line)):
            raise PaciniError(
                f"{path}, line {number}: a label track has a start, an end and a label on each "
                "line. Export the labels from Audacity again, or rename this file."
            )
        found.append((span, number))
    return in_order(path, found)


def in_order(path: Path, found: list[tuple[Span, int]]) -> tuple[Span, ...]:
    """Sort stretches, each given with its line. Those that touch and have one label are joined."""
    spans: list[Span] = []
    for span, number in sorted(found):
        if span.end_s < span.start_s:
            raise PaciniError(f"{path}, line {number}: it ends before it starts. Mend its times.")
        if not span.label or span.start_s == span.end_s:
            continue
        if spans and span.label == spans[-1].label and span.start_s <= spans[-1].end_s:
            spans[-1] = spans[-1]._replace(end_s=max(span.end_s, spans[-1].end_s))
        elif spans and span.end_s <= spans[-1].end_s:
            raise PaciniError(
                f"{path}, line {number}: {span.label!r} lies inside {spans[-1].label!r}. "
                "A moment can have one label: split the outer one."
            )
        else:
            spans.append(span)
    return tuple(spans)


def _check_fit(path: Path, spans: tuple[Span, ...], seconds: float) -> tuple[str, ...]:
    """Refuse a track that does not fit a recording of `seconds`. A slight overrun gives a note."""
    end_s = spans[-1].end_s
    if spans[0].start_s < seconds and end_s <= seconds * (1 + _SLACK) + _SLACK_S:
        return ()
    if spans[-1].start_s < seconds and end_s <= 2 * seconds:
        return (
            f"{path.name} labels up to {end_s:g} s, but the recording ends at {seconds:.4g} s.",
        )
    in_ms = 0.1 < end_s / 1000 / seconds <= 1 + _SLACK
    remedy = (
        "Its times look like milliseconds: give them in seconds."
        if in_ms
        else "Give its times in seconds from the recording's first sample, remove the stretches "
        "that were not recorded, and check --rate."
    )
    raise PaciniError(
        f"{path} does not fit its recording, which lasts {seconds:.4g} s: {spans[-1].label!r} "
        f"runs from {spans[-1].start_s:g} to {end_s:g} s. {remedy}"
    )


def _span(line: str) -> Span | None:
    line = line.replace('"', "") if line.startswith('"') else line
    if not (match := _LINE.fullmatch(line) or _WITH_COMMAS.fullmatch(line)):
        return None
    start_s, end_s = (float(time.replace(",", ".")) for time in match.group(1, 2))
    label = unicodedata.normalize("NFC", match[3] or "").rstrip("\t;")
    label = label[1:-1] if re.fullmatch(r'".*"', label) else label  # Spreadsheets add quotes.
    return Span(start_s, end_s, label.strip()) if start_s <= end_s else None
