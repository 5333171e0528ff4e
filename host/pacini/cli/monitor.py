"""`pacini monitor`."""

import math
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from ..errors import PaciniError
from ..messages import later
from ..recordings.recording import ReadOptions
from . import options as opt
from .monitor_log import open_log
from .output import note_changes, note_event, print_message

if TYPE_CHECKING:
    from ..device.link import Errand, Link, Message
    from ..recordings.clips import Clip
    from .monitor_clipping import Clipping

_QUIET_S = 1
_LONGEST_PAUSE_S = 2  # a board gives up a replay that falls silent


def monitor(
    port: opt.Port = "auto",
    replay: opt.Replay = None,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    context: opt.Context = None,
    seconds: opt.Duration = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also add each result to this CSV file.")
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Print lines, even on a terminal.")
    ] = False,
    as_json: opt.Json = False,
) -> None:
    """Show a board's results as they come, until Ctrl-C."""
    from rich.live import Live

    from ..device.link import Link
    from ..device.ports import connect
    from .monitor_clipping import Clipping
    from .monitor_state import BoardState
    from .monitor_view import view

    with suppress(KeyboardInterrupt), ExitStack() as stack:
        link = Link(stack.enter_context(connect(port)).serial)
        status = link.greet()
        if context:
            link.set_context(None if context == "auto" else context)
        reading = opt.reading(rate, label_column, window_per_line)
        clips = clips_to_replay(status, replay, reading, unit)
        state, console = BoardState(status), Console()
        write_log = stack.enter_context(open_log(log)) if log else None
        clipping = None  # A replay's clipping is the host's doing, and has been noted.
        if clips:
            stack.callback(_end_replay, link)
        else:
            clipping = Clipping(link, status)
            stack.callback(_note_totals, link, status, clipping)

        live = None
        if sys.stdout.isatty() and console.is_interactive and not (plain or as_json):
            live = stack.enter_context(Live(view(state), console=console, auto_refresh=False))

        def redraw() -> Iterator["Message"]:
            if live:
                yield from state.refresh(link)
                live.update(view(state), refresh=True)
            elif clipping:
                yield from clipping.refresh()

        news = _messages(link, status, clips, redraw)
        if seconds and not clips and status["streams"][0].get("rest_hops"):
            news, seconds = _for(news, seconds), None
        for message in _lasting(_paced(news) if live and clips else news, seconds):
            if write_log and "event" not in message:
                write_log(message)
            if live:
                state.hear(message)
                live.update(view(state))
            else:
                print_message(clipping.added_to(message) if clipping else message, as_json)


def clips_to_replay(
    status: "Message", replay: Path | None, reading: ReadOptions, unit: str = ""
) -> list["Clip"]:
    """The file `replay` in the counts of the board whose `status` this is.

    With no file there are no clips, and a board that has no sensor raises PaciniError.
    """
    from ..device.link import inputs_in
    from ..recordings.for_model import read_clip

    if not replay:
        if not status["sensors"]:
            raise PaciniError("The board has no sensor. Feed it a recording with --replay FILE.")
        return []
    clips = read_clip(replay, inputs_in(status), status["streams"][0]["hops"], reading, unit)
    note_changes(clips)
    return clips


def _messages(
    link: "Link", status: "Message", clips: list["Clip"], errand: "Errand"
) -> Iterator["Message"]:
    """Results and events. A replay's results are timed from the start of its file.

    While a live board is silent, an empty message comes now and then.
    """
    for clip in clips:
        yield from (later(message, clip.start_s) for message in link.replay(clip, errand=errand))
    if not clips:
        yield from ({"event": "unplugged", **s} for s in status["sensors"] if s["problem"])
        if raised := (status.get("alarm") or {}).get("raised"):
            yield raised
        elif why := status.get("not_healthy"):
            yield {"event": "not healthy", "why": why}
        yield from link.live(lambda: chain(errand(), [{}]), _QUIET_S)


def _paced(messages: Iterable["Message"]) -> Iterator["Message"]:
    """No faster than they were recorded, so that the eye can follow."""
    last = None
    for message in messages:
        if "t" in message:
            if last:
                ahead_s = message["t"] - last[0] - (time.monotonic() - last[1])
                time.sleep(min(max(ahead_s, 0), _LONGEST_PAUSE_S))
            last = message["t"], time.monotonic()
        yield message


def _lasting(messages: Iterable["Message"], seconds: float | None) -> Iterator["Message"]:
    """Until results span `seconds`; or until the rest of that has passed with a sensor down."""
    first_s, left_s, deadline = None, seconds or math.inf, math.inf
    for message in messages:
        if message:
            yield message
        if "t" in message:
            first_s = message["t"] if first_s is None else first_s
            left_s, deadline = (seconds or math.inf) - (message["t"] - first_s), math.inf
            if left_s <= 0:
                return
        elif message.get("event") in ("unplugged", "plugged"):
            deadline = time.monotonic() + left_s if message["event"] == "unplugged" else math.inf
        if time.monotonic() > deadline:
            raise PaciniError("The time is up, and a sensor is down. `pacini check` says why.")


def _for(messages: Iterator["Message"], seconds: float) -> Iterator["Message"]:
    """By the computer's clock: a board that waits for events gives no results to tell the time."""
    deadline = time.monotonic() + seconds
    return takewhile(lambda _: time.monotonic() < deadline, messages)


def _end_replay(link: "Link") -> None:
    """A replay that is cut short would leave the board's sensors off."""
    with suppress(PaciniError, OSError):
        link.ask("replay off")


def _note_totals(link: "Link", first_status: "Message", clipping: "Clipping") -> None:
    """Tell of the samples that were clipped, or polled late, since the board started."""
    if not (clipping.total or any("late" in sensor for sensor in first_status["sensors"])):
        return  # Asking would only delay the end, by a minute if the board has hung.
    with suppress(PaciniError, OSError):
        status = link.ask("status")
        clipping.finish(status)
        for sensor in status["sensors"]:
            if sensor.get("late"):
                note_event({"event": "late", "sensor": sensor["sensor"], "samples": sensor["late"]})
