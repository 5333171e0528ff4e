"""Reading what a user's driver file says of its sensor, without running it."""

import ast
import re
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import PaciniError
from ..model import units
from ..recordings.tables import names

_MOST_POLLED_HZ = 100
_LEAST_HZ, _MOST_HZ = 5, 48_000  # To the firmware, 0.3 s without a sample is a fault.
_POLLED_RATES_HZ = (50, 10, 25, 100)
_MOST_CHANNELS = 16
_MOST_VALUES = 8192
_MOST_BYTES = 16_000  # The board must hold the file's text and compile it.
_FUNCTIONS = {"start": ("bus", "settings"), "read": ("bus", "values"), "stop": ("bus",)}
_EXAMPLES = {
    "USES_I2C": "False",
    "POLL": '("acceleration", "gyro")',
    "CHANNELS": '{"x": (0.125, "mg")}, or POLL = ("acceleration",) to poll an object',
    "RATES_HZ": "(50, 25)",
    "BUFFER_FRAMES": "32",
}


class DriverChannel(NamedTuple):
    """One channel of a frame: its name, and how much of `unit` a raw reading of 1 stands for."""

    name: str
    step: float
    unit: str


# These are the properties of Adafruit's sensor objects, which give m/s2 and rad/s, and the channels
# that each becomes. The steps give 16 bits over ±16 g and ±2048 deg/s.
PROPERTIES = {
    "acceleration": tuple(DriverChannel(axis, 1 / 2, "mg") for axis in "xyz"),
    "gyro": tuple(DriverChannel(f"g{axis}", 1 / 16, "deg/s") for axis in "xyz"),
}


class DriverFile:
    """A driver file's text and constants. docs/guides/own-sensor.md explains them.

    For an unfit file, it raises PaciniError with the line and a remedy.
    """

    def __init__(self, path: Path) -> None:
        self._path, self.name = path, path.name
        self.source, tree = _parsed(path)
        # A name's last definition at the top level is the one that counts.
        self._defined = {name: one for one in tree.body for name in _defined_by(one)}
        self._check_function("start")
        if "stop" in self._defined:
            self._check_function("stop")
        self.uses_i2c: bool = self._constant("USES_I2C", default=True)
        self._require("USES_I2C", isinstance(self.uses_i2c, bool), "must be True or False")
        self.poll = self._polled_properties() if "POLL" in self._defined else ()
        polled = tuple(channel for name in self.poll for channel in PROPERTIES[name])
        self.channels = polled or self._channels()
        self.rates_hz = self._rates()  # The usual rate comes first.
        self.buffer_frames: int = 0 if self.poll else self._constant("BUFFER_FRAMES")
        if not self.poll:
            most = _MOST_VALUES // len(self.channels)
            is_fit = type(self.buffer_frames) is int and 2 <= self.buffer_frames <= most
            self._require("BUFFER_FRAMES", is_fit, f"must be a whole number from 2 to {most}")
            self._check_function("read")

    def _polled_properties(self) -> tuple[str, ...]:
        for name in ("CHANNELS", "BUFFER_FRAMES"):
            if name in self._defined:
                raise self._refusal(name, f"a polled sensor has no {name}. Remove it, or POLL")
        listed = _as_list(self._constant("POLL"))
        is_fit = listed and all(name in list(PROPERTIES) for name in listed)
        self._require("POLL", is_fit, f"must name {' or '.join(PROPERTIES)}, or both")
        return tuple(name for name in PROPERTIES if name in listed)

    def _rates(self) -> tuple[int, ...]:
        rates = _as_list(self._constant("RATES_HZ", _POLLED_RATES_HZ if self.poll else None))
        is_fit = rates and all(type(r) is int and _LEAST_HZ <= r <= _MOST_HZ for r in rates)
        self._require("RATES_HZ", is_fit, f"must hold whole numbers from {_LEAST_HZ} to {_MOST_HZ}")
        too_fast = (
            f"has {max(rates)} Hz, and polling holds {_MOST_POLLED_HZ} Hz at most: a faster sensor "
            "needs a driver that reads its FIFO"
        )
        self._require("RATES_HZ", not self.poll or max(rates) <= _MOST_POLLED_HZ, too_fast)
        return tuple(dict.fromkeys(rates))

    def _channels(self) -> tuple[DriverChannel, ...]:
        table = self._constant("CHANNELS")
        is_fit = isinstance(table, dict) and 1 <= len(table) <= _MOST_CHANNELS
        self._require("CHANNELS", is_fit, f"must be a dict of 1 to {_MOST_CHANNELS} channels")
        for problem in map(_problem_with_channel, table, table.values()):
            self._require("CHANNELS", not problem, problem)
        are_distinct = len(set(map(str.casefold, table))) == len(table)
        self._require("CHANNELS", are_distinct, "has names that differ only in their case")
        return tuple(DriverChannel(n, step, units.normal(u)) for n, (step, u) in table.items())

    def _constant(self, name: str, default: object = None) -> Any:
        """The literal that the file assigns to `name`. With no `default`, there must be one."""
        remedy = f"Write it like {name} = {_EXAMPLES[name]}"
        if found := self._defined.get(name):
            with suppress(ValueError, TypeError, SyntaxError):
                if isinstance(found, ast.Assign | ast.AnnAssign) and found.value:
                    return ast.literal_eval(found.value)
            problem = "must be written out, with no names or arithmetic: the file is not run here"
            raise self._refusal(name, f"{name} {problem}. {remedy}")
        if default is None:
            raise PaciniError(f"{self._path} has no {name} at its top level. {remedy}.")
        return default

    def _require(self, name: str, is_fit: object, problem: str) -> None:
        if not is_fit:
            raise self._refusal(name, f"{name} {problem}. Write it like {name} = {_EXAMPLES[name]}")

    def _check_function(self, name: str) -> None:
        wanted = _FUNCTIONS[name]
        remedy = f"Define it as `def {name}({', '.join(wanted)}):`"
        if not (found := self._defined.get(name)):
            raise PaciniError(f"{self._path} has no function {name} at its top level. {remedy}.")
        if isinstance(found, ast.FunctionDef):
            most = len(found.args.posonlyargs + found.args.args)
            if most - len(found.args.defaults) <= len(wanted) <= most:
                return
        raise self._refusal(name, f"{name} cannot be called as Pacini calls it. {remedy}")

    def _refusal(self, name: str, problem: str) -> PaciniError:
        return PaciniError(f"{self._path}, line {self._defined[name].lineno}: {problem}.")


