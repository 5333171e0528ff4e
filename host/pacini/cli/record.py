"""`pacini record`."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from ..errors import PaciniError
from ..model import units
from . import options as opt
from .messages import print_notice
from .output import note, print_json, say

if TYPE_CHECKING:
    from ..device.record import Capture

_METER_DB = 90  # A meter is full at this level above one count.


def record(
    data: opt.Data,
    label: Annotated[str, typer.Option(help="The class that this recording is of.")],
    seconds: Annotated[
        float, typer.Option(metavar="S", min=0.1, max=36000, help="Ctrl-C stops sooner, and saves.")
    ] = 20,
    port: opt.Port = "auto",
    board: opt.BoardName = None,
    pins: opt.Pins = None,
    drive: opt.Drive = None,
    sensor: opt.Sensor = None,
    rate: opt.SensorRate = None,
    columns: opt.Columns = "",
    as_json: opt.Json = False,
) -> None:
    """Save a board's raw samples as a recording of one class."""
    from ..deploy.boards import find_board
    from ..device.bare_firmware import install_if_missing
    from ..device.facts import facts_of
    from ..device.ports import stopped
    from ..device.record import Capture
    from ..recordings.writing import class_folder

    folder, named = class_folder(data, label), find_board(board) if board else None
    data.mkdir(parents=True, exist_ok=True)
    with stopped(port) as repl:
        facts = facts_of(repl)
        wired = facts.wired(named, pins)
        recording = Capture(repl, wired, sensor, rate, opt.column_names(columns))
        for text in recording.news:
            (note if as_json else say)(text)
        install_if_missing(repl, facts, recording.board, drive)
        meters = _Meters(recording, seconds)
        try:
            with suppress(KeyboardInterrupt), meters.display:
                recording.run(seconds, meters.watch)
            for name, samples in meters.late.items():
                print_notice({"event": "late", "sensor": name, "samples": samples})
        finally:
            saved = recording.save(folder, note)
            for one in () if as_json else saved:
                say("Wrote {path}: {seconds:.1f} s at {rate_hz:g} Hz.".format_map(one))
    if not saved:
        raise PaciniError("No sample came, so nothing was saved.")
    if as_json:
        print_json({"files": saved})


class _Meters:
    """Shows the time so far and each channel's level, if standard error is a terminal."""

    def __init__(self, recording: "Capture", seconds: float) -> None:
        console = Console(stderr=True)
        columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[text]}")
        self.display = Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        )
        self.recording = recording
        self.late: dict[str, int] = {}  # This counts each sensor's samples that were polled late.
        self._clock = self.display.add_task("Recording", total=seconds, text="")
        self._levels = [
            [self.display.add_task(c.name, total=_METER_DB, text="") for c in one.wanted.channels]
            for one in recording.pieces[0]
        ]

    def watch(self, message: dict[str, Any]) -> None:
        """Show a message from the board, whose samples the recording has taken in already."""
        import numpy as np

        if message.get("event") == "lost":
            print_notice(message)
        if "data" not in message:
            return
        sensor, done_s = message["sensor"], self.recording.seconds
        if "late" in message:
            self.late[self.recording.wirings[sensor].sensor.name] = message["late"]
        self.display.update(self._clock, completed=done_s, text=f"{done_s:.1f} s")
        track = self.recording.pieces[-1][sensor]
        rms = np.vstack(track.chunks[-8:]).std(axis=0)
        tasks, channels = self._levels[sensor], track.wanted.channels
        for task, channel, counts in zip(tasks, channels, rms, strict=True):
            unit = channel.unit if units.is_known(channel.unit) else "counts"
            level = counts / 2**channel.scale_bits
            text = f"{level:.{1 if level < 10 else 0}f} {unit} RMS"
            self.display.update(task, completed=20 * math.log10(1 + counts), text=text)
