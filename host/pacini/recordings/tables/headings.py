"""Telling a table's headings from the titles, banners and comments around them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ...errors import PaciniError
from ...model import units
from . import thresholds
from .dialect import COMMENT, NUMBER, Dialect, cells_of, trimmed
from .names import has_axis, is_label, is_time

_MARK = re.compile(r"^ *(; *headers *,|#+|//|%|;(?=.*,))", re.IGNORECASE)
_UNIT = re.compile(r" ?[(\[]?([^\s,;|:=\"'()\[\]{}<>]++)[)\]]?( ?[:=])?")
MESSAGE = re.compile(r"[^\W\d]: ?[\w-]*\d|\b0x\w|>>>")  # A board that starts prints such text.
_BRACKETED = r"[(\[]([^()\[\]]+)[)\]]"


def find_headings(head: list[str], dialect: Dialect) -> list[str]:
    """The cells of the likeliest line of headings, joined to any row of units below it."""
    above = [line for line in head[: dialect.first_line] if re.search(r"\w", line)]
    rows = [_cells(line, dialect) for line in above]
    spaced = dialect.separator + " " in "".join(head[dialect.first_line :][:1])
    ranked = []
    for at, (line, row) in enumerate(zip(above, rows, strict=True)):
        fits = dialect.filled <= len(row) <= dialect.width
        familiar = sum(map(_is_familiar, row))
        wordy = any(" " in cell or cell.endswith((".", "!", ":")) for cell in row)
        prose = dialect.separator == " " or (", " in line and not spaced) or COMMENT.match(line)
        # A line may be one heading short, because R writes none above its row numbers.
        nearly = len(row) >= max(dialect.filled - 1, 2) and (familiar or not wordy)
        if not (fits or nearly or (familiar > 1 and len(row) >= dialect.numeric - 1)):
            continue
        if (wordy and prose and not familiar) or (at and _is_units(row, rows[at - 1])):
            continue
        is_message = any(map(NUMBER.fullmatch, row)) or MESSAGE.search(line)
        if familiar >= (1 if fits else 2) or not is_message:
            ranked.append((fits, min(familiar, 2), not COMMENT.match(line), not wordy, at))
    if not ranked:
        return []
    at = max(ranked)[-1]
    names = rows[at]
    if at + 1 < len(rows) and _is_units(rows[at + 1], names):
        below = [cell.strip("()[]-") for cell in rows[at + 1]] + [""] * len(names)
        pairs = zip(map(units.split_heading, names), below, strict=False)
        names = [f"{name} ({unit or stated})" for (name, stated), unit in pairs]
    for other in (*rows[at + 1 : at + 2], *rows[:at][-1:]):
        if len(set(filter(None, names))) < len(list(filter(None, names))) and len(other) > 1:
            names = _joined(names, other) if other in rows[at + 1 :] else _joined(other, names)
    return names


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of headings as one. An upper heading also spans the empty cells that follow it."""
    spanned = pd.Series([*upper, *[""] * len(lower)]).replace("", None).ffill().fillna("")
    pairs = zip(map(units.split_heading, spanned), map(units.split_heading, lower), strict=False)
    return [
        f"{f'{above} {below}'.strip()} ({unit or shared})"
        for (above, shared), (below, unit) in pairs
    ]


