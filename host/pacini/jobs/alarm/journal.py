"""A board's journal as rows, from the bytes that the firmware's `journal.layout` describes."""

import struct
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from pacini_fw.journal import layout
from pacini_fw.journal.series import Content
from pacini_fw.kernels import meter_layout
from pacini_fw.kernels.wide_sums import OCTAVE
from pacini_fw.metered_pipeline import parts_of
from pacini_fw.teaching import records

from ...errors import PaciniError
from ...words import duration

HOUR = "hour"
_PARTS = (meter_layout.PARTS_OF_A_G,) * 2 + (
    meter_layout.PARTS_OF_A_MM_S,
    meter_layout.PARTS_OF_A_HZ,
)


class Row(NamedTuple):
    """An event with its reason as `detail`; or one state of an hour, named by `detail`.

    `time` is local, and None where the board's clock was not set. Every row has the number of the
    board's `start`, and the seconds `up_s` since then. An hour's time is that of its end.
    """

    time: str | None
    start: int
    up_s: int
    event: str
    detail: str
    seconds: int | None = None
    anomaly: float | None = None
    rms_g: float | None = None
    peak_g: float | None = None
    velocity_mm_s: float | None = None
    dominant_hz: float | None = None

    @property
    def when(self) -> str:
        """The time, or else how long after which start it was."""
        return self.time or f"start {self.start} + {duration(self.up_s)}"


class _Entry(NamedTuple):
    start: int
    up_s: int
    clock: int
    fields: list[Any]
    states: bytes  # An event has none.


def rows_of(files: Mapping[str, bytes], checkpoint: bytes) -> list[Row]:
    """The rows of a journal's files and of the hour that is under way, oldest first."""
    in_order = sorted(files, key=lambda name: int(name.rpartition("-")[2]))
    entries = [entry for name in in_order for entry in _entries_in(files[name])]
    entries += (one._replace(fields=one.fields[1:]) for one in _entries_in(checkpoint))
    entries.sort(key=lambda one: (one.start, one.up_s))
    rows: list[Row] = []
    for _, group in groupby(entries, lambda one: one.start):
        own = list(group)
        # A clock that was set later also tells the times of that start's earlier entries.
        started = next((one.clock - one.up_s for one in own if one.clock), None)
        for one in own:
            rows += _rows_for(one, one.clock or (started and started + one.up_s))
    hours = {row: row for row in rows if row.event == HOUR}
    return [row for row in rows if row.event != HOUR or hours[row] is row]


def _entries_in(content: bytes) -> Iterator[_Entry]:
    for _, record in records.intact_records(Content(content)):
        if records.version(record) != records.VERSION:
            raise PaciniError("The journal is from a newer Pacini. Upgrade this one.")
        values = records.values_of(record)
        start, up_s, clock = struct.unpack_from(layout.STAMP, values)
        yield _Entry(start, up_s, clock, records.fields_of(record), values[layout.STAMP_BYTES :])


def _rows_for(entry: _Entry, clock: int | None) -> Iterator[Row]:
    time = datetime.fromtimestamp(clock).isoformat(" ") if clock else None
    if entry.fields and not entry.states:
        yield Row(time, entry.start, entry.up_s, *entry.fields)
        return
    states = struct.iter_unpack(layout.STATE, entry.states)
    for name, (seconds, excess, *logs) in zip(entry.fields, states, strict=True):
        parts = zip(map(parts_of, logs), _PARTS, strict=True)
        quantities = (None if count is None else count / unit for count, unit in parts)
        anomaly = round(2 ** (excess / OCTAVE / 2), 3)
        yield Row(time, entry.start, entry.up_s, HOUR, name, seconds, anomaly, *quantities)
