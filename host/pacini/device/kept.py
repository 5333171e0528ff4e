"""What a board was last flashed with, so that the next `flash` drops none of it by accident."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..compiler.bundle import PACKAGE, RECORD
from ..compiler.model.source import Setup
from ..deploy.boards import Board, with_pins
from ..deploy.choices import Choices
from ..deploy.sensors import SENSORS
from ..deploy.wiring import Wiring
from ..errors import PaciniError
from ..model import Model, meter
from ..model.alarm import LEARNING_S, WARN_AT, AlarmSettings, usual_after_ms
from . import drive
from .repl import BoardError, Repl

# Empty tables describe no valid board, so with these choices `flash` asks the user for --board.
_UNUSABLE = Choices(tables={})
_TO_DROP = "To drop that, flash with --board"
# AlarmSettings has them in this order.
_OPTIONS = (
    "--sensitivity", "--alarm-after", "--learn", "--warn-at", "--velocity-limit", "--hold-alarm",
)  # fmt: skip
_TO_SWITCH_OFF = {
    "--velocity-limit": "--velocity-limit 0 drops it",
    "--hold-alarm": "--no-hold-alarm drops it",
}
_KEYS = "id", "job", "labels", "sensors", "panel", "sensitivity", "battery", "smooth", "regulate"
# This runs on the board. It picks a few tables, since the others are large or hold functions.
_READ_MODEL = f"""
from {PACKAGE}.model import MODEL
_tables = {{key: MODEL.get(key) for key in {_KEYS}}}
if MODEL.get('watch'):
    _tables['watch'] = {{key: MODEL['watch'][key] for key in ('after_ms', 'learning_s')}}
"""


class Previous(NamedTuple):
    """What the user chose at the last `flash` or `export`, and the tables of that model."""

    choices: Choices
    tables: dict[str, Any]  # These are empty if the board has no model that can be read.

    def changed_ranges(self, wirings: list[Wiring]) -> tuple[str, str]:
        """The old and the new ranges as --pins takes them. Both are empty if none changes."""
        changed = [
            (key, old[key], new[key])
            for new in wirings
            for old in self.tables.get("sensors") or ()
            for key in new.ranges
            if old.get(key, new[key]) != new[key]
        ]
        olds = ",".join(f"{key}={old}" for key, old, _ in changed)
        return olds, ",".join(f"{key}={new}" for key, _, new in changed)

    def losses(self, setup: Setup) -> list[str]:
        """A note that names the options which the board ran with, and which `setup` lacks."""
        lost = [one for one in _options_in(self.tables) if one not in _options_in(vars(setup))]
        return [f"It had {', '.join(lost)}, which this flash does not keep."] if lost else []

    def settings_for(
        self, model: Model, given: AlarmSettings, is_set_up_anew: bool
    ) -> tuple[AlarmSettings, list[str]]:
        """The `given` settings, filled in with the user's earlier ones, and notes for the user.

        A blank board that `is_set_up_anew` (with --board) drops an alarm's settings with its
        alarm pins. Keeping any would make it an alarm, whose button teaches no class.
        """
        own = AlarmSettings(model.sensitivity / 100)
        if model.can_watch:
            after_ms = model.alarm.after_ms if model.alarm else usual_after_ms(model.frontend)
            no_limit = 0 if meter.has_velocity(model) else None
            own = AlarmSettings(own[0], after_ms / 1000, LEARNING_S, WARN_AT, no_limit, False)
        percent, watch = self.tables.get("sensitivity"), self.tables.get("watch") or {}
        after_s = watch["after_ms"] / 1000 if watch.get("after_ms") is not None else None
        flashed = AlarmSettings(percent and percent / 100, after_s, watch.get("learning_s"))
        recorded = self.choices.settings
        is_same_model = self.tables.get("id") == model.fingerprint()
        settings: list[Any] = list(given)
        news = []
        for at, (option, running) in enumerate(zip(_OPTIONS, flashed, strict=True)):
            had, is_users = recorded[at], recorded[at] is not None
            if not is_users and own[at] is not None and running != own[at]:
                # An older release kept no record. If the model is the same one, then
                # only the user can have made the difference.
                had, is_users = running, is_same_model
            is_switched_off = not had and option in _TO_SWITCH_OFF
            if had is None or given[at] is not None or is_switched_off:
                continue
            makes_it_watch = not model.labels and option != "--sensitivity"
            as_typed = option if had is True else f"{option} {had:g}"
            if own[at] is None:
                news.append(f"It had {as_typed}, which this model has no use for.")
            elif is_users and not (makes_it_watch and is_set_up_anew):
                settings[at] = had
                way_out = _TO_SWITCH_OFF.get(option, f"The model has {own[at]:g}")
                news.append(f"It keeps {as_typed}. {_TO_DROP if makes_it_watch else way_out}.")
            elif option in _TO_SWITCH_OFF:
                news.append(f"It had {as_typed}, which this flash does not keep.")
            else:
                news.append(f"It had {as_typed}, and has the model's own {own[at]:g}.")
        return AlarmSettings(*settings), news


def _options_in(tables: dict[str, Any]) -> list[str]:
    """The outputs and the settings in a model's tables, written as the options that give them."""
    panel, battery = tables.get("panel") or {}, tables.get("battery") or {}
    sensors = ",".join(wiring["driver"] for wiring in tables.get("sensors") or ())
    applies = {
        f"--pins alarm={panel.get('alarm')}": panel.get("alarm") is not None,
        "--pins alarm_level=0": panel.get("alarm_level") == 0,
        f"--pins buzzer={panel.get('buzzer')}": panel.get("buzzer") is not None,
        f"--sensor {sensors}": sensors,
        f"--smooth {tables.get('smooth')}": tables.get("smooth"),
        "--regulate": tables.get("regulate"),
        "--battery": battery,
        f"--look-every {battery.get('look_ms', 0) / 1000:g}": battery.get("look_ms"),
    }
    return [option for option, value in applies.items() if value]


