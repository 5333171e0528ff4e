"""`pacini learn`."""

from typing import Annotated, Any

import typer

from pacini_fw import limits

from ..errors import PaciniError
from ..model.alarm import LEARNING_S
from ..words import counted, duration
from . import options as opt
from .messages import print_notice
from .monitor import clips_to_replay
from .output import note, print_json, say


def learn(
    seconds: Annotated[
        float | None,
        typer.Argument(
            metavar="[SECONDS]",
            min=1,
            max=3600 * limits.MOST_LEARNING_HOURS,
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
    """Have a running board learn what its healthy machine is like, and then watch it."""
    from ..device import ports, teaching

    if stop and (seconds or replay):
        raise PaciniError("--stop ends a learning. Leave SECONDS and --replay out.")
    with ports.console(port) as link:
        if stop:
            learned = teaching.stop_learning(link, print_notice)
        else:
            reading = opt.reading(rate, label_column, window_per_line)
            clips = clips_to_replay(link.status, replay, reading, unit)
            if clips and seconds and max((one.hops + 1) * one.hop_s for one in clips) < seconds:
                note(f"{replay} lasts only {duration(max(one.hops * one.hop_s for one in clips))}.")
            learned = teaching.learn(link, seconds, clips, _tell)
    if as_json:
        print_json({"label": learned["class"], "states": learned["states"]})
    else:
        say(f"The board has stored {counted(learned['states'], 'healthy state')}, and is watching.")


def _tell(notice: dict[str, Any]) -> None:
    print_notice(notice)
    if notice["event"] == "learning":
        note("The board goes on learning if you stop this with Ctrl-C.")
