"""Audacity label tracks: `start <tab> end <tab> label`, in seconds."""

import re
import unicodedata
from pathlib import Path

from ..errors import PaciniError
from .recording import Span

_LINE = re.compile(r"(\d+(?:[.,]\d*)?)\s+(\d+(?:[.,]\d*)?)(?:\s+(.*))?")


def read_track(path: Path) -> tuple[Span, ...]:
    """The labelled stretches in order, with those of one label that touch joined."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise PaciniError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    found = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("\\"):  # a backslash starts a label's frequency range
            continue
        match = _LINE.fullmatch(line)
        times = [float(time.replace(",", ".")) for time in match.group(1, 2)] if match else []
        if not match or times[0] > times[1]:
            raise PaciniError(
                f"{path}, line {number}: a label track has a start, an end and a label on each "
                "line. Export the labels from Audacity again, or rename this file."
            )
        if match[3] and times[0] < times[1]:
            found.append((Span(times[0], times[1], unicodedata.normalize("NFC", match[3])), number))

    spans: list[Span] = []
    for span, number in sorted(found):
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
