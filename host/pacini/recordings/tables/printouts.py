"""What a board prints to a serial monitor, rewritten line for line as a plain table."""

import re
from collections import Counter

import pandas as pd

# The Arduino serial monitor starts each line with a time, as in `12:00:00.010 ->`.
_STAMP = re.compile(r"^(\d\d:\d\d:\d\d[.:]\d+) ->", re.MULTILINE)
# Python prints `(0.1, 9.8)`, plotters take `x:0.1,y:9.8`, and sketches may print `0.1,9.8;`.
_TUPLE = re.compile(r"^ *[(\[](?= *[-+.\d]|nan)([^)\]\n]*)(?:[)\]],?)?", re.MULTILINE)
_NAME = re.compile(r"(?<![\w.:-])([A-Za-z]\w*) ?[:=] *(?=[-+.\d]|nan|inf|ovf)")
_STATEMENT = re.compile(r"(?=.*(\.|,.*,))[^;\t]*,[^;\t]*;\s*")
_END = re.compile(r";[ \t]*$", re.MULTILINE)


class Printout:
    """The text that surrounds the numbers on a file's lines, judged by one typical line."""

    def __init__(self, head: list[str]) -> None:
        lines = [line for line in head if line.strip()]
        line = typical = lines[len(lines) * 2 // 3] if lines else ""
        self.is_stamped = bool(_STAMP.search(line))
        line = _STAMP.sub("", line)
        self._is_tuple = bool(_TUPLE.match(line))
        self._is_ended = bool(_STATEMENT.fullmatch(line))
        names = _NAME.findall(line)
        is_named = len(names) == _count_values(line)
        self.names = names if is_named else []
        is_titled = len(names) == 1 and not is_named and _NAME.match(line.lstrip())
        self._title = names[0] if is_titled else ""  # In `Accel: 0.1,9.8` the title is `Accel`.
        # Two common kinds of line, such as `Accel: 1,2,3` and `Gyro: 4,5,6`, mean two sensors.
        alike = (other for other in lines if _count_values(other) == _count_values(typical))
        kinds = Counter(" ".join(_NAME.findall(other)) for other in alike)
        rare = max(len(lines) / 10, 3)
        self.sources = [kind for kind, count in kinds.items() if kind and count > rare]

    def plain(self, text: str) -> str:
        """The lines of `text`, with everything but their values and separators removed."""
        text = _STAMP.sub("", text) if self.is_stamped else text
        text = _TUPLE.sub(r"\1", text) if self._is_tuple else text
        text = _END.sub("", text) if self._is_ended else text
        if self._title:
            return re.sub(f"^ *{self._title} ?[:=] *", "", text, flags=re.MULTILINE)
        if not self.names:
            return text
        row = "^ *" + r"([^\s,;|]+[ \t,;|]+)".join(f"{name} ?[:=] *" for name in self.names)
        return re.sub(row, lambda match: "".join(match.groups()), text, flags=re.MULTILINE)


def _count_values(line: str) -> int:
    return len(re.findall(r"[^\s,;|]+", _NAME.sub("", line)))


def stamps_in(text: str, first_line: int) -> pd.Series:
    """The serial monitor's times, by line number."""
    found = enumerate(map(_STAMP.match, text.split("\n")), first_line)
    return pd.Series({line: stamp[1] for line, stamp in found if stamp}, dtype=object)
