"""Reading --pins, such as `sda=6,scl=7,range_g=8`, as the tables of a board file."""

from collections.abc import Collection

from ..errors import PaciniError
from .extending import I2C_CHIPS, MOTION_CHIPS, Tables, merged
from .pins import I2cPins, PanelPins
from .sensors import SENSORS

# These tables of a board file hold a bus's pins. The I2C chips share one, and other sensors do not.
_BUSES = {"i2c": I2cPins} | {n: one.bus for n, one in SENSORS.items() if n not in I2C_CHIPS}
_CHIP_SETTINGS = {
    key for one in SENSORS.values() for key in one.pins.model_fields.keys() - one.bus.model_fields
}
_PART_KEYS = {*PanelPins.model_fields}.union(*(one.pins.model_fields for one in SENSORS.values()))
_DEPTHS = {"panel": 2, "i2c": 2, "gpio": 2, "sensors": 3}  # `sensors.i2s.bus` has three parts.


def pins_as_tables(
    text: str, board: Tables, board_keys: Collection[str]
) -> tuple[Tables, list[str]]:
    """The tables of a board file that the text stands for, and the motion chips that it names.

    A bare key, such as `sda`, goes to the parts that have such a key. A key with a table's name,
    such as `i2s.bus`, goes to that part alone. `board_keys` are those at the top of a board file.
    """
    loose: Tables = {}
    stated: Tables = {}
    for item in text.split(","):
        key, _, value = (word.strip() for word in item.partition("="))
        path = key.lower().split(".")
        if path[0] in (*SENSORS, *board.get("sensors", {})):
            path.insert(0, "sensors")
        setting = int(value) if value.isdecimal() else value
        if value and len(path) == 1 and path[0] in _PART_KEYS:
            loose[path[0]] = setting
        elif value and path[0] in board_keys and len(path) == _DEPTHS.get(path[0], 1):
            table: Tables = {path[-1]: setting}
            for name in reversed(path[:-1]):
                table = {name: table}
            stated = merged(stated, table)
        else:
            raise PaciniError(
                f"--pins cannot use {item.strip()!r}. Give pins as in sda=6,scl=7, from: "
                f"{', '.join(sorted(_PART_KEYS))}; or a board file's key, as in i2s.bus=1."
            )
    tables = merged(_spread(loose, stated.get("i2c", {}), board), stated)
    # A chip that is not on I2C is there only if somebody wired it, so its pins name it too.
    own_bus = (name for name in tables.get("sensors", {}) if name not in I2C_CHIPS)
    named = [name for name in (*stated.get("sensors", {}), *own_bus) if name in MOTION_CHIPS]
    return tables, named


def _spread(given: Tables, stated_i2c: Tables, board: Tables) -> Tables:
    """Put each bare key that was `given`, such as `sda`, in the tables that it belongs to."""
    fitted = board.get("sensors", {})
    sensors: Tables = {}
    for key, value in given.items():
        for name in _buses_that_take(key, given, fitted):
            sensors.setdefault(name, {})[key] = value
    i2c = sensors.pop("i2c", {}) | stated_i2c
    on_i2c = [name for name, table in fitted.items() if "sda" in table]
    if i2c:  # The sensors that are on the board's I2C bus move with it.
        sensors |= dict.fromkeys(on_i2c, i2c)
    # A setting such as `range_g` gives every chip a table, even an empty one. That keeps the
    # board's order of chips, in which the first is preferred.
    chips = [name for name in fitted | sensors if name in on_i2c or name in MOTION_CHIPS]
    chips += I2C_CHIPS if i2c or on_i2c or "i2c" in board else []
    for key in sorted(given.keys() & _CHIP_SETTINGS):
        having = [n for n in chips if n in SENSORS and key in SENSORS[n].pins.model_fields]
        if not having:
            raise PaciniError(f"--pins {key}= needs a board with an I2C sensor, or sda and scl.")
        # If no chip allows the value, all that have the key get it, so that they refuse it.
        takers = [n for n in having if given[key] in SENSORS[n].ranges.get(key, ())] or having
        for name in chips:
            sensors[name] = sensors.get(name, {}) | ({key: given[key]} if name in takers else {})
    tables = {
        "i2c": i2c if "i2c" in board or not on_i2c else {},
        "panel": {key: value for key, value in given.items() if key in PanelPins.model_fields},
        "sensors": sensors,
    }
    return {name: table for name, table in tables.items() if table}


def _buses_that_take(key: str, given: Tables, fitted: Tables) -> list[str]:
    """The tables of `_BUSES` that a bare key is for.

    A key that several buses have, such as `bus`, is for those whose other pins are `given` too.
    If none are, it is for those that the board has.
    """

    def having(key: str) -> list[str]:
        return [name for name, bus in _BUSES.items() if key in bus.model_fields]

    def are_fitted(names: list[str]) -> list[str]:
        return [name for name in names if name == "i2c" or name in fitted] or names

    of_one_bus = (names for names in map(having, given) if len({_BUSES[n] for n in names}) == 1)
    meant = {name for names in of_one_bus for name in are_fitted(names)}
    return [name for name in having(key) if name in meant] or are_fitted(having(key))
