"""What a board prints through a terminal, rewritten line for line as a plain table.

There is one rule. The usual line is a pattern of numbers and the text around them. Each line of
that pattern gives its numbers, and the text gives their names and units.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise, repeat
from operator import itemgetter
from pathlib import Path
from statistics import mode

from ...errors import PaciniError
from ...model import units
from . import thresholds
from .dialect import COMMENT, NUMBER, cells_of, separator_of, trimmed
from .headings import MESSAGE, is_unit, printed_headings
from .names import is_label

_DATE = r"(?:[A-Za-z]{3} +){0,2}(?:\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|(?<=[a-z ] )\d\d?)[ ,T_-]+"
_TIME = r"(?:\d\d?:\d\d?:\d\d?(?:[.:]\d+|,\d+(?=[\s\]);]))?|\d+:\d\d\.\d+)(?!\d)"
_MOMENT = rf"(?:{_DATE})?{_TIME}(?: ?[AP]M|Z|[-+]\d\d:\d\d)?"
_CODE = rf"{_MOMENT}|0x[\dA-Fa-f]+"  # These have digits, but are no samples.
# A terminal's time starts the line. Brackets may enclose it, and a mark such as `->` may follow.
_STAMP = (
    rf'(?:[\[(<]([^\])>\n]*?(?:{_TIME}|\d\d:\d\d))[^\])>\n]*[\])>]| *"?({_MOMENT})"?)'
    r"( *(?:-*>+|[:\u2192]|- ))? *([\t,;|]?)"
)
# This matches colours and stray bytes. A long run of zeros stays, since it shows lost data.
_CONTROL = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\1-\x08\x0e-\x1f]|(?<!\0)\0{1,4}(?!\0)")
# A sketch may end its rows as statements, as in `0.1,9.8;`, or as the items of a list.
_ENDED = re.compile(r"((?=.*(\.|,.*,))[^;\t]*,[^;\t]*;|.*[)\]}],)\s*")
_WORD = re.compile(r"(?i).*[:=>]|[xyz]|m?[gv]|m/s\S+")  # Among spaces, such a word is no label.
_AXIS = re.compile(r"(?i)(\b|_)[agm]?[xyz]\b")
# A steady cell is a number if it has one of these marks. Otherwise it is a state, such as `0.5 hp`.
_NO_LABEL = re.compile(
    r"\d\.\d(?!\d* ?(?i:hp|rpm|k?hz|k[gw])$)|[][<>(){}*=$]|[^\d]: *[-+]?\d+\W*$|^b'"
    r"|^ *[A-Za-z]-?\d+$|\d ?(m?[gGV]|m/s\S+)$"
)
# These digits end a name, as in `Sensor 1: 0.5` and `acc[0]=0.5`, unless they keep changing.
_TAG = r"(?<=[A-Za-z][ \[]| #)\d+\]? ?(?:\(\w+\))?(?:[:=]|->)(?! ?[-+.\d]+:)"
_REST_OF_CODE = r"(?!ms2)[A-Za-z]+\d|\.\d"  # `3A7` and `1.2.3` hold no number, but `9.8ms2` does.
_NO_POWER = r"(?<![\d^])(?<!/s)(?<![\d ]ms(?=2\b))"  # The 2 of `m/s2` is no number.
_LAST_WORD = re.compile(r"(?<=[ :=])[^\W\d_]\w*$")
_HEX = re.compile(r" *[\dA-Fa-f]{6}[-\dA-Fa-f]*")
# A cell of text may have a name and quotes, as `"label": "idle"}` has.
_TEXT = r"""[ {{(\[]*(?:["']?\w+["']? *[:=] *(?![\d]))?["']?([^{0}\n]*?)["'}})\] ;]*"""


class Printout:
    """How a file's lines become plain rows, judged by its first lines. A table stays as it is.

    The *shape* of a text is that text with a zero byte for each number, and a one for each code.
    """

    def __init__(self, path: Path, head: list[str]) -> None:
        self.headings: list[str] = []
        self._path, self._row = path, re.compile("")
        text, self._controls = _CONTROL.subn("", "\n".join(head))
        lines = [line for line in text.split("\n") if line.strip() and "\0" not in line]
        rows = [line for line in lines if not COMMENT.match(line)]
        lines = rows if 10 * len(rows) > len(lines) else lines  # A sketch may start rows with `#`.
        stamps = [found for line in lines if (found := re.match(_STAMP, line))]
        self.is_stamped = 2 * len(stamps) > len(lines) and not _is_a_column(stamps)
        if self.is_stamped:
            lines = [re.sub(f"^{_STAMP}", "", line) for line in lines]
        self._is_ended = bool(lines and _ENDED.fullmatch(_usual(lines)))
        lines = [line.rstrip(",; ") for line in lines] if self._is_ended else lines
        body = [line for line in lines[len(lines) // 3 :] if re.search(r"\d", line)]
        if body and not all(map(_is_number, cells_of(_usual(body), separator_of(body)))):
            self._learn(lines[: len(lines) // 3], body[-thresholds.PATTERN_LINES :])

    def plain(self, text: str) -> tuple[str, list[str]]:
        """The lines of `text` with only their values, and the terminal's time for each line."""
        text, stamps = _CONTROL.sub("", text) if self._controls or "\0" in text else text, []
        if self.is_stamped:
            found = re.findall(rf"(?m)^(?:{_STAMP})?(.*)", text)
            stamps, text = [one[0] or one[1] for one in found], "\n".join(one[-1] for one in found)
        text = re.sub(r"(?m)[,;][ \t]*$", "", text) if self._is_ended else text
        if not self._row.pattern:
            return text, stamps
        found, strays = self._row.findall(text), defaultdict(list)
        lines = list(map(self._separator.join, map(itemgetter(slice(-1)), found)))
        for at in [at for at, row in enumerate(found) if row[-1] or not any(row)]:
            lines[at] = line = found[at][-1].replace('"', "")
            if "\0" in (shape := self._shape(line)) and not COMMENT.match(line):
                strays[shape.replace(" ", "")].append(line)
                lines[at] = "?"  # Its numbers are no samples, so it is left out as text is.
        most = max(strays.values(), key=len, default=[])
        if len(most) > max(thresholds.STRAY_SHARE * len(lines), thresholds.STRAY_LINES):
            raise PaciniError(
                f"{self._path}: lines of several kinds come in turn, and {most[0][:60]!r} is not "
                "like the usual one. Print the values of one moment on one line, in one form."
            )
        return "\n".join(lines), stamps

    def _learn(self, above: list[str], body: list[str]) -> None:
        """Make the pattern of a row, unless the numbers already have cells to themselves."""
        separator = separator_of(body)
        columns = _columns([cells_of(line, separator) for line in body])
        mark = "," if _has_decimal_commas("\n".join(body)) else r"\."
        value = rf"(?>[-+]?(?:\d+(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?)"
        tags = {tuple(re.findall(_TAG, line)) for line in body}
        no_tag = f"(?!{_TAG})" if len(tags) <= thresholds.MOST_SOURCES else ""
        self._numbers = re.compile(rf"(?<![\w.^])(?<![\w^]-){no_tag}{value}(?!{_REST_OF_CODE})")
        rows, usual = (cells_of(line, separator) for line in above), list(map(_usual, columns))
        heading = next((row for row in rows if _is_heading(row, usual)), [])
        if not heading:
            self._count_glued_digits(body, re.compile(rf"{_NO_POWER}{value}(?!\w*\"?[:=])"))
        names = [*heading, *["?" if heading else ""] * len(columns)]
        is_worded = separator == " " and any(map(_WORD.fullmatch, usual))
        if not is_worded and not any(map(self._wraps, columns, names)):
            return
        is_one_cell = separator == " " or separator == mark
        self._separator = ";" if separator == mark else separator
        slots = {
            "\0": rf"({value}|[-+]?(?i:nan|inf|ovf|null|none))",
            "\1": f"({_CODE}|[^\\W\\d]\\w*)",
        }
        space, parts, shapes = " *+" if separator == "\t" else r"[^\S\n]*+", [], []
        columns = _columns([[line] if is_one_cell else line.split(separator) for line in body])
        for cells, above_it in zip(columns, chain(names, repeat("")), strict=False):
            if is_read := is_one_cell or self._wraps(cells, above_it):
                shapes.append(mode(" ".join(self._shape(cell).split()) for cell in cells))
                word = _LAST_WORD.search(shapes[-1]) if is_one_cell else None
                if word and not is_unit(units.normal(word[0])):  # It may be a label, and change.
                    shapes[-1] = shapes[-1][: word.start()] + "\1"
                tokens = re.findall(r"\w+|\S", shapes[-1])
                parts.append(space.join(["", *(slots.get(t) or re.escape(t) for t in tokens), ""]))
            else:
                is_number = _is_number(_usual(cells))
                name = re.match(r"\W*[^\W\d]\w*\W*?[:=]", _usual(cells))
                shapes.append("\0" if is_number else f"{name[0] if name else ''}\1")
                parts.append(rf"([^{separator}\n]*)" if is_number else _TEXT.format(separator))
        row = re.escape(separator).join(parts) + (r"[^\d\n]*" if is_read else "")
        self._separator = "\t" if is_one_cell and "\1" in shapes[0] else self._separator
        self._row = re.compile(rf"^(?:{row}|(.*))$", re.MULTILINE)
        is_headed = len(heading) == len(usual) and any(map(_is_number, usual[1:]))
        self.headings = printed_headings(",".join(shapes), is_headed)

    def _shape(self, text: str) -> str:
        return self._numbers.sub("\0", re.sub(rf"(?<![\w.]){_CODE}", "\1", text))

    def _count_glued_digits(self, lines: list[str], glued: re.Pattern[str]) -> None:
        """Take digits after a letter for a number if they keep changing, unlike `imu2`'s."""
        before, apart, self._numbers = list(map(self._shape, lines)), self._numbers, glued
        after = list(map(self._shape, lines))
        varies = len(set(before)) > len(set(after)) + 1 and _changes(before) > _changes(after) + 0.1
        self._numbers = glued if varies or "\0" not in _usual(before) else apart

    def _wraps(self, cells: Sequence[str], heading: str) -> bool:
        """Whether a column's cells are numbers amid text, and not labels, codes or times."""
        if _is_number(usual := _usual(cells)) or _HEX.fullmatch(usual) or is_label(heading):
            return False
        shapes = [self._shape(cell).replace(" ", "") for cell in cells]
        if "\0" not in (shape := mode(shapes)):
            return False
        if heading:  # A state such as `0.5 hp` seldom changes, and a code's shape often does.
            is_moving = _changes(cells) > 0.25 or _AXIS.search(heading) is not None
            return (
                is_moving and _changes(shapes) < 0.2 and not re.search("\0(.*\0|[:/-]\\d)", shape)
            )
        is_moving = thresholds.ROWS_A_CHANGE * _changes(cells) > 1
        return is_moving or bool(_NO_LABEL.search(usual))


def _is_a_column(stamps: list[re.Match[str]]) -> bool:
    """Whether the times are a table's own first column, and were not put there by a terminal."""
    stamp, rests = stamps[len(stamps) // 2], [one.string[one.end() :] for one in stamps]
    is_bare = stamp[2] and not stamp[3] and (stamp[4] or not re.search(r"[:=(\[<]", _usual(rests)))
    is_single = re.fullmatch(r"[^\s,;|]*|-?\d+,\d+", _usual(rests))
    return bool(is_bare and (is_single or (stamp[4] or " ") == separator_of(rests)))


def _is_heading(cells: list[str], usual: list[str]) -> bool:
    """Whether these cells are words above the columns, and unlike the `usual` cells there."""
    is_row = list(map(_kind, cells)) == list(map(_kind, usual))
    is_prose = MESSAGE.search(line := ",".join(cells)) or re.search(r"\d\.\d|(^|,)-?\d+(,|$)", line)
    fewest = min(max(len(usual) - 1, 2), thresholds.SURE_HEADINGS)
    return fewest <= len(trimmed(cells)) <= len(usual) and not (is_row or is_prose)


def _is_number(cell: str) -> bool:
    """Whether a cell is one number. Commas may mark its decimals or thousands, but not a list."""
    return bool(NUMBER.fullmatch(cell.strip())) and not re.search(r",.*,|\.\d?\d,|,\d?\d\.", cell)


def _has_decimal_commas(text: str) -> bool:
    is_list = re.search(r"\d\.\d|\d,-\d|\d,\d+,\d", text)
    return not is_list and bool(re.search(r"\d,0\d|\d,\d.*\d,\d", text))


def _columns(rows: list[list[str]]) -> list[tuple[str, ...]]:
    width = mode(map(len, rows))
    return list(zip(*(row for row in rows if len(row) == width), strict=True))


def _usual(cells: Sequence[str]) -> str:
    """A cell of the commonest kind, which is so neither a fault nor part of a message."""
    kinds = list(map(_kind, cells))
    return cells[kinds.index(mode(kinds))]


def _kind(text: str) -> str:
    return re.sub(r"[-+\d\s.]+", "", text)


def _changes(cells: Sequence[str]) -> float:
    """The share of the cells that differ from the one before."""
    return sum(a != b for a, b in pairwise(cells)) / len(cells)
