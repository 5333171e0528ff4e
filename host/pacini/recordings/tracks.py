"""Audacity label tracks: `start <tab> end <tab> label`, in seconds."""

import re
import unicodedata
from pathlib import Path

from ..errors import PaciniError
from .decoding import head_of, open_text
from .recording import Span

MOST_BYTES = 16 << 20
# A track may overrun its recording by this share of its length, plus these seconds for a misclick.
_SLACK, _SLACK_S = 0.01, 0.5
_TIME = r"(\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?|[.,]\d+)"
_LINE = re.compile(rf"{_TIME}[\s;]+{_TIME}(?:[\s;]+(.*))?")
# This matches more than _LINE does, so that a damaged line is refused and not taken for a title.
_TWO_NUMBERS = re.compile(rf'"?-?{_TIME}"?(\t|\s*[\s,;|]\s*"?-?\.?\d)|[^\t]*\t"?{_TIME}"?\t')
# A frequency range (`\`) and a comment are skipped, but a spreadsheet's #REF! for a time is not.
_ASIDE = re.compile(r"\\|#(?![A-Z/0]{3,}[!?]?\t)")


def is_track(path: Path, beside_recording: bool) -> bool:
    """Whether a text file is a label track. Its labels may be numbers only beside a recording."""
    lines = [line.strip() for line in head_of(path).splitlines()]
    spans = [_span(line) for line in lines if _TWO_NUMBERS.match(line)]
    label = r"\d*$|.*[^\W\deE]" if beside_recording else r"[^\W\d]"
    return 10 * sum(bool(span and re.match(label, span.label)) for span in spans) > 9 * len(spans)


def read_track(path: Path) -> tuple[Span, ...]:
    """The labelled stretches in order. Stretches that touch and have one label are joined.

    Point labels are ignored, and a file of prose gives no stretches.
    """
    if path.stat().st_size > MOST_BYTES:
        raise PaciniError(
            f"{path} is over a label track's limit of {MOST_BYTES >> 20} MB. Split it."
        )
    with open_text(path) as file:
        text = file.read()
    found, started = [], False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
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
        if span.label and span.start_s < span.end_s:
            found.append((span, number))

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


def check_fit(path: Path, spans: tuple[Span, ...], seconds: float) -> tuple[str, ...]:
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
    if not (match := _LINE.fullmatch(line.replace('"', "") if line.startswith('"') else line)):
        return None
    start_s, end_s = (float(time.replace(",", ".")) for time in match.group(1, 2))
    label = unicodedata.normalize("NFC", match[3] or "").rstrip("\t;")
    label = label[1:-1] if re.fullmatch(r'".*"', label) else label  # Spreadsheets add quotes.
    return Span(start_s, end_s, label.strip()) if start_s <= end_s else None
