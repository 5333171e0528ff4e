"""Reading what a user's driver file says of its sensor, without running it."""

import ast
import re
import tokenize
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import PaciniError
from ..model import units
from ..recordings.tables import names

_MOST_POLLED_HZ = 100
_LEAST_HZ, _MOST_HZ = 5, 48_000  # The firmware takes 0.3 s without a sample for a fault.
_POLLED_RATES_HZ = (50, 10, 25, 100)
_MOST_CHANNELS = 16
_MOST_VALUES = 8192
_MOST_BYTES = 16_000  # The board must hold the file's text and compile it.
_FUNCTIONS = {"start": ("bus", "settings"), "read": ("bus", "values"), "stop": ("bus",)}


class DriverChannel(NamedTuple):
    """One channel of a frame: its name, and how much of `unit` a raw reading of 1 stands for."""

    name: str
    step: float
    unit: str


class Property(NamedTuple):
    """A property of Adafruit's sensor objects, such as `gyro`: its unit, and its channels here."""

    unit: str
    channels: tuple[DriverChannel, ...]


# The steps give 16 bits over ±16 g and ±2048 deg/s.
PROPERTIES = {
    "acceleration": Property("m/s2", tuple(DriverChannel(axis, 1 / 2, "mg") for axis in "xyz")),
    "gyro": Property("rad/s", tuple(DriverChannel(f"g{axis}", 1 / 16, "deg/s") for axis in "xyz")),
}


@dataclass(frozen=True)
class DriverFile:
    """A driver file's text and constants. docs/guides/own-sensor.md explains them."""

    name: str
    source: str
    channels: tuple[DriverChannel, ...]
    rates_hz: tuple[int, ...]  # The usual rate comes first.
    buffer_frames: int  # This is zero for a polled sensor.
    poll: tuple[str, ...]  # A polled sensor is read through these properties.
    uses_i2c: bool


def read_driver_file(path: Path) -> DriverFile:
    """Read a driver file. If it is unfit, raise PaciniError with the line and a remedy."""
    module = _Module(path)
    module.check_function("start")
    if "stop" in module.statements:
        module.check_function("stop")
    uses_i2c = module.constant("USES_I2C", _flag, "False", default=True)
    if "POLL" in module.statements:
        for name in ("CHANNELS", "BUFFER_FRAMES"):
            if name in module.statements:
                raise module.refusal(name, f"a polled sensor has no {name}. Remove it, or POLL")
        poll = module.constant("POLL", _properties, '("acceleration", "gyro")')
        rates_hz = module.constant("RATES_HZ", _polled_rates, "(50, 25)", _POLLED_RATES_HZ)
        channels = tuple(channel for name in poll for channel in PROPERTIES[name].channels)
        return DriverFile(path.name, module.source, channels, rates_hz, 0, poll, uses_i2c)
    channels = module.constant("CHANNELS", _channels, '{"x": (0.125, "mg")}')
    rates_hz = module.constant("RATES_HZ", _rates, "(200, 400)")
    frames = module.constant("BUFFER_FRAMES", lambda value: _frames(value, len(channels)), "32")
    module.check_function("read")
    return DriverFile(path.name, module.source, channels, rates_hz, frames, (), uses_i2c)


