"""What a board prints to a serial monitor, rewritten line for line as a plain table."""

import re

import pandas as pd

from .dialect import HEAD_LINES

_STAMP = re.compile(r"^(\d\d:\d\d:\d\d[.:]\d+) ->", re.MULTILINE)
_TUPLE = re.compile(r"^ *[(\[](?= *[-+.\d]|nan)([^)\]\n]*)(?:[)\]],?)?", re.MULTILINE)
_NAME = re.compile(r"(?<![\w.:-])([A-Za-z]\w*) ?[:=] *(?=[-+.\d]|nan|inf|ovf)")


def without_stamps(text: str) -> tuple[str, pd.Series | None]:
    """Takes off the Arduino monitor's `12:00:00.010 ->`, and gives those times by line number."""
    if not _STAMP.search(_typical_line(text)):
        return text, None
    found = enumerate(map(_STAMP.match, text.split("\n")), 1)
    return _STAMP.sub("", text), pd.Series({line: stamp[1] for line, stamp in found if stamp})


def without_brackets(text: str) -> str:
    """`(0.1, 9.8)`, as Python prints a tuple or a list."""
    return _TUPLE.sub(r"\1", text) if _TUPLE.match(_typical_line(text)) else text


def without_names(text: str) -> tuple[str, tuple[str, ...]]:
    """`x:0.1,y:9.8`, as serial plotters take it; and those names, where every row has the same."""
    line = _typical_line(text)
    names = _NAME.findall(line)
    if not names or len(names) != len(re.findall(r"[^\s,;]+", _NAME.sub("", line))):
        return text, ()
    row = re.compile("^ *" + r"([^\s,;]+[ \t,;]+)".join(f"{n} ?[:=] *" for n in names), re.M)
    return row.sub(lambda match: "".join(match.groups()), text), tuple(names)


def _typical_line(text: str) -> str:
    lines = [line for line in text[: 1 << 16].split("\n")[:HEAD_LINES] if line.strip()]
    return lines[len(lines) * 2 // 3] if lines else ""
