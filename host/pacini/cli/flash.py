"""`pacini flash` and `pacini verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import PaciniError
from ..model import modelfile
from ..model.alarm import AlarmSettings
from ..words import counted
from . import options as opt
from . import output
from .output import note, print_json, say


def flash(
    model_file: Annotated[
        Path | None,
        typer.Argument(metavar="[MODEL]", help="With no model, the board learns by button."),
    ] = None,
    port: opt.Port = "auto",
    board: opt.BoardName = None,
    pins: opt.Pins = None,
    no_wifi: opt.NoWifi = False,
    drive: opt.Drive = None,
    sensor: opt.Sensor = None,
    rate: opt.SensorRate = None,
    events: Annotated[
        bool, typer.Option("--events", help="With no model: learn one-off events by button.")
    ] = False,
    offset: Annotated[
        bool, typer.Option("--offset", help="With no model: learn postures, by the sensor's tilt.")
    ] = False,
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
    replace_main: Annotated[
        bool, typer.Option("--replace-main", help="Replace your own main program, with a backup.")
    ] = False,
    move_examples: Annotated[
        bool, typer.Option("--move-examples", help="Move unsuited examples to a file, unasked.")
    ] = False,
    source: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the source that the board runs.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Compile a model, copy it to a board, test it there and restart the board."""
    model = modelfile.load(model_file) if model_file else None
    from ..compiler.export import write_source
    from ..deploy.boards import find_board
    from ..deploy.deployment import DeployOptions
    from ..deploy.power import power_of
    from ..deploy.wiring import describe
    from ..device import flash as flashing

    alarm = AlarmSettings(sensitivity, alarm_after, learn, warn_at, velocity_limit, hold_alarm)
    options = DeployOptions(
        sensor=sensor,
        rate_hz=rate,
        smooth=smooth,
        regulate=regulate,
        alarm=alarm,
        events=events,
        battery=battery,
        look_s=look_every,
        offset=offset,
        journal=not no_journal,
        quantities=not no_quantities,
    )
    consent = note if move_examples else _ask if sys.stdin.isatty() else flashing.refuse_to_move
    named = find_board(board) if board else None
    request = flashing.Request(
        model, named, options, drive, replace_main, consent, pins, watchdog, locked, no_wifi
    )
    done = flashing.flash_at(port, request)
    bundle, sensors = done.deployment.bundle, done.deployment.setup.sensors
    if source:
        write_source(bundle, source)
    power = power_of(done.deployment)
    note(*done.deployment.news)
    if not done.running:
        note(
            f"The board's {bundle.main_name} is your own, and was kept. It can use the new model "
            "through pacini_fw.load(); or flash again with --replace-main."
        )
    if not done.kernel:
        note(
            "No serial port was found, so neither the self-test nor the sensor check has run. "
            "Eject the drive before you unplug the board."
        )
    if port == "virtual":
        note("This virtual board is gone now. With --port virtual:DIR, its flash is kept.")
    if as_json:
        note(*done.news)
        facts = output.bundle_facts(bundle) | output.footprint_facts(done.deployment.footprint)
        facts |= output.sensor_facts(sensors) | output.power_facts(power)
        print_json(facts | {"kernel": done.kernel, "sent": done.sent, "running": done.running})
        return
    say(f"Sent {len(done.sent)} of {len(bundle.files)} files.")
    say(describe(sensors))
    for text in done.news + ([str(done.deployment.footprint), str(power)] if sensors else []):
        say(text)
    if done.kernel:
        say(f"Self-test passed: the board's {done.kernel} kernel gives the host's integers.")


def _ask(situation: str) -> None:
    note(situation)
    if not typer.confirm("Flash, and take them off the board?", err=True):
        raise PaciniError("The board is unchanged.")


def verify(
    model_file: opt.ModelFile,
    data: opt.Data,
    port: opt.Port = "auto",
    rate: opt.Rate = None,
    unit: opt.Unit = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    stride: opt.Stride = None,
    regulate: opt.Regulate = False,
    classifier: opt.OtherClassifier = None,
    detect_context: opt.DetectContext = False,
    seconds: Annotated[
        float | None, opt.above_zero("S", "Replay only this much of each file.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Replay recordings through a board, and compare every integer with the host's."""
    model = modelfile.load(model_file)
    from ..device.ports import connect
    from ..device.verify import verify as compare
    from ..hosted.runner import RunOptions
    from ..jobs import job_named

    reading = opt.reading(rate, label_column, window_per_line)
    clips = job_named(model.job).read_clips(model, data, reading, unit)
    if seconds:
        hops = max(model.frontend.hops, round(seconds / model.frontend.hop_s))
        clips = [clip.cut(0, hops) for clip in clips]
    output.note_changes(clips)
    how = RunOptions(classifier, stride, regulate)
    with connect(port) as transport:
        found = compare(transport, model, clips, how, detect_context)
    wrong = len(found.mismatches)
    if as_json:
        facts = {"windows": found.windows, "mismatches": wrong, "kernel": found.kernel}
        print_json(facts | output.reading_facts(clips))
    else:
        compared = counted(found.windows, "event" if model.job == "events" else "window")
        say(f"{compared} on the {found.kernel} kernel: {wrong} differ from the host's.")
    if wrong:
        raise PaciniError(
            f"The board first differs in {found.mismatches[0]}. Flash it again, try another "
            "cable, and report this if it remains."
        )
