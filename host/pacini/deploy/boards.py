"""Board files."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Self, cast

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    SerializeAsAny,
    TypeAdapter,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from ..compiler.target import Architecture, Runtime, Target
from ..errors import PaciniError, first_problem
from ..model.record import Record
from .chips import chip_in
from .extending import Tables, extended, with_every_chip
from .gpio import Gpio
from .own import OwnPins, description_of, is_own, with_own_buses, with_own_drivers
from .pins import I2cPins, PanelPins, Pins
from .pins_option import pins_as_tables
from .sensors import SENSORS
from .sensors.description import Description

_TABLES: dict[str, Any] = {name: (sensor.pins | None, None) for name, sensor in SENSORS.items()}
_SensorTables = create_model("SensorTables", __base__=Record, **_TABLES)
_OWN_TABLES = TypeAdapter(dict[str, OwnPins])


class Board(Record):
    """A board file. docs/boards.md explains its keys."""

    title: str
    runtime: Runtime = "micropython"
    identity: str | None = None  # a pattern in the name that the runtime gives its machine
    architecture: Architecture | None = None
    clock_mhz: PositiveInt = 125
    heap_kb: PositiveInt
    native_kb: PositiveInt | None = None
    flash_kb: PositiveInt = 1024
    serial_bytes_per_s: PositiveInt | None = None
    # Supply currents, from a datasheet.
    awake_ma: PositiveFloat | None = None  # with one core running
    idle_ma: PositiveFloat | None = None  # waiting in time.sleep, with the clocks running
    sleep_ma: PositiveFloat | None = None  # in machine.lightsleep
    gpio: Gpio = Gpio()
    panel: PanelPins | None = None
    i2c: I2cPins | None = None
    sensors: dict[str, SerializeAsAny[Pins]] = Field(default_factory=dict)  # the preferred first
    named: tuple[str, ...] = Field(default=(), exclude=True)  # the I2C chips that its file names

    @model_validator(mode="before")
    @classmethod
    def _with_every_chip(cls, tables: Any) -> Any:
        return with_own_buses(with_every_chip(tables)) if isinstance(tables, dict) else tables

    @field_validator("sensors", mode="before")
    @classmethod
    def _as_described(cls, tables: object) -> dict[str, Pins]:
        own = {}
        if isinstance(tables, dict):
            own = {name: table for name, table in tables.items() if is_own(name, table)}
            tables = {name: table for name, table in tables.items() if name not in own}
        found = dict(_SensorTables.model_validate(tables))
        # The user's own drivers come first. Within a kind, the file's own order decides.
        order = sorted(cast(Tables, tables), key=lambda name: SENSORS[name].kind)
        return _OWN_TABLES.validate_python(own) | {name: found[name] for name in order}

    @model_validator(mode="after")
    def _suits_its_runtime(self) -> Self:
        unfit = [name for name, sensor in SENSORS.items() if self.runtime not in sensor.runtimes]
        if self.runtime == "circuitpython":
            if self.architecture or self.sensors.keys() & unfit:
                raise ValueError(f"on CircuitPython there is no architecture, {' or '.join(unfit)}")
            if any(isinstance(pin, int) for part in self._parts for _, pin in part.taken()):
                raise ValueError('on CircuitPython pins have names, such as "GP4"')
        return self

    @model_validator(mode="after")
    def _can_be_wired(self) -> Self:
        # Sensors with the very same pins share a bus. Only one is read, so they may also share
        # an interrupt.
        distinct = dict.fromkeys(part.taken(but="interrupt") for part in self._parts)
        given = [pin for part in distinct for _, pin in part]
        given += {pin for part in self._parts for key, pin in part.taken() if key == "interrupt"}
        pins = list(map(self.gpio.resolved, given))
        if len(set(pins)) < len(pins):
            raise ValueError(f"pin {max(pins, key=pins.count)} is used twice")
        for part in self._parts:
            self.gpio.check(part)
        return self

    @property
    def _parts(self) -> list[Pins]:
        return [part for part in (self.panel, *self.sensors.values()) if part]

    def described(self, name: str) -> Description:
        """The description of one of its `sensors`."""
        pins = self.sensors.get(name)
        return description_of(name, pins) if isinstance(pins, OwnPins) else SENSORS[name]

    def preferring(self, *names: str) -> Self:
        """The same board, with those sensors first in their kind, after any that are `named`."""
        order = sorted(
            self.sensors,
            key=lambda n: (
                n in SENSORS,
                self.described(n).kind,
                n not in self.named,
                n not in names,
            ),
        )
        return self.model_copy(update={"sensors": {name: self.sensors[name] for name in order}})

    @property
    def polls_pins(self) -> bool:
        """Whether no pin can end its sleep. Only an ESP32 has a memory for native code."""
        return self.runtime == "circuitpython" or bool(self.native_kb)

    @property
    def target(self) -> Target:
        """What to compile for, as far as the file tells."""
        native = self.native_kb and 1000 * self.native_kb
        unused = _driver_modules(self.runtime, fit=False) - _driver_modules(self.runtime, fit=True)
        return Target(self.architecture, 1000 * self.heap_kb, native, self.runtime, left_out=unused)


def _driver_modules(runtime: Runtime, fit: bool) -> frozenset[str]:
    """The firmware of the sensors that `runtime` can read; or of those that it cannot."""
    sensors = (sensor for sensor in SENSORS.values() if (runtime in sensor.runtimes) == fit)
    return frozenset(f"sensors/{name}" for one in sensors for name in (one.name, *one.helpers))


VIRTUAL = Board(title="virtual board", clock_mhz=2000, heap_kb=1000, flash_kb=1408)


def board_names() -> list[str]:
    """The names of Pacini's own boards."""
    names = (file.name for file in files("pacini_boards").iterdir() if file.name[0] != ".")
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def find_board(name: str) -> Board:
    """One of Pacini's boards by name, or the user's own by the path of its file."""
    with _blaming(f"{name} is not a valid board file"):
        return Board.model_validate(_tables_of(name))