class _Module:
    """A file's `source`, and the last of its top-level `statements` to define each name."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            if path.stat().st_size > _MOST_BYTES:
                raise PaciniError(
                    f"{path} is over {_MOST_BYTES} bytes. Move most of it to a module in the "
                    "board's lib/, and import that."
                )
            with tokenize.open(path) as file:
                self.source = file.read()
            tree = ast.parse(self.source)
            # This finds errors that parsing misses, such as a stray `return`.
            compile(tree, path.name, "exec")
        except OSError as error:
            raise PaciniError(
                f"Cannot read the driver {path}: {error.strerror}. Give its path from the "
                "board file's folder."
            ) from None
        except SyntaxError as error:
            raise PaciniError(f"{path}, line {error.lineno or 1}: {error.msg}. Mend it.") from None
        except (ValueError, RecursionError, MemoryError):
            raise PaciniError(f"{path} is not Python in UTF-8. Give the driver's source.") from None
        self.statements = {name: one for one in tree.body for name in _defined_by(one)}

    def refusal(self, name: str, problem: str) -> PaciniError:
        return PaciniError(f"{self._path}, line {self.statements[name].lineno}: {problem}.")

    def constant(
        self, name: str, checked: Callable[[Any], Any], example: str, default: object = None
    ) -> Any:
        """The named literal, passed through `checked`, which raises ValueError if it is unfit."""
        remedy = f"Write it like {name} = {example}"
        if name not in self.statements:
            if default is None:
                if name == "CHANNELS":
                    remedy += ', or POLL = ("acceleration",) to poll an object'
                raise PaciniError(f"{self._path} has no {name} at its top level. {remedy}.")
            return default
        found = self.statements[name]
        is_assigned = isinstance(found, ast.Assign | ast.AnnAssign)
        try:
            value = ast.literal_eval(getattr(found, "value", found) if is_assigned else found)
        except (ValueError, TypeError, SyntaxError):
            problem = "must be written out, with no names or arithmetic: the file is not run here"
            raise self.refusal(name, f"{name} {problem}. {remedy}") from None
        try:
            return checked(value)
        except ValueError as error:
            raise self.refusal(name, f"{name} {error}. {remedy}") from None

    def check_function(self, name: str) -> None:
        wanted = _FUNCTIONS[name]
        remedy = f"Define it as `def {name}({', '.join(wanted)}):`"
        found = self.statements.get(name)
        if not found:
            raise PaciniError(f"{self._path} has no function {name} at its top level. {remedy}.")
        if isinstance(found, ast.FunctionDef):
            most = len(found.args.posonlyargs + found.args.args)
            if most - len(found.args.defaults) <= len(wanted) <= most:
                return
        raise self.refusal(name, f"{name} cannot be called as Pacini calls it. {remedy}")


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign(targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.AnnAssign(ast.Name(name)) | ast.AugAssign(ast.Name(name)):
            return [name]
    return []


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be True or False")
    return value


def _properties(value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, tuple | list) else [value]
    if not listed or any(name not in list(PROPERTIES) for name in listed):
        raise ValueError(f"must name {' or '.join(PROPERTIES)}, or both")
    return tuple(name for name in PROPERTIES if name in listed)


def _rates(value: Any) -> tuple[int, ...]:
    listed = value if isinstance(value, tuple | list) else [value]
    if not listed or any(type(r) is not int or not _LEAST_HZ <= r <= _MOST_HZ for r in listed):
        raise ValueError(f"must hold whole numbers from {_LEAST_HZ} to {_MOST_HZ}")
    return tuple(dict.fromkeys(listed))


def _polled_rates(value: object) -> tuple[int, ...]:
    if max(rates := _rates(value)) > _MOST_POLLED_HZ:
        raise ValueError(
            f"has {max(rates)} Hz, and polling holds {_MOST_POLLED_HZ} Hz at most: a faster sensor "
            "needs a driver that reads its FIFO"
        )
    return rates


def _frames(value: object, width: int) -> int:
    if type(value) is not int or not 2 <= value <= _MOST_VALUES // width:
        raise ValueError(f"must be a whole number from 2 to {_MOST_VALUES // width}")
    return value


def _channels(value: object) -> tuple[DriverChannel, ...]:
    if not isinstance(value, dict) or not 1 <= len(value) <= _MOST_CHANNELS:
        raise ValueError(f"must be a dict of 1 to {_MOST_CHANNELS} channels")
    channels = tuple(_channel(name, scale) for name, scale in value.items())
    if len({channel.name.casefold() for channel in channels}) < len(channels):
        raise ValueError("has names that differ only in their case")
    return channels


def _channel(name: object, scale: object) -> DriverChannel:
    """Check a channel. Its name and unit become a CSV heading, which must read back the same."""
    if not isinstance(name, str) or not re.fullmatch(r"[^\W\d]\w{0,31}", name):
        raise ValueError(f"has the name {name!r}, which is not one word that starts with a letter")
    tests = names.is_time, names.is_time_part, names.is_label, names.is_source, names.is_identity
    if any(test(name) for test in tests):
        raise ValueError(f"has the name {name!r}, which recordings keep for times and labels")
    match scale:
        case (int(step) | float(step), str(unit)) if 1e-12 <= step <= 1e12:
            if not re.fullmatch(r"(?!\d+$)[\w/%°^*. -]{0,16}", unit):
                raise ValueError(f"gives {name} the unit {unit!r}, which cannot go in a heading")
            if units.normal(unit) in units.SOUND_UNITS:
                raise ValueError(f"has the unit {unit!r}, which is a microphone's: say counts")
            return DriverChannel(name, step, units.normal(unit))
    raise ValueError(f"must give {name} the size of one digit, above zero, and its unit")
