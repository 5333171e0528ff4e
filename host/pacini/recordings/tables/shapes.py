"""Tables in which a row is not the next sample: it holds a window, or devices take turns."""

from collections import Counter

import numpy as np

from ...errors import PaciniError
from ...model.frontend import MOST_CHANNELS
from ..recording import ReadOptions
from . import names, thresholds
from .cells import Column, Table

MOST_COLUMNS = 1000
_MOST_WINDOW_COLUMNS = 50_000
WINDOW_REMEDY = (
    "If each line is a window, as NanoEdge AI Studio and Neuton take them, give --rate HZ and "
    "--window-per-line with the number of axes, such as 3."
)


def most_columns(options: ReadOptions) -> int:
    """How many columns a file may have."""
    return _MOST_WINDOW_COLUMNS if options.window_per_line else MOST_COLUMNS


def refuse_windows(table: Table, options: ReadOptions) -> None:
    """Refuse many numbered or unheaded columns, which are likelier a window than channels."""
    count = len(table.channels)
    if any(column.name for column in table.columns):
        stems = Counter(names.stem(channel.name) for channel in table.channels)
        del stems[None]
        frames = [n for n in stems.values() if n >= thresholds.FEWEST_NUMBERED]
        of_one_axis = MOST_CHANNELS if table.clocks else thresholds.WINDOW_OF_ONE_AXIS
        is_wide = sum(frames) >= (thresholds.WINDOW_OF_AXES if len(frames) > 1 else of_one_axis)
        is_meant = any(options.wants(channel.name) for channel in table.channels)
    else:
        is_wide = count > MOST_CHANNELS if table.clocks else count >= thresholds.SHORTEST_WINDOW
        is_meant = options.wants(f"column{count}")
    if is_wide and not is_meant:
        raise PaciniError(
            f"{table.path} has {count} values on each {table.row_word}. {WINDOW_REMEDY} "
            f"If they are {count} channels, give --window-per-line {count}."
        )


def axes_of(table: Table, count: int) -> dict[str, list[Column]]:
    """Each axis's name and its columns in order of time, where each line holds a window."""
    by_stem: dict[str | None, list[Column]] = {}
    for column in table.channels:
        by_stem.setdefault(names.stem(column.name), []).append(column)
    numbered = {stem: columns for stem, columns in by_stem.items() if stem and len(columns) > 1}
    if numbered and len(set(map(len, numbered.values()))) == 1:
        if len(numbered) == count:
            for column in set(table.channels).difference(*numbered.values()):
                table.leave_out(column, "is no part of the window")
            return numbered
        if len(numbered) > 1:
            raise PaciniError(
                f"{table.path} is headed as {len(numbered)} axes, not {count}. "
                f"Give --window-per-line {len(numbered)}."
            )
    if len(table.channels) % count or len(table.channels) < thresholds.FEWEST_WINDOW_FRAMES * count:
        raise PaciniError(
            f"{table.path} has {len(table.channels)} values on each {table.row_word}, which "
            f"are no window of {count} axes. Check --window-per-line, and name any column of "
            "labels with --label-column."
        )
    whole = [column for column in table.channels if (column.head % 1 == 0).all()]
    if table.rows >= thresholds.FEWEST_ROWS and whole in (table.channels[:1], table.channels[-1:]):
        raise PaciniError(
            f"{table.path}: {whole[0].title} alone holds whole numbers, and so is no sample. "
            f"If it holds labels, give --label-column {whole[0].at + 1}; if not, remove it."
        )
    return {f"column{at + 1}": table.channels[at::count] for at in range(count)}


def refuse_alternation(table: Table) -> None:
    """Refuse a table in which a column names devices or axes that take turns."""
    for column in table.columns:
        if column in (*table.clocks, table.label) or table.rows < thresholds.FEWEST_ROWS:
            continue
        if sources := _sources_in_turn(column, table):
            raise PaciniError(
                f"{table.path}: its rows are of {', '.join(sources)} in turn, as {column.title} "
                "shows, and so are not one signal. Save a row for each moment with a column for "
                "each channel, or each device in a file of its own."
            )


def refuse_unmarked_turns(table: Table) -> None:
    """Refuse axes or devices that take turns with no column to name them, if their means differ."""
    rows = min(table.rows, thresholds.TURN_ROWS)
    if table.clocks:
        count = round(rows / len(table.clocks[0].run_starts(rows)))
    else:
        count = 3 if len(table.channels) == 1 else 1
    if not 1 < count <= thresholds.MOST_SOURCES or table.rows < thresholds.FEWEST_ROWS * count:
        return
    for column in table.channels:
        turns = [column.values[at:rows:count].astype(float) for at in range(count)]
        deviation, apart = max(map(np.std, turns)), np.ptp(list(map(np.mean, turns)))
        if 0 < thresholds.LEVELS_APART * deviation < apart:
            raise PaciniError(
                f"{table.path}: {column.title} is at {count} levels in turn, as if its rows were "
                f"of {count} axes or devices. Save a column for each channel; or, if it is one "
                "signal, name the channels with --columns."
            )


def _sources_in_turn(column: Column, table: Table) -> list[str]:
    """The column's values, such as device names, if it shows rows that alternate; else none."""
    values = column.values[: thresholds.TURN_ROWS]
    if len(np.unique(values)) > thresholds.MOST_SOURCES or (values % 1 > 0).any():
        return []
    starts = column.run_starts(len(values))
    turns = np.array([column.text(row) for row in starts])
    sources = [str(source) for source in dict.fromkeys(turns)]
    count = len(sources)
    most = min(thresholds.MOST_SOURCES, len(turns) // thresholds.FEWEST_ROUNDS)
    if not 1 < count <= most or "" in sources:
        return []
    is_text = column.codes is not None
    if names.is_source(column.name) and (is_text or len(table.channels) > 1):
        return sources if len(turns) > len(values) / thresholds.LONGEST_NAMED_TURN else []
    if len(turns) < len(values) / thresholds.LONGEST_TURN or sources[0].startswith("0x"):
        return []
    is_cyclic = bool((turns[count:] == turns[:-count]).mean() > thresholds.CYCLIC_SHARE)
    rows = np.repeat(turns == sources[0], np.diff(starts, append=len(values)))
    others = (c.values[: len(values)].astype(float) for c in table.channels if c is not column)
    is_apart = any(0 < 2 * _roughness(other[rows]) < _roughness(other) for other in others)
    # One sign is not enough: a packet counter also cycles, and a status column is also text.
    return sources if [is_text, is_cyclic, is_apart].count(True) >= 2 else []


def _roughness(values: np.ndarray) -> float:
    return float(np.abs(np.diff(values)).mean()) if len(values) > 1 else 0
