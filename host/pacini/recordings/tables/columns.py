"""What a table's columns are: channels, times, labels, groups, or something to leave out."""

import re

import numpy as np

from ...errors import PaciniError
from ...model import units
from ..recording import GROUP_BY_PATH, NO_LABEL_COLUMN, ReadOptions, UnusableError
from . import names, thresholds, timing
from .cells import MOST_WORDS, Column, Table

# `A512` and `acc 512` may be samples, but `run1` and `Sensor 1` are names.
_LETTERED = re.compile(r"\W*(?:[A-Za-z]|[A-Za-z]+ ?(?=-|[1-9]\d\d))(-?\d+(?:\.\d+)?)\W*")


def give_roles(table: Table, options: ReadOptions) -> None:
    """Give each column the first role that fits it."""
    table.label = _label_column(table, options.label_column)
    if options.group_by not in GROUP_BY_PATH:
        table.group = _chosen(table, options.group_by, "--group-by")
    texts = []
    for column in (c for c in table.columns if c not in (table.label, table.group)):
        is_wanted = options.wants(column.name)
        may_be_first_clock = not table.clocks and not (table.channels and column.name)
        if names.is_label(column.name):
            table.leave_out(column, "holds labels that are not used")
        elif column.clock or timing.is_time_column(column.name, column.unit, column.head):
            table.clocks.append(column)
        elif np.isnan(column.values).all() and not (is_wanted or _hides_numbers(column)):
            texts += [column] if column.name or column.codes is not None else []
        elif is_wanted or table.rate_hz or len(table.columns) == 1:
            table.channels.append(column)
        elif _counts_rows(column):
            table.leave_out(column, "counts the rows")
            table.counter = table.counter or column
        elif may_be_first_clock and _rises(column):
            _take_as_time(table, column)
        elif names.is_time_part(column.name) and (column.head >= 0).all():
            table.leave_out(column, "holds a part of the time")
        elif names.is_identity(column.name) and _seldom_changes(column):
            table.leave_out(column, "tells who or what was recorded")
        else:
            table.channels.append(column)
    _settle_texts(table, texts)
    if table.stamps and not table.clocks:
        table.clocks.append(table.stamps)
    if not table.channels:
        raise UnusableError(
            table.path, "has no column of samples. Give it one of plain numbers for each channel."
        )


def settle_channels(table: Table, options: ReadOptions) -> None:
    """Name each channel. Drop a faulty extra column, such as a GPS's, and refuse other faults."""
    channels = table.channels
    unheaded = [channel for channel in channels if not channel.name]
    faults = {channel: channel.faults().mean() for channel in channels}
    sides = {c: "is partly empty or text" for c in channels if faults[c] and _is_side(c, faults)}
    if len(unheaded) < len(channels):
        sides |= dict.fromkeys(unheaded, "has no heading")
    for number, channel in enumerate(channels, 1):
        name = channel.name or f"column{number}"
        if channel in sides and not options.wants(name):
            table.leave_out(channel, sides[channel])
        else:
            channel.name = name
            sides.pop(channel, None)
    channels = [channel for channel in channels if channel not in sides]
    needed = [channel for channel in channels if options.wants(channel.name)] or channels
    taken = [channel.name.casefold() for channel in needed]
    for channel in needed:
        if taken.count(channel.name.casefold()) > 1:
            raise PaciniError(f"{table.path} has two columns named {channel.name!r}. Rename one.")
        table.check(channel, "Mend the {}, or leave the column out with --columns.")
        if channel in unheaded and _starts_with_a_date(channel):
            raise PaciniError(
                f"{table.path}, {table.place(0)}: {channel.text(0)} looks like the time of the "
                "start, not a sample. Remove the lines above the samples."
            )
    table.channels = [channel for channel in channels if not faults[channel]]
    table.notes += (
        f"{channel.name} holds whole numbers that seldom change. "
        f"If they are labels, give --label-column {channel.at + 1}."
        for channel in table.channels
        if not (table.label or options.columns) and _may_be_labels(channel, table.channels)
    )


def may_mark(at: int, name: str, options: ReadOptions) -> bool:
    """Whether a column may hold labels or groups, and so must be read as text."""
    asked = {_name_in(options.label_column), _name_in(options.group_by)} - {""}
    return names.is_label(name) or not asked.isdisjoint((name.casefold(), str(at + 1)))


def _label_column(table: Table, asked: str) -> Column | None:
    """The column of labels that was `asked` for, or else the one whose heading is likeliest."""
    if asked:
        return None if asked == NO_LABEL_COLUMN else _chosen(table, asked, "--label-column")
    found = [column for column in table.columns if names.is_label(column.name)]
    flags = [column for column in found if np.isin(column.head, (0, 1)).all()]
    if len(found) == len(flags) > 1 and np.all(sum(flag.head for flag in flags) == 1):
        raise PaciniError(
            f"{table.path} has a column for each class ({flags[0].name}, {flags[1].name}). "
            "Save the labels in one column, or name one with --label-column."
        )
    # Between equally likely headings, a column of words is preferred to one of numbers.
    return min(found, key=lambda c: (names.label_rank(c.name), c.codes is None), default=None)


