"""Arguments and options that several commands share."""

import math
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pacini_fw import limits

from ..deploy.sensors import SENSORS
from ..model import ClassifierName, units
from ..model.alarm import WARN_AT
from ..model.frontend import MOST_BANDS
from ..recordings.recording import ReadOptions

_text = partial(typer.Option, show_default=False)  # The help need not show an empty default.


def _positive(value: float | None) -> float | None:
    if value is not None and not 1e-6 <= value <= 1e7:
        raise typer.BadParameter("give a number above zero and up to ten million")
    return value


def a_number(value: float | None) -> float | None:
    """Refuse NaN as an option's value, since typer's `min` and `max` let it through."""
    if value is not None and math.isnan(value):
        raise typer.BadParameter("give a number")
    return value


def above_zero(metavar: str, help_text: str) -> object:
    """An option that takes a number above zero."""
    return typer.Option(metavar=metavar, callback=_positive, help=help_text)


def _between(least: float, most: float, metavar: str, help_text: str) -> object:
    return typer.Option(metavar=metavar, min=least, max=most, callback=a_number, help=help_text)


def column_names(text: str) -> tuple[str, ...]:
    """The names in --columns, without any units."""
    return tuple(units.split_heading(name.strip())[0] for name in text.split(",") if name.strip())


def reading(rate: float | None, label_column: str, window_per_line: int | None) -> ReadOptions:
    """The ReadOptions for `--rate`, `--label-column` and `--window-per-line`."""
    return ReadOptions(rate, label_column=label_column, window_per_line=window_per_line)


ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A file made by `train`.")]
Data = Annotated[Path, typer.Argument(metavar="DATA", help="A folder with a subfolder a class.")]
File = Annotated[
    Path, typer.Argument(metavar="FILE", help="A recording: a table, a sound or an array.")
]
Rate = Annotated[
    float | None, above_zero("HZ", "The rate of files with no times, or doubtful ones.")
]
LabelColumn = Annotated[
    str, _text(metavar="NAME", help="The column of labels: a heading, a position from 1, or none.")
]
WindowPerLine = Annotated[
    int | None,
    typer.Option(metavar="AXES", min=1, help="Each line of a table is a window of this many axes."),
]
_UNIT_HELP = "The unit of channels that state none, such as g, m/s2, or g,deg/s."
Unit = Annotated[str, _text(metavar="U", callback=units.checked, help=_UNIT_HELP)]
Columns = Annotated[str, _text(metavar="A,B", help="Use only these channels.")]
_GROUP_HELP = "Hold out whole groups: a column, folder or file. By default any subfolders."
GroupBy = Annotated[str, _text(metavar="WHAT", help=_GROUP_HELP)]
Stride = Annotated[
    int | None,
    typer.Option(min=1, max=MOST_BANDS, help="Keep every Nth band of an Eco-CMB model on."),
]
OtherClassifier = Annotated[
    ClassifierName | None, typer.Option(help="Use this classifier instead of the active one.")
]
Port = Annotated[
    str,
    typer.Option(
        envvar="PACINI_PORT", help="A port as mpremote takes it, `virtual` or `virtual:DIR`."
    ),
]
Regulate = Annotated[
    bool, typer.Option("--regulate", help="Raise the stride while Eco-CMB's results are stable.")
]
Smooth = Annotated[
    int, typer.Option(metavar="N", min=0, max=1000, help="Report only changes that last N windows.")
]
Sensitivity = Annotated[
    float | None,
    _between(
        limits.LEAST_SENSITIVITY,
        limits.MOST_SENSITIVITY,
        "X",
        "Above 1, more windows are unknown and an alarm comes sooner.",
    ),
]
AlarmAfter = Annotated[
    float | None,
    _between(0, limits.MOST_AFTER_S, "S", "How long a fault must last to raise the alarm."),
]
WarnAt = Annotated[
    float | None,
    _between(limits.LEAST_WARNING, 1, "X", f"Warn above this anomaly; by default {WARN_AT}."),
]
VelocityLimit = Annotated[
    float | None,
    _between(0, limits.MOST_MM_S, "MM_S", "Raise the alarm above this velocity. 0 is no limit."),
]
HoldAlarm = Annotated[
    bool | None,
    typer.Option(
        "--hold-alarm/--no-hold-alarm",
        show_default=False,
        help="Keep an alarm raised until it is acknowledged.",
    ),
]
NoJournal = Annotated[
    bool, typer.Option("--no-journal", help="Have a board that watches keep no journal.")
]
NoQuantities = Annotated[
    bool, typer.Option("--no-quantities", help="Leave rms_g and the like out of an alarm.")
]
NoWifi = Annotated[
    bool, typer.Option("--no-wifi", help="Keep none of an ESP32's memory for Wi-Fi.")
]
Learn = Annotated[
    float | None,
    _between(
        1, 3600 * limits.MOST_LEARNING_HOURS, "S", "How long a double press learns; by default 600."
    ),
]
Battery = Annotated[
    bool, typer.Option("--battery", help="Stop the clocks between bursts, and while nothing moves.")
]
LookEvery = Annotated[
    float | None,
    _between(1, 86_400, "S", "On a battery: have an alarm sleep, and look only this often."),
]
Watchdog = Annotated[
    bool | None,
    typer.Option(
        "--watchdog/--no-watchdog",
        show_default=False,
        help="Have the chip restart itself when no windows are being judged.",
    ),
]
LockLearning = Annotated[
    bool | None,
    typer.Option(
        "--lock-learning/--allow-learning",
        show_default=False,
        help="Have the board refuse to learn, to be taught and to undo.",
    ),
]
Context = Annotated[str | None, typer.Option(help="Use this context's tree; `auto` recognises it.")]
DetectContext = Annotated[
    bool, typer.Option("--detect-context", help="Recognise the context instead of being told.")
]
BoardName = Annotated[
    str | None, typer.Option(help="A board's name or TOML file; by default, what it says it is.")
]
Drive = Annotated[Path | None, typer.Option(help="A CircuitPython board's drive.")]
*_OTHER_SENSORS, _LAST_SENSOR = SENSORS
Sensor = Annotated[
    str | None,
    typer.Option(
        metavar="A,B", help=f"Sensors from {', '.join(_OTHER_SENSORS)} and {_LAST_SENSOR}; or none."
    ),
]
Pins = Annotated[
    str | None,
    typer.Option(metavar="sda=6,scl=7", help="Use these pins in place of the board file's."),
]
SensorRate = Annotated[
    float | None, above_zero("HZ", "The accelerometer's rate. By default about 200.")
]
Replay = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Feed this in place of the sensor.")
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