def on_board(repl: Repl, usual: Board) -> Previous:
    """Read the last choices from the board. `usual` has its default pins."""
    record, tables = None, {}
    # An install that was interrupted leaves the live package at the root, so that one counts.
    for folder in ("/lib", ""):
        with suppress(BoardError):
            path = f"{repl.root}{folder}/{PACKAGE}/{RECORD}"
            record = repl.value(f"open({path!a}, 'rb').read()")
    with suppress(BoardError):
        repl.run(_READ_MODEL)
        tables = repl.value("_tables")
    if tables:
        repl.enter()  # The model may have left little memory.
    return _previous(record, tables, usual)


def on_drive(folder: Path, usual: Board) -> Previous:
    """Read the last choices from a CircuitPython drive, without running any of its files."""
    files, tables = drive.installed(folder), None
    with suppress(SyntaxError, ValueError):  # A damaged model.py gives no tables.
        for line in ast.parse(files.get("model.py", b"")).body:
            if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == "MODEL":
                tables = _literal(line.value)
    return _previous(files.get(RECORD), tables or {}, usual)


def _previous(record: bytes | None, tables: dict[str, Any], usual: Board) -> Previous:
    try:
        if record:
            return Previous(Choices.model_validate_json(record), tables)
        # The tables name their job from release 0.3 on, where no record means that all is usual.
        return Previous(Choices() if tables.get("job") else _as_wired(tables, usual), tables)
    except (ValueError, PaciniError):
        return Previous(_UNUSABLE, tables)


def _as_wired(tables: dict[str, Any], usual: Board) -> Choices:
    """Infer the choices from any unusual pins, since releases up to 0.2 kept no record."""
    found = {"panel": tables.get("panel") or {}}
    usual_parts = {"panel": usual.panel, **usual.sensors}
    for wiring in tables.get("sensors") or ():
        if (name := wiring["driver"]) in SENSORS:
            keys = (*SENSORS[name].pins.pin_keys, "bus", *SENSORS[name].ranges)
            found[name] = {key: wiring.get(key) for key in keys}
    changes = ",".join(
        f"{name}.{key}={value}"
        for name, pins in found.items()
        for key, value in pins.items()
        if value not in (None, getattr(usual_parts.get(name), key, None))
    )
    return Choices.of(with_pins(usual, changes) if changes else None, False, False)


def _literal(node: ast.expr) -> Any:
    """The value of a literal. Any other expression, also within a dict, gives None."""
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return {_literal(key): _literal(value) for key, value in pairs if key}
    with suppress(ValueError):
        return ast.literal_eval(node)
