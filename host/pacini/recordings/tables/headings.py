"""Telling a table's headings from the titles, banners and comments around them."""

import re

from ...model import units
from .dialect import COMMENT, NUMBER, Dialect, cells_of, trimmed
from .names import has_axis, is_label, is_time

_MARK = re.compile(r"^ *(; *headers *,|#+|//|%|;(?=.*,))", re.IGNORECASE)


def find_headings(head: list[str], dialect: Dialect) -> tuple[str, ...]:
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
        if familiar or not any(map(NUMBER.fullmatch, row)):
            ranked.append((fits, min(familiar, 2), not COMMENT.match(line), not wordy, at))
    if not ranked:
        return ()
    at = max(ranked)[-1]
    names = rows[at]
    if at + 1 < len(rows) and _is_units(rows[at + 1], names):
        below = [cell.strip("()[]-") for cell in rows[at + 1]] + [""] * len(names)
        pairs = zip(map(units.split_heading, names), below, strict=False)
        names = [f"{name} ({unit or stated})" for (name, stated), unit in pairs]
    return tuple(names)


def _cells(line: str, dialect: Dialect) -> list[str]:
    line = _MARK.sub("", line).strip(" ")
    if dialect.separator != " " or '"' in line:
        return trimmed(cells_of(line, dialect.separator))
    aligned = re.split(r"\s{2,}", line)
    return aligned if len(aligned) == dialect.filled else re.split(r"\s+(?![\s(\[])", line)


def _is_familiar(heading: str) -> bool:
    name, unit = units.split_heading(heading)
    return has_axis(name) or is_time(name) or is_label(name) or units.is_known(unit)


def _is_units(row: list[str], names: list[str]) -> bool:
    stated = [cell for cell in row if cell.strip("-")]
    known = [c for c in stated if units.is_known(units.normal(c.strip("()[]"))) or c[0] in "(["]
    return len(row) <= len(names) and 2 * len(known) > len(stated)
