"""What a table's columns are: channels, times, labels, or something to leave out."""

from dataclasses import dataclass, field

import numpy as np

from ...errors import PaciniError
from ...model import units
from ..recording import ReadOptions, UnusableError
from . import marks, names, thresholds, timing
from .cells import Column, Table


@dataclass
class Roles:
    """The columns that are used, and notes on the rest."""

    channels: list[Column] = field(default_factory=list)
    clocks: list[Column] = field(default_factory=list)
    label: Column | None = None
    group: Column | None = None
    notes: list[str] = field(default_factory=list)

    def leave_out(self, column: Column, why: str) -> None:
        """Note that a column is not used. `why` continues a sentence that starts with its title."""
        self.notes.append(f"{column.title} {why}, and was left out.")


def roles_of(table: Table, options: ReadOptions) -> Roles:
    """Give each column the first role that fits it."""
    roles = Roles(
        label=marks.label_column(table, options.label_column),
        group=marks.group_column(table, options.group_by),
    )
    for column in (c for c in table.columns if c not in (roles.label, roles.group)):
        is_wanted = options.wants(column.name)
        may_be_first_clock = not roles.clocks and not (roles.channels and column.name)
        if names.is_label(column.name):
            roles.leave_out(column, "holds labels that are not used")
        elif column.clock or timing.is_time_column(column.name, column.unit, column.head):
            roles.clocks.append(column)
        elif np.isnan(column.values).all() and not is_wanted:
            if column.name or column.codes is not None:
                roles.leave_out(column, "holds no numbers")
                if not roles.label and 2 < len(column.words) < thresholds.MOST_LABELS:
                    roles.notes[-1] += f" If it holds labels, give --label-column {column.at + 1}."
        elif is_wanted or table.rate_hz or len(table.columns) == 1:
            roles.channels.append(column)
        elif _counts_rows(column):
            roles.leave_out(column, "counts the rows")
        elif may_be_first_clock and _rises(column):
            _take_as_time(roles, column)
        elif names.is_time_part(column.name) and (column.head >= 0).all():
            roles.leave_out(column, "holds a part of the time")
        elif names.is_identity(column.name) and _seldom_changes(column):
            roles.leave_out(column, "tells who or what was recorded")
        else:
            roles.channels.append(column)
    if table.stamps and not roles.clocks:
        roles.clocks.append(table.stamps)
    if not roles.channels:
        raise UnusableError(
            table.path, "has no column of samples. Give it one of plain numbers for each channel."
        )
    return roles


def settle_channels(table: Table, roles: Roles, options: ReadOptions) -> None:
    """Name each channel. Drop a faulty extra column, such as a GPS's, and refuse other faults."""
    channels = roles.channels
    unheaded = [channel for channel in channels if not channel.name]
    faults = {channel: channel.faults().mean() for channel in channels}
    sides = {c: "is partly empty or text" for c in channels if faults[c] and _is_side(c, faults)}
    if len(unheaded) < len(channels):
        sides |= dict.fromkeys(unheaded, "has no heading")
    for number, channel in enumerate(channels, 1):
        name = channel.name or f"column{number}"
        if channel in sides and not options.wants(name):
            roles.leave_out(channel, sides[channel])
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
    roles.channels = [channel for channel in channels if not faults[channel]]
    roles.notes += (
        f"{channel.name} holds whole numbers that seldom change. "
        f"If they are labels, give --label-column {channel.at + 1}."
        for channel in roles.channels
        if not (roles.label or options.columns) and _may_be_labels(channel, roles.channels)
    )


def _take_as_time(roles: Roles, column: Column) -> None:
    """Use the column as the time. Drop steady, unnamed columns before it, which are IDs."""
    for earlier in [c for c in roles.channels if not c.name and _seldom_changes(c)]:
        roles.channels.remove(earlier)
        roles.leave_out(earlier, "tells who or what was recorded")
    roles.clocks.append(column)
    roles.notes.append(f"{column.title} keeps rising, and was taken for the time.")


def _counts_rows(column: Column) -> bool:
    fewest = 3 if column.name else thresholds.FEWEST_ROWS
    return len(column.values) >= fewest and bool((np.diff(column.head) == 1).all())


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


def _is_side(column: Column, faults: dict[Column, float]) -> bool:
    """Whether a faulty column is an extra that can be left out, such as a GPS's speed."""
    whole = [other for other in faults if not faults[other]]
    if not whole or any(names.are_siblings(column.name, other.name) for other in whole):
        return False

    def is_main(one: Column) -> bool:
        has_sibling = any(names.are_siblings(one.name, other.name) for other in faults)
        return not one.name or has_sibling or names.has_axis(one.name) or units.is_known(one.unit)

    is_sparse = faults[column] > thresholds.DAMAGED_SHARE
    return not is_main(column) or (is_sparse and any(map(is_main, whole)))
