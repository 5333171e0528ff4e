"""Board files that build on others. These functions work on TOML's tables, before any checks."""

from typing import Any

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
    taken = _pins_in(own)
    base = _without_stale_interrupts(base, own)

    def kept(parts: Tables, changed: Any, taken: list[tuple[str, Any]]) -> Tables:
        named = changed if isinstance(changed, dict) else {}
        return {
            name: part
            for name, part in parts.items()
            if name in named or not _clashes(part, taken) or "alarm" in part
        }

    sensors = kept(base.get("sensors", {}), own.get("sensors"), taken)
    parts = kept(base, own, [(key, pin) for key, pin in taken if key != "interrupt"])
    result: Tables = merged(parts | {"sensors": sensors}, own)
    return result


def shared_bus(tables: Tables) -> Tables:
    """The pins of `[i2c]`, or else of the first I2C chip that has pins, or else an empty table."""
    chips = (t for n, t in tables.get("sensors", {}).items() if n in I2C_CHIPS)
    first = next((table for table in chips if isinstance(table, dict) and "sda" in table), {})
    bus = tables.get("i2c") or {key: first[key] for key in I2cPins.model_fields if key in first}
    return bus if isinstance(bus, dict) else {}


def with_every_chip(tables: Tables) -> Tables:
    """The tables with every I2C chip on the shared bus, since any of them may be fitted there."""
    sensors = tables.get("sensors", {})
    if not isinstance(sensors, dict) or not (bus := shared_bus(tables)):
        return tables
    chips = {n: t for n, t in sensors.items() if n in I2C_CHIPS and isinstance(t, dict)}
    wired = {name: table if "sda" in table else bus | table for name, table in chips.items()}
    # The sensors that the file names come first, since they are the likeliest to be there.
    named = {name: wired.get(name, table) for name, table in sensors.items()}
    others = {name: bus for name in I2C_CHIPS if name not in named}
    return tables | {"sensors": named | others, "named": [n for n in sensors if n in MOTION_CHIPS]}


def _without_stale_interrupts(base: Tables, own: Tables) -> Tables:
    """`base` without the chips' interrupt pins that `own` makes wrong.

    That is so if `own` uses the pin for something else. It is also so if `own` moves a built-in
    chip to other pins, since it then means a second chip, whose interrupt is not wired.
    """
    changed, taken = own.get("sensors"), _pins_in(own)
    sensors = dict(base.get("sensors", {}))
    for name, table in sensors.items():
        if name not in MOTION_CHIPS or "interrupt" not in table:
            continue
        change = changed.get(name) if isinstance(changed, dict) else None
        first_key = SENSORS[name].bus.pin_keys[0]
        pin = table.get(first_key)
        is_built_in = pin not in (None, base.get("i2c", {}).get(first_key))
        is_moved = isinstance(change, dict) and change.get(first_key, pin) != pin
        if (is_built_in and is_moved) or _clashes({"interrupt": table["interrupt"]}, taken):
            sensors[name] = {key: value for key, value in table.items() if key != "interrupt"}
    return base | {"sensors": sensors}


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
