"""Following a running board's results and notices, from its sensors or from a replayed file."""

import math
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path

from ..errors import PaciniError
from ..model.frontend import Channel
from ..recordings.clips import Clip, Input
from ..recordings.for_model import later, read_clip
from ..recordings.recording import ReadOptions
from .link import Link, Message, is_of_events


def clips_for(status: Message, replay: Path | None, reading: ReadOptions, unit: str) -> list[Clip]:
    """The file `replay`, in the form that the board's model takes; with no file, no clips."""
    if not replay:
        if not status["sensors"]:
            raise PaciniError("The board has no sensor. Feed it a recording with --replay FILE.")
        return []
    inputs = []
    for stream in status["streams"]:
        parts = zip(stream["channels"], stream["units"], stream["scale_bits"], strict=True)
        channels = tuple(Channel(name=name, unit=own, scale_bits=bits) for name, own, bits in parts)
        rate_hz = stream["rate_mhz"] / 1000
        inputs.append(Input(channels, rate_hz, stream["hop_frames"], stream["rest_hops"]))
    return read_clip(replay, inputs, status["streams"][0]["hops"], reading, unit)


def follow(link: Link, clips: list[Clip], seconds: float | None) -> Generator[Message, None, None]:
    """The results and notices that the clips cause, timed as in their file; or else live ones."""
    if not clips:
        yield from _sensed(link, seconds)
        return
    try:
        news = (later(one, clip.start_s) for clip in clips for one in link.replay(clip))
        yield from _lasting(news, seconds or math.inf)
    finally:  # A replay that is cut short would leave the board's sensors off.
        with suppress(PaciniError, OSError):
            link.ask("replay off")


def _sensed(link: Link, seconds: float | None) -> Iterator[Message]:
    """Notices of any faults that the board already has, then its results and notices, live."""
    status = link.status
    wrong = [{"event": "unplugged", **sensor} for sensor in status["sensors"] if sensor["problem"]]
    if status["alarm"] and status["alarm"]["raised"]:
        wrong.append(status["alarm"]["raised"])
    elif status["not_healthy"]:
        wrong.append({"event": "not healthy", "why": status["not_healthy"]})
    if status["alarm"] and status["alarm"].get("warning"):
        wrong.append(status["alarm"]["warning"])
    news = chain(wrong, link.live(quiet_s=1))  # Its empty messages let the time be checked.
    if seconds and is_of_events(status):
        # A board that waits for events gives no results to tell the time by.
        deadline = time.monotonic() + seconds
        return filter(None, takewhile(lambda _: time.monotonic() < deadline, news))
    return _lasting(news, seconds or math.inf)


def _lasting(messages: Iterable[Message], seconds: float) -> Iterator[Message]:
    """Stop once the results span `seconds`. Raises PaciniError if a sensor stays down that long."""
    first_s, left_s, deadline = None, seconds, math.inf
    for message in messages:
        if message:
            yield message
        if "t" in message:
            first_s = message["t"] if first_s is None else first_s
            left_s, deadline = seconds - (message["t"] - first_s), math.inf
            if left_s <= 0:
                return
        elif message.get("event") in ("unplugged", "plugged"):
            deadline = time.monotonic() + left_s if message["event"] == "unplugged" else math.inf
        if time.monotonic() > deadline:
            raise PaciniError("The time is up, and a sensor is down. `pacini check` says why.")
