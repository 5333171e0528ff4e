"""Board files that build on others. These functions work on TOML's tables, before any checks."""

import re
from pathlib import Path
from typing import Any

from .driver_file import DriverFile
from .pins import I2cPins, PanelPins
from .sensors import SENSORS

Tables = dict[str, Any]
MOTION_CHIPS = [name for name, sensor in SENSORS.items() if sensor.kind == "accelerometer"]
I2C_CHIPS = [name for name, sensor in SENSORS.items() if sensor.bus is I2cPins]
_PIN_KEYS = {*PanelPins.pin_keys}.union(*(sensor.pins.pin_keys for sensor in SENSORS.values()))


def extended(base: Tables, own: Tables) -> Tables:
    """`base`, changed by `own`. A part of `base` is left out if `own` takes one of its pins.

    The panel (the button and outputs) is never dropped for an interrupt pin, since only the button
    can reach a sleeping board; nor at all if it has an alarm pin. Such a clash is refused later.
    """
    taken, changed = _pins_in(own), own.get("sensors", {})

    def kept(parts: Tables, named: Tables, taken: list[tuple[str, Any]]) -> Tables:
        return {
            name: part
            for name, part in parts.items()
            if name in named or not _clashes(part, taken) or "alarm" in part
        }

    sensors = {name: dict(table) for name, table in base.get("sensors", {}).items()}
    for name in sensors.keys() & MOTION_CHIPS:
        table, key = sensors[name], SENSORS[name].bus.pin_keys[0]
        is_built_in = table.get(key) not in (None, base.get("i2c", {}).get(key))
        # Other pins for a built-in chip stand for a second chip, whose interrupt is not wired.
        is_second = is_built_in and changed.get(name, {}).get(key, table[key]) != table[key]
        # If only the interrupt's pin is taken for something else, the chip itself can stay.
        if is_second or _clashes({"interrupt": table.get("interrupt")}, taken):
            table.pop("interrupt", None)
    parts = kept(base, own, [(key, pin) for key, pin in taken if key != "interrupt"])
    result: Tables = merged(parts | {"sensors": kept(sensors, changed, taken)}, own)
    return result


def on_shared_bus(tables: Tables) -> Tables:
    """The tables with the board's I2C bus given to each I2C sensor that has no pins of its own.

    Every known chip gets a table on that bus, since any of them may be fitted there.
    """
    sensors, shared = tables.get("sensors", {}), {}
    # Without an `[i2c]` table, the bus is that of the first chip that has pins.
    first: Tables = next((t for n, t in sensors.items() if n in I2C_CHIPS and "sda" in t), {})
    bus = tables.get("i2c") or {key: first[key] for key in I2cPins.model_fields if key in first}
    if bus:
        shared = {name: bus for name in I2C_CHIPS if "sda" not in sensors.get(name, {})}
        tables = tables | {"named": [name for name in sensors if name in MOTION_CHIPS]}
    for name, table in own_drivers(sensors).items():
        if isinstance(table["driver"], str) and DriverFile(Path(table["driver"])).uses_i2c:
            shared[name] = {"bus": 0} | ({} if "sda" in table or "scl" in table else bus)
    # The sensors that the file names stay first, since they are the likeliest to be there.
    return tables | {"sensors": merged(shared, sensors)} if shared else tables


def own_drivers(sensors: Tables) -> Tables:
    """The sensors' tables that name a driver file. Raises ValueError for an unfit name."""
    own = {name: table for name, table in sensors.items() if "driver" in table}
    for name in own:
        if name in (*SENSORS, "none") or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
            remedy = "Choose a word in lower case that is not one of Pacini's sensors"
            raise ValueError(f"{name!r} cannot name a sensor with a driver file. {remedy}")
    return own


def merged(base: Any, own: Any) -> Any:
    """Merge two tables at every depth. The keys of `own` come first, and its values win."""
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    inherited = {key: value for key, value in base.items() if key not in own}
    return {key: merged(base.get(key), value) for key, value in own.items()} | inherited


def _pins_in(tables: Any) -> list[tuple[str, Any]]:
    """The (key, pin) of every pin in these tables, at any depth."""
    if not isinstance(tables, dict):
        return []
    own = [(key, pin) for key, pin in tables.items() if key in _PIN_KEYS]
    return own + [found for table in tables.values() for found in _pins_in(table)]


def _clashes(part: Any, taken: list[tuple[str, Any]]) -> bool:
    return any(pin == other and key != use for key, pin in _pins_in(part) for use, other in taken)