def with_pins(board: Board, text: str | None) -> Board:
    """The board with the keys of --pins, such as `sda=6,scl=7`, in place of its own."""
    if not text:
        return board
    keys = [key for key, field in Board.model_fields.items() if not field.exclude]
    changes, named = pins_as_tables(text, _as_stated(board), keys)
    with _blaming(f"--pins {text} does not suit the {board.title}"):
        return _changed(board, changes, named)


def on_chip_of(board: Board, machine: str) -> Board:
    """The board, held to the chip in the runtime's name for its machine if its file names none."""
    if board.gpio.chip or not (chip := chip_in(machine)):
        return board
    with _blaming(f"The pins of the {board.title} do not suit its chip"):
        return _changed(board, {"gpio": {"chip": chip}}, [])


def _as_stated(board: Board) -> Tables:
    """Its tables without their defaults, which must not pass for ranges that the user stated."""
    return board.model_dump(exclude_none=True, exclude_unset=True)


def _changed(board: Board, changes: Tables, named: list[str]) -> Board:
    changed = Board.model_validate(extended(_as_stated(board), changes))
    return changed.model_copy(update={"named": tuple(dict.fromkeys([*named, *board.named]))})


def _tables_of(name: str) -> Tables:
    if name.lower() in board_names():
        file = files("pacini_boards") / f"{name.lower()}.toml"
    elif Path(name).is_file():
        file = Path(name)
    else:
        raise PaciniError(
            f"There is no board {name!r}. Give a TOML file or one of: {', '.join(board_names())}."
        )
    tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    tables = with_own_drivers(tables, Path(name).parent)
    if (base := tables.pop("extends", None)) is None:
        return tables
    if str(base).lower() not in board_names():
        raise ValueError(f"extends takes one of {', '.join(board_names())}")
    return extended(_tables_of(base), tables)


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise PaciniError(f"{what}: {problem}. Mend that.") from None


def identify(runtime: str, machine: str) -> Board | None:
    """The board whose runtime gives its machine this name, if Pacini knows one."""
    if machine.startswith(("linux", "darwin")):
        return VIRTUAL
    boards = (board for board in map(find_board, board_names()) if board.runtime == runtime)
    return next((b for b in boards if b.identity and re.search(b.identity, machine)), None)
