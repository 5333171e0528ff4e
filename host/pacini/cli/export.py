"""`pacini export` and `pacini boards`."""

import os
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from ..errors import PaciniError
from ..model import Model, modelfile
from ..model.alarm import AlarmSettings
from ..recordings.recording import ReadOptions
from . import options as opt
from . import output as out
from .output import note, print_json, print_table, say


def export(
    model_file: opt.ModelFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
    board: Annotated[str, typer.Option(help="A board's name, or its TOML file.")] = "pico",
    pins: opt.Pins = None,
    no_wifi: opt.NoWifi = False,
    sensor: opt.Sensor = None,
    smooth: opt.Smooth = 0,
    regulate: opt.Regulate = False,
    sensitivity: opt.Sensitivity = None,
    alarm_after: opt.AlarmAfter = None,
    warn_at: opt.WarnAt = None,
    velocity_limit: opt.VelocityLimit = None,
    hold_alarm: opt.HoldAlarm = None,
    no_journal: opt.NoJournal = False,
    no_quantities: opt.NoQuantities = False,
    learn: opt.Learn = None,
    battery: opt.Battery = False,
    look_every: opt.LookEvery = None,
    watchdog: opt.Watchdog = None,
    locked: opt.LockLearning = None,
    verilog: Annotated[
        bool, typer.Option("--verilog", help="Write the CMB bank for an FPGA instead.")
    ] = False,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A recording for the Verilog test bench.")
    ] = None,
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    as_json: opt.Json = False,
) -> None:
    """Write the files that a board needs, to copy yourself."""
    model = modelfile.load(model_file)
    if verilog and (battery or look_every or watchdog or locked):
        raise PaciniError(
            "--battery and --look-every are for a board, as are --watchdog and --lock-learning. "
            "Leave --verilog out."
        )
    if verilog:
        reading = opt.reading(rate, label_column, window_per_line)
        _export_verilog(model, output, vectors, reading, unit, as_json)
        return
    if vectors or rate or unit or label_column or window_per_line:
        raise PaciniError(
            "--vectors and its reading options are for the Verilog test bench. Add --verilog."
        )
    from ..compiler.export import export as write
    from ..deploy.boards import board_names, find_board, with_pins, without_wifi
    from ..deploy.choices import Choices
    from ..deploy.deployment import DeployOptions, deploy_anyhow
    from ..deploy.noise import noise_news
    from ..deploy.power import power_of
    from ..deploy.wiring import describe, rate_news

    chosen = with_pins(find_board(board), pins)
    chosen = without_wifi(chosen) if no_wifi else chosen
    alarm = AlarmSettings(sensitivity, alarm_after, learn, warn_at, velocity_limit, hold_alarm)
    is_described = pins or no_wifi or board.lower() not in board_names()
    choices = Choices.of(chosen if is_described else None, bool(watchdog), bool(locked))
    choices = choices.model_copy(update={"settings": alarm})
    options = DeployOptions(
        sensor=sensor,
        smooth=smooth,
        regulate=regulate,
        alarm=alarm,
        battery=battery,
        look_s=look_every,
        journal=not no_journal,
        quantities=not no_quantities,
        choices=choices,
    )
    done = deploy_anyhow(model, chosen, options, note)
    sensors, power = done.setup.sensors, power_of(done)
    note(*rate_news(sensors, model), *noise_news(done), *done.news)
    main = output / done.bundle.main_name
    if not write(done.bundle, output):
        note(f"{main} is not Pacini's, and was kept.")
    if as_json:
        facts = out.bundle_facts(done.bundle) | out.footprint_facts(done.footprint)
        print_json(facts | out.sensor_facts(sensors) | out.power_facts(power))
        return
    say(str(done.footprint))
    say(describe(sensors))
    if sensors:
        say(str(power))
    paths = as_typed([str(output / "lib"), str(main)], os.name)
    if chosen.runtime == "circuitpython":
        say(f"Wrote {output}. Copy {paths} to the CIRCUITPY drive.")
    else:
        say(f"Wrote {output}. To copy it: mpremote cp -r {paths} : + reset")


def _export_verilog(
    model: Model, folder: Path, vectors: Path | None, reading: ReadOptions, unit: str, as_json: bool
) -> None:
    """Write a model's CMB filters as Verilog, with test benches that play `vectors` or noise."""
    from ..hosted.runner import inputs_of
    from ..recordings.for_model import read_clip
    from ..verilog.design import designs_of
    from ..verilog.export import export as write

    designs = designs_of(model)
    pieces = read_clip(vectors, inputs_of(model.frontend), 1, reading, unit) if vectors else []
    clip = max(pieces, key=lambda piece: piece.hops, default=None)
    banks = write(designs, clip.counts if clip else None, folder)
    if clip:
        out.note_changes([clip])
    else:
        note("The test bench plays generated noise. For a recording, give --vectors FILE.")
    if any(design.needs_deviation for design in designs):
        note("Eco-CMB also needs the samples' standard deviation, which is left to the firmware.")
    if as_json:
        print_json({"modules": {name: len(design.modules) for name, design in banks.items()}})
        return
    for name, design in banks.items():
        say(f"Wrote {folder / name}.v, with {len(design.modules)} modules. To test it:")
        say(f"  (cd {shlex.quote(str(folder))} && iverilog {name}.v {name}_bench.v && vvp a.out)")


def as_typed(words: list[str], system: str) -> str:
    """Quote the words for the shell of a system, which is named as in `os.name`."""
    if system != "nt":
        return shlex.join(words)
    # cmd.exe passes single quotes on to the program, so double quotes are used. No path on Windows
    # holds one, and between them `&` and `^` are plain text.
    return " ".join(word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"' for word in words)


def boards(
    board: Annotated[str | None, typer.Argument(help="One board, or your own TOML file.")] = None,
    as_json: opt.Json = False,
) -> None:
    """List the boards, with their wiring."""
    from ..deploy.boards import board_names, find_board

    found = {name: find_board(name) for name in ([board] if board else board_names())}
    if as_json:
        print_json({name: one.model_dump(exclude_none=True) for name, one in found.items()})
        return
    for name, one in found.items():
        say(f"{name}: {one.title}, {one.runtime}")
        parts = (*one.sensors.items(), ("panel", one.panel))
        print_table((), [("", part, _in_words(dict(pins))) for part, pins in parts if pins])
    say("Sensors take 3.3 V and ground. Tie an INMP441's L/R to ground. A button goes to ground,")
    say("or to 3.3 V where its pressed_level is 1.")


def _in_words(table: dict[str, object]) -> str:
    """A part's keys and values, without the pins that are not wired or the settings of those."""
    unset = {key for key, value in table.items() if value is None}
    unset |= {"wake_mg"} if "interrupt" in unset else set()
    shown = (key for key in table if key.removesuffix("_level") not in unset)
    return ", ".join(f"{key} {table[key]}" for key in shown)
