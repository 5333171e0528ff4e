"""Tables of labels: a row for each clip, as ESC-50 has, or for each stretch, as Raven has."""

import re
from pathlib import Path

import pandas as pd

from ..errors import PaciniError
from ..model import units
from .recording import GROUP_BY_PATH, Span
from .tables import names, thresholds, timing
from .tables.sheets import read_sheet, text_of
from .tracks import Listed, in_order

# A heading takes the first role that it fits.
_ROLES = {
    "file": r"file(?! ?offset)|path|^fname$|^(clip|recording|audio|wav)( ?name)?$",
    "start": r"\b(start|begin|onset|from|tmin)",
    "end": r"\b(end|stop|offset|to\b|tmax)",
    "duration": r"\b(duration|length)\b",
    "label": r"\b(label|class)(e?s|id|name)?\b",
    "kind": r"^(category|annotation|target|activity( ?id)?|gesture|event|species)( name| type)?$",
    "name": r"^(name|state|tag|type)$",
    "note": r"note|comment|remark|^view$",
}
_IN_SAMPLES = re.compile("sample|index|frame|row")
_LONGEST_STEP_S = 0.05  # Rows that come faster than this are samples, and not stretches.


def is_label_table(path: Path, head: str) -> bool:
    """Whether a text starts as a table of labels, and not as prose or a recording's title does."""
    if (table := read_sheet(path, head, _roles_of)) is None or table.empty:
        return table is not None
    roles = _roles_of(list(table))
    if len(table) >= thresholds.FEWEST_ROWS and _holds_samples(table, roles):
        return False
    if "start" not in roles:  # A recording may have a column that repeats its own name.
        return bool(2 * _files_in(table, roles).nunique() > len(table))
    is_timed = table[roles["start"][0]].str.match(r"[-.]?\d").mean() > 0.5
    return bool(is_timed and (roles.keys() & {"label", "kind"} or _worded(table, 0.5)))


def read_label_table(path: Path, group_by: str) -> dict[str, Listed]:
    """What the table says of each file that it names, or of "" if it names none."""
    if (table := read_sheet(path, text_of(path), _roles_of)) is None:
        return {}
    roles, words = _roles_of(list(table)), _worded(table)
    others = [name for name in roles[""] if name and name in words]
    # Words are preferred to their codes.
    headed = sorted(roles.get("label", []) + roles.get("kind", []), key=lambda n: n not in words)
    if "file" not in roles and table.columns[0] in others and headed:
        return {}  # Its first column names the sources that a class's clips were cut from.
    # A list of files may say who or what recorded them, so only its heading shows a label.
    if not (choices := headed[:1] or ([] if "file" in roles else roles.get("name", others))):
        return {}
    if (surplus := table.index[table[""] != ""]).size or len(choices) > 1:
        fault = f", line {surplus[0]} has more cells than headings" if surplus.size else ""
        fault = fault or f": its labels could be in {' or '.join(choices)}"
        raise PaciniError(f"{path}{fault}. Give each row one label, under the heading `label`.")
    labels = table[choices[0]]
    in_samples, spans, found = False, {}, {}
    if "start" in roles:
        first, last = roles["start"][0], (roles.get("end") or roles["duration"])[0]
        starts, ends = (_times(path, table[name][labels != ""]) for name in (first, last))
        ends = ends if "end" in roles else starts + ends
        spans = dict(zip(starts.index, map(Span, starts, ends, labels[starts.index]), strict=True))
        in_samples = bool(_IN_SAMPLES.search(first))
    group = "fold" if not group_by else None if group_by in GROUP_BY_PATH else group_by.lower()
    for file, lines in table[labels != ""].groupby(_files_in(table, roles)).groups.items():
        own = in_order(path, [(spans[line], line) for line in lines if line in spans])
        if not spans and len({labels[line] for line in lines}) > 1:
            raise PaciniError(f"{path}, line {lines[-1]}: {file} has two labels. Keep one.")
        label = labels[lines[0]] if file and len(own) < 2 else ""
        fold = f"{group} {cell}" if group in table and (cell := table[group][lines[0]]) else ""
        found[file] = Listed(path, label, own, in_samples, fold, bool(file))
    return found


def _roles_of(headings: list[str]) -> dict[str, list[str]]:
    """The headings that have each role. It is empty if they are not those of a table of labels."""
    roles: dict[str, list[str]] = {}
    for heading in sorted(headings, key=lambda one: bool(_IN_SAMPLES.search(one))):  # Seconds win.
        name = " ".join(names.words(units.split_heading(heading)[0]))
        if names.has_axis(name) or re.fullmatch(r"[agm][xyz]|[\d ]+", name):
            return {}
        name = "start" if name == "time" and "duration" in headings else name
        role = next((role for role, mark in _ROLES.items() if re.search(mark, name)), "")
        roles.setdefault(role, []).append(heading)
    if "start" in roles and roles.keys() & {"end", "duration"}:
        return roles
    roles.pop("start", None)
    return roles if "file" in roles and roles.keys() & {"label", "kind"} else {}


def _holds_samples(table: pd.DataFrame, roles: dict[str, list[str]]) -> bool:
    """Whether the rows are a recording's, whose signals have names such as `audio` or `fan end`."""
    numbers = table.apply(lambda cells: pd.to_numeric(cells.str.replace(",", "."), errors="coerce"))
    if "start" not in roles:
        files = _files_in(table, roles)
        are_names = files.is_unique and files.str.isdigit().all()
        return bool(not are_names and numbers[files.name].notna().mean() > 0.5)
    starts = numbers[roles["start"][0]]
    lengths = numbers[roles["end"][0]] - starts if "end" in roles else numbers[roles["duration"][0]]
    steps = starts.diff() * (timing.stated_unit(*units.split_heading(starts.name)) or 1)
    is_backward = (lengths < 0).mean() > 0.1
    return bool(steps.between(0, _LONGEST_STEP_S, "right").mean() > 0.5 or is_backward)


def _files_in(table: pd.DataFrame, roles: dict[str, list[str]]) -> pd.Series:
    """The file that each row names, if any. Of several columns, one with suffixes is preferred."""
    columns = (table[name] for name in roles.get("file", ()))
    none = pd.Series("", table.index)
    return max(columns, key=lambda cells: cells.str.contains(r"\.\w+$").sum(), default=none)


def _worded(table: pd.DataFrame, share: float = 0) -> list[str]:
    """The headings of the columns in which over this share of the cells holds words."""
    return [name for name in table if table[name].str.contains(r"[^\W\deE]").mean() > share]


def _times(path: Path, cells: pd.Series) -> pd.Series:
    """A column's times, in seconds unless they count samples. They may be written as `1:05.5`."""
    cells = cells.str.replace(",", ".")
    unit = timing.stated_unit(*units.split_heading(cells.name)) or 1
    clock = pd.Series(timing.clock_seconds(cells, "seconds"), cells.index)
    times = (pd.to_numeric(cells.str.removesuffix("s"), errors="coerce") * unit).fillna(clock)
    if len(faults := cells[~(times >= 0)]):
        raise PaciniError(
            f"{path}, line {faults.index[0]}: {cells.name} holds {faults.iloc[0][:40]!r}. "
            "Give it in seconds from the recording's first sample."
        )
    return times