def _parsed(path: Path) -> tuple[str, ast.Module]:
    try:
        if path.stat().st_size > _MOST_BYTES:
            remedy = "Move most of it to a module in the board's lib/, and import that."
            raise PaciniError(f"{path} is over {_MOST_BYTES} bytes. {remedy}")
        source = decode_source(path.read_bytes())
        compile(source, path.name, "exec")  # Parsing alone misses errors such as a stray `return`.
        return source, ast.parse(source)
    except OSError as error:
        remedy = "Give its path from the board file's folder."
        raise PaciniError(f"Cannot read the driver {path}: {error.strerror}. {remedy}") from None
    except SyntaxError as error:
        raise PaciniError(f"{path}, line {error.lineno or 1}: {error.msg}. Mend it.") from None
    except (ValueError, RecursionError, MemoryError):
        raise PaciniError(f"{path} is not Python in UTF-8. Give the driver's source.") from None


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign(targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.AnnAssign(ast.Name(name)) | ast.AugAssign(ast.Name(name)):
            return [name]
    return []


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, tuple | list) else [value]


def _problem_with_channel(name: object, scale: object) -> str:
    """A channel's name and unit become a CSV heading, so they must read back the same."""
    if not isinstance(name, str) or not re.fullmatch(r"[^\W\d]\w{0,31}", name):
        return f"has the name {name!r}, which is not one word that starts with a letter"
    tests = names.is_time, names.is_time_part, names.is_label, names.is_source, names.is_identity
    if any(test(name) for test in tests):
        return f"has the name {name!r}, which recordings keep for times and labels"
    match scale:
        case (int(step) | float(step), str(unit)) if 1e-12 <= step <= 1e12:
            if not re.fullmatch(r"(?!\d+$)[\w/%°^*. -]{0,16}", unit):
                return f"gives {name} the unit {unit!r}, which cannot go in a heading"
            is_sound = units.normal(unit) in units.SOUND_UNITS
            return f"has the unit {unit!r}, which is a microphone's: say counts" if is_sound else ""
    return f"must give {name} the size of one digit, above zero, and its unit"