def _name_in(asked: str) -> str:
    return units.split_heading(asked.strip())[0].casefold()


def _chosen(table: Table, asked: str, option: str) -> Column:
    """The column that has `asked` as its heading, or else as its position from 1."""
    name = _name_in(asked)
    found = [column for column in table.columns if column.name.casefold() == name]
    found += [column for column in table.columns if str(column.at + 1) == name]
    if not found:
        headings = ", ".join(column.name for column in table.columns[:20] if column.name)
        raise PaciniError(
            f"{table.path} has no column {asked!r}. Give {option} a position from 1 to "
            f"{len(table.columns)}{f', or one of: {headings}' if headings else ''}."
        )
    return found[0]


def _settle_texts(table: Table, texts: list[Column]) -> None:
    """Leave text out, unless it is an axis that stands still, as `A512` is beside two others."""
    headings = [column.name for column in table.columns]
    axes = [c for c in texts if not c.name or names.is_axis(c.name, headings)]
    axes = [c for c in axes if all(map(_LETTERED.fullmatch, [*c.words][1:] or [""]))]
    axes = axes if len(axes) == -len(table.channels) % 3 else []
    for column in texts:
        if is_axis := column in axes and len(column.words) < MOST_WORDS:
            numbers = [float(_LETTERED.sub(r"\1", word) or "nan") for word in column.words]
            column.values, column.codes = np.array(numbers)[column.codes], None
            table.channels = sorted([*table.channels, column], key=lambda one: one.at)
            table.notes.append(f"{column.title} was read as an axis, without its letters.")
        else:
            table.leave_out(column, "holds no numbers")
        if not table.label and (is_axis or 2 < len(column.words) < thresholds.MOST_LABELS):
            table.notes[-1] += f" If it holds labels, give --label-column {column.at + 1}."


def _take_as_time(table: Table, column: Column) -> None:
    """Use the column as the time. Drop steady, unnamed columns before it, which are IDs."""
    for earlier in [c for c in table.channels if not c.name and _seldom_changes(c)]:
        table.channels.remove(earlier)
        table.leave_out(earlier, "tells who or what was recorded")
    table.clocks.append(column)
    table.notes.append(f"{column.title} keeps rising, and was taken for the time.")


def _counts_rows(column: Column) -> bool:
    """Whether a column counts samples or packets. Some may be lost, or be another sensor's."""
    steps, fewest = np.diff(column.head), 3 if column.name else thresholds.FEWEST_ROWS
    if len(column.values) < fewest or (steps == 1).all():
        return len(column.values) >= fewest
    if not _rises(column) or (steps % 1 > 0).any():
        return False
    return names.is_count(column.name) or bool(np.nanmedian(steps) <= thresholds.COUNTER_STEP)


def _rises(column: Column) -> bool:
    """Whether a column rises throughout. No vibration does that, so it is probably a time."""
    is_full = len(column.values) >= thresholds.FEWEST_ROWS and np.isnan(column.head).mean() < 0.5
    return bool(is_full) and not units.is_known(column.unit) and timing.rises(column.head)


def _starts_with_a_date(column: Column) -> bool:
    """Whether the first value is a time since 1970 that dwarfs the samples below it."""
    head = column.head
    return len(head) > 2 and head[0] > 1e9 and head[0] > 1e3 * np.abs(head[2:]).max()


def _seldom_changes(column: Column) -> bool:
    head, changes = column.head, np.count_nonzero(np.diff(column.head))
    return bool((head % 1 == 0).all() and thresholds.ROWS_A_CHANGE * changes < len(head))


def _may_be_labels(column: Column, channels: list[Column]) -> bool:
    is_measured = column.unit or names.is_axis(column.name, [c.name for c in channels])
    is_stepped = _seldom_changes(column) and bool(np.ptp(column.head))
    return not is_measured and is_stepped and not all(map(_seldom_changes, channels))


def _hides_numbers(column: Column) -> bool:
    """Whether text touches the numbers of what may be an axis, which must not be left out."""
    fractions = sum(bool(re.search(r"\d[.,]\d", word)) for word in column.words)
    return fractions > thresholds.MOST_SOURCES and (not column.name or names.has_axis(column.name))


def _is_side(column: Column, faults: dict[Column, float]) -> bool:
    """Whether a faulty column is an extra that can be left out, such as a GPS's speed."""
    whole = [other for other in faults if not faults[other]]
    has_sibling = any(names.are_siblings(column.name, other.name) for other in whole)
    if not whole or has_sibling or _hides_numbers(column):
        return False

    def is_main(one: Column) -> bool:
        is_of_set = any(names.are_siblings(one.name, other.name) for other in faults)
        return not one.name or is_of_set or names.has_axis(one.name) or units.is_known(one.unit)

    is_sparse = faults[column] > thresholds.DAMAGED_SHARE
    return not is_main(column) or (is_sparse and any(map(is_main, whole)))