def printed_headings(shape: str, is_headed: bool) -> list[str]:
    """The heading of each value in a printed line, or only its unit if the file has headings."""
    titles, names, found = [""], [""], [""]  # In `Accel X: 1 g`, these are Accel, X and g.
    for text in re.split("[\0\1]", re.sub(r"\\[rnt]", " ", shape)):
        after = _UNIT.match(text) if len(names) > 1 else None
        if after and not (after[2] and names[-1]) and is_unit(unit := units.normal(after[1])):
            # A unit after three values, as in `1, 2, 3 g`, is that of all three.
            is_of_three = len(found) > 3 and not any(found[-3:]) and not units.factor(unit, "s")
            count, text = 3 if is_of_three else 1, text[after.end() :]
            found[-count:] = [unit] * count
        stated = [u for u in map(units.normal, re.findall(_BRACKETED, text)) if is_unit(u)]
        *_, before, name = ["", "", *re.findall(r"[^\W\d]\w*", re.sub(_BRACKETED, " ", text))]
        goes_on = name.casefold() in ("", "y", "z") and not before
        titles.append(titles[-1] if goes_on else before if name.casefold() in "xyz" else name)
        is_shared = goes_on and bool(titles[-1]) and not units.factor(found[-1], "s")
        found.append(stated[0] if stated else found[-1] if is_shared else "")
        names.append(name)
    if not names[1] and all(map(has_axis, names[-2:])):  # In `1 X, 2 Y`, names follow the values.
        titles, names = [*titles[1:], ""], [*names[1:], ""]
    titles, names, found, full = titles[1:-1], names[1:-1], found[1:-1], []
    for at, (title, name) in enumerate(zip(titles, names, strict=True)):
        group = [other for other, own in enumerate(titles) if own == title]
        if title and len(group) > 1 and not names[group[1]]:  # The title is of several values.
            name = f"{title} {'xyz'[group.index(at)] if len(group) == 3 else group.index(at) + 1}"
        elif name != title and (names.count(name) > 1 or units.names_field(f"{title} {name}")):
            name = f"{title} {name}".strip()
        is_number = re.findall("[\0\1]", shape)[at] == "\0"
        full.append(name or (f"column{at + 1}" if is_number else ""))
    is_named = any(names[len(names) > 1 :]) and all(full.count(n) == 1 for n in full if n)
    full = full if is_named and not is_headed else [""] * len(full)
    return [f"{name} ({unit})" for name, unit in zip(full, found, strict=True)]


def is_unit(unit: str) -> bool:
    """Whether a word beside a printed number, in its normal spelling, is a unit."""
    return units.is_known(unit) or unit in ("ut", "μt", "gauss")


def aligned(path: Path, headings: list[str], head: list[str], dialect: Dialect) -> list[str]:
    """Match too few headings to their columns, or refuse if it is unclear which have none."""
    if not 0 < len(headings) < dialect.filled:
        return headings
    lines = head[dialect.first_line :]
    rows = (cells_of(line, dialect.separator) for line in lines if not COMMENT.match(line))
    cells = pd.DataFrame(row[: dialect.filled] for row in rows if len(row) >= dialect.filled)
    spare = [cells[at] for at in cells.columns[len(headings) :]]
    spare = [column for column in spare if column.str.fullmatch(NUMBER).any()]
    is_shifted = not cells.empty and (has_axis(headings[0]) or _ends_in_labels(headings, cells))
    if not spare and not is_shifted:
        return headings
    first = pd.to_numeric(cells[0], errors="coerce").dropna().to_numpy()
    is_timed = is_time(units.split_heading(headings[0])[0])
    is_rising = len(first) and (first % 1 == 0).all() and (np.diff(first) > 0).all()
    if is_rising and (not is_timed or (np.diff(first) == 1).all()):
        return ["", *headings]  # R puts row numbers before the columns, and a logger its own clock.
    changes = ((column != column.shift()).sum() - 1 for column in spare)
    is_steady = all(thresholds.ROWS_A_CHANGE * count < len(cells) for count in changes)
    if is_steady or (is_timed and len(spare) == 1 and len(headings) > 2):
        return headings
    raise PaciniError(
        f"{path}, line {dialect.first_line + 1}: {dialect.filled} cells under {len(headings)} "
        f"headings ({', '.join(headings)}). Give each column a heading."
    )


def _ends_in_labels(headings: list[str], cells: pd.DataFrame) -> bool:
    """Whether the last heading names labels, but stands above values too varied to be labels."""
    return is_label(headings[-1]) and cells[len(headings) - 1].nunique() > len(cells) / 2


def _cells(line: str, dialect: Dialect) -> list[str]:
    line = _MARK.sub("", line).strip(" ")
    if dialect.separator != " " or '"' in line:
        return trimmed(cells_of(line, dialect.separator))
    padded = re.split(r"\s{2,}", line)
    return padded if len(padded) == dialect.filled else re.split(r"\s+(?![\s(\[])", line)


def _is_familiar(heading: str) -> bool:
    name, unit = units.split_heading(heading)
    return has_axis(name) or is_time(name) or is_label(name) or units.is_known(unit)


def _is_units(row: list[str], names: list[str]) -> bool:
    stated = [cell for cell in row if cell.strip("-")]
    known = [c for c in stated if units.is_known(units.normal(c.strip("()[]"))) or c[0] in "(["]
    return len(row) <= len(names) and 2 * len(known) > len(stated)
