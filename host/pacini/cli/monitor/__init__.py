"""`pacini monitor`."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.live import Live

from .. import options as opt
from ..messages import print_message
from ..output import note_changes
from .log import open_log

_LONGEST_PAUSE_S = 2  # A board gives up a replay that falls silent for much longer.


def monitor(
    port: opt.Port = "auto",
    replay: opt.Replay = None,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    context: opt.Context = None,
    seconds: Annotated[float | None, opt.above_zero("S", "Stop after this long.")] = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also add each result to this CSV file.")
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Print lines, even on a terminal.")
    ] = False,
    as_json: opt.Json = False,
) -> None:
    """Show a board's results as they come, until Ctrl-C."""
    from ...device import following, ports
    from .clipping import Clipping
    from .state import BoardState
    from .view import view

    with suppress(KeyboardInterrupt), ports.console(port) as link, ExitStack() as stack:
        if context:
            link.set_context(None if context == "auto" else context)
        reading = opt.reading(rate, label_column, window_per_line)
        note_changes(clips := following.clips_for(link.status, replay, reading, unit))
        state, console = BoardState(link.status), Console()
        write_log = stack.enter_context(open_log(log)) if log else None
        # In a replay it is the host that clips samples, and it has said so already.
        clipping = None if clips else stack.enter_context(closing(Clipping(link)))
        is_live = sys.stdout.isatty() and console.is_interactive and not (plain or as_json)
        if is_live:
            screen = Live(console=console, auto_refresh=False, get_renderable=lambda: view(state))
            stack.enter_context(screen)

        def look_at_board() -> None:
            if is_live:
                state.refresh(link)
                screen.refresh()
            elif clipping:
                clipping.refresh()

        link.errand = look_at_board
        news = stack.enter_context(closing(following.follow(link, clips, seconds)))
        for message in _paced(news) if is_live and clips else news:
            if write_log and "event" not in message:
                write_log(message)
            if is_live:
                state.hear(message)
            elif clipping and clipping.total and "event" not in message:
                print_message(message | {"clipped": clipping.total}, as_json)
            else:
                print_message(message, as_json)


def _paced(messages: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Pass a replay's results on no faster than they were recorded, so that the eye can follow."""
    last_t, shown_at = None, 0.0
    for message in messages:
        if "t" in message:
            if last_t is not None:
                ahead_s = message["t"] - last_t - (time.monotonic() - shown_at)
                time.sleep(min(max(ahead_s, 0), _LONGEST_PAUSE_S))
            last_t, shown_at = message["t"], time.monotonic()
        yield message
