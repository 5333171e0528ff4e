"""`pacini monitor`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import PaciniError
from . import options as opt
from .output import note_changes, note_event, print_result

if TYPE_CHECKING:
    from ..device.link import Link, Message
    from ..recordings.conform import Clip


def monitor(
    port: opt.Port = "auto",
    replay: opt.Replay = None,
    rate: opt.Rate = None,
    context: opt.Context = None,
    seconds: opt.Duration = None,
    as_json: opt.Json = False,
) -> None:
    """Show a board's results as they come."""
    from ..device.link import Link
    from ..device.ports import connect

    with connect(port) as transport:
        link = Link(transport.serial)
        status = link.greet()
        if context:
            link.set_context(None if context == "auto" else context)
        first_s = None
        for message, start_s in messages(link, status, clips_to_replay(status, replay, rate)):
            if "event" in message:
                note_event(message)
                continue
            print_result(message, as_json, start_s)
            first_s = start_s + message["t"] if first_s is None else first_s
            if seconds and start_s + message["t"] - first_s >= seconds:
                break


def clips_to_replay(status: "Message", replay: Path | None, rate: float | None) -> list["Clip"]:
    from ..device.link import inputs_in
    from ..recordings.clips import read_clip

    if not replay:
        if not status["sensors"]:
            raise PaciniError("The board has no sensor. Feed it a recording with --replay FILE.")
        return []
    clips = read_clip(replay, inputs_in(status), status["streams"][0]["hops"], rate)
    note_changes(clips)
    return clips


def messages(
    link: "Link", status: "Message", clips: list["Clip"]
) -> Iterator[tuple["Message", float]]:
    """Results and events, each with the time at which its clip starts."""
    if clips:
        yield from ((message, clip.start_s) for clip in clips for message in link.replay(clip))
        return
    for sensor in status["sensors"]:
        if sensor["problem"]:
            yield {"event": "unplugged", **sensor}, 0
    yield from ((message, 0) for message in link.live())
