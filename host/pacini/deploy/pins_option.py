"""Reading --pins, such as `sda=6,scl=7,range_g=8`, as the tables of a board file."""

from collections.abc import Collection
from functools import reduce

from ..errors import PaciniError
from .extending import I2C_CHIPS, Tables, merged
from .pins import I2cPins, PanelPins, Pins
from .sensors import SENSORS

_OTHER_SENSORS = {name: sensor.pins for name, sensor in SENSORS.items() if name not in I2C_CHIPS}
_CHIP_KEYS = {key for name in I2C_CHIPS for key in SENSORS[name].pins.model_fields}
_PART_KEYS = {*PanelPins.model_fields}.union(*(one.pins.model_fields for one in SENSORS.values()))
_TABLES = ("panel", "i2c", "gpio", "sensors")


def pins_as_tables(
    text: str, board: Tables, board_keys: Collection[str]
) -> tuple[Tables, list[str]]:
    """The tables that say the same of that board, and the I2C chips that the text names.

    A key of a part needs no table's name, and is then for every part that has it. With one, as in
    `i2s.bus=1`, it is for that part alone. `board_keys` are those at the top of a board file.
    """
    loose: Tables = {}
    placed: list[Tables] = []
    for item in text.split(","):
        key, _, value = (word.strip() for word in item.partition("="))
        path = key.lower().split(".")
        if path[0] in (*SENSORS, *board.get("sensors", {})):
            path.insert(0, "sensors")
        setting = int(value) if value.isdecimal() else value
        if value and len(path) == 1 and path[0] in _PART_KEYS:
            loose[path[0]] = setting
        elif value and path[0] in board_keys and len(path) == _depth_of(path[0]):
            table: Tables = {path[-1]: setting}
            for name in reversed(path[:-1]):
                table = {name: table}
            placed.append(table)
        else:
            raise PaciniError(
                f"--pins cannot use {item.strip()!r}. Give pins as in sda=6,scl=7, from: "
                f"{', '.join(sorted(_PART_KEYS))}; or a board file's key, as in i2s.bus=1."
            )
    stated: Tables = reduce(merged, placed, {})
    # The chips that stand on the board's bus follow it wherever it goes.
    spread = _spread(loose, stated.get("i2c", {}), board)
    return merged(spread, stated), [name for name in stated.get("sensors", {}) if name in I2C_CHIPS]


def _depth_of(first_key: str) -> int:
    """How many names lead to a value, in a path that starts with this one."""
    if first_key == "sensors":
        return 3
    return 2 if first_key in _TABLES else 1


def _spread(given: Tables, stated_i2c: Tables, board: Tables) -> Tables:
    """The tables for keys that came with no table's name."""
    sensors = {name: _share_of(given, pins) for name, pins in _OTHER_SENSORS.items()}
    i2c = _share_of(given, I2cPins)
    if "bus" in given:
        _keep_bus_where_meant({"i2c": i2c} | sensors, board)
    sensors = {name: table for name, table in sensors.items() if table}
    i2c |= stated_i2c
    on_bus = [name for name, table in board.get("sensors", {}).items() if "sda" in table]
    if i2c:
        sensors |= dict.fromkeys(on_bus, i2c)
    for key in sorted(given.keys() & _CHIP_KEYS - {*I2cPins.model_fields}):
        if not (i2c or on_bus or "i2c" in board):
            raise PaciniError(f"--pins {key}= needs a board with an I2C sensor, or sda and scl.")
        # Every chip gets a table, in the board's order, since the first table is the preferred.
        takers = _chips_that_take(key, given[key])
        for name in dict.fromkeys([*on_bus, *I2C_CHIPS]):
            sensors[name] = sensors.get(name, {}) | ({key: given[key]} if name in takers else {})
    tables = {
        "i2c": i2c if "i2c" in board or not on_bus else {},
        "panel": _share_of(given, PanelPins),
        "sensors": sensors,
    }
    return {name: table for name, table in tables.items() if table}


def _share_of(given: Tables, part: type[Pins]) -> Tables:
    return {key: value for key, value in given.items() if key in part.model_fields}


def _keep_bus_where_meant(parts: Tables, board: Tables) -> None:
    """I2C and I2S both have a `bus`. It is for those whose pins come with it, or else for both."""
    with_bus = {name: table for name, table in parts.items() if "bus" in table}
    meant = [name for name, table in with_bus.items() if len(table) > 1]
    meant = meant or ["i2c", *board.get("sensors", {})]
    for name in with_bus.keys() - meant:
        del with_bus[name]["bus"]


def _chips_that_take(key: str, value: object) -> list[str]:
    """Those that have the key and that range. If none has the range, they all get to refuse it."""
    having = [name for name in I2C_CHIPS if key in SENSORS[name].pins.model_fields]
    return [name for name in having if value in SENSORS[name].ranges.get(key, ())] or having
