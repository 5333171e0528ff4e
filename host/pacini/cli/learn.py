"""`pacini learn`."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer

from pacini_fw.watching.learning import MOST_HOURS

from ..errors import PaciniError
from ..model.alarm import LEARNING_S
from ..words import counted, duration
from . import options as opt
from .monitor import clips_to_replay
from .output import note, note_event, print_json, say
from .teach import check_sensors


def learn(
    seconds: Annotated[
        float | None,
        typer.Argument(
            metavar="[SECONDS]",
            min=1,
            max=3600 * MOST_HOURS,
            callback=opt.a_number,
            help=f"By default {LEARNING_S}, or all of a replay.",
        ),
    ] = None,
    stop: Annotated[
        bool, typer.Option("--stop", help="End the learning under way, and keep what it found.")
    ] = False,
    port: opt.Port = "auto",
    replay: opt.Replay = None,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    as_json: opt.Json = False,
) -> None:
    """Have a running board learn that what it feels now is healthy, and then watch."""
    from ..device.link import Link, Message
    from ..device.ports import connect

    if stop and (seconds or replay):
        raise PaciniError("--stop ends a learning. Leave SECONDS and --replay out.")
    with connect(port) as transport:
        link = Link(transport.serial)
        status, reading = link.greet(), opt.reading(rate, label_column, window_per_line)
        news: Iterator[Message]
        if stop:
            news = chain(link.exchange("learn stop"), link.live())
        elif clips := clips_to_replay(status, replay, reading, unit):
            clip, stream = max(clips, key=lambda one: one.hops), status["streams"][0]
            hop_s = 1000 * stream["hop_frames"] / stream["rate_mhz"]
            clip = clip.cut(0, round(seconds / hop_s)) if seconds else clip
            if clip.hops < (seconds or 0) / hop_s - 1:
                note(f"{replay} lasts only {duration(clip.hops * hop_s)}.")
            # Asking for longer, and then stopping it, also serves where the signal pauses.
            news = iter(
                list(link.replay(clip, f"learn {(clip.hops + 1) * hop_s:.3f}", last="learn stop"))
            )
        else:
            check_sensors(status)
            link.ask(f"learn {seconds or LEARNING_S:.3f}")
            note("The board goes on learning if you stop this with Ctrl-C.")
            news = link.live()
        for message in news:
            if message.get("event") == "learned":
                break
            if message.get("event") in ("not learned", "undone"):
                raise PaciniError(
                    f"Nothing was learned: {message.get('problem', 'it was undone')}."
                )
            if "event" in message and not replay:
                note_event(message)
    if as_json:
        print_json({"label": message["class"], "states": message["states"]})
    else:
        say(f"The board has stored {counted(message['states'], 'healthy state')}, and is watching.")
