"""Board files: the TOML that describes a board's chip, memory and wiring."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import pydantic
from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from ..compiler.target import Architecture, Runtime, Target
from ..errors import PaciniError, first_problem
from ..model.record import Record
from .chips import CHIPS
from .extending import Tables, extended, on_shared_bus, own_drivers
from .gpio import Gpio
from .own import OwnPins, description_of
from .pins import I2cPins, PanelPins, Pins
from .pins_option import pins_as_tables
from .sensors import SENSORS
from .sensors.description import Description
from .sensors.spi import SpiPins

_TABLES: dict[str, Any] = {name: (sensor.pins | None, None) for name, sensor in SENSORS.items()}
_SensorTables = pydantic.create_model("SensorTables", __base__=Record, **_TABLES)
_OWN_TABLES = pydantic.TypeAdapter(dict[str, OwnPins])
# Tables are merged before the Board checks them, so this first checks that they are tables at all.
_Outline = pydantic.create_model("Outline", i2c=(Tables, {}), sensors=(dict[str, Tables], {}))


class Board(Record):
    """A board file. docs/reference/boards.md explains its keys."""

    title: str
    runtime: Runtime = "micropython"
    identity: str | None = None  # This pattern matches the runtime's name for the machine.
    architecture: Architecture | None = None
    clock_mhz: PositiveInt = 125
    heap_kb: PositiveInt
    native_kb: PositiveInt | None = None
    radio_kb: NonNegativeInt = 0
    flash_kb: PositiveInt = 1024
    serial_bytes_per_s: PositiveInt | None = None
    awake_ma: PositiveFloat | None = None  # The board draws this with one core running.
    idle_ma: PositiveFloat | None = None  # It draws this in time.sleep, where the clocks run on.
    sleep_ma: PositiveFloat | None = None  # It draws this in machine.lightsleep.
    gpio: Gpio = Gpio()
    panel: PanelPins | None = None
    i2c: I2cPins | None = None
    # The preferred sensors come first. `named` has the motion chips that the file itself lists.
    sensors: dict[str, pydantic.SerializeAsAny[Pins]] = Field(default_factory=dict)
    named: tuple[str, ...] = Field(default=(), exclude=True)

    @model_validator(mode="before")
    @classmethod
    def _on_shared_bus(cls, tables: Tables) -> Tables:
        _Outline.model_validate(tables)
        return on_shared_bus(tables)

    @field_validator("sensors", mode="before")
    @classmethod
    def _as_described(cls, tables: Tables) -> dict[str, Pins]:
        own = own_drivers(tables)
        known = {name: table for name, table in tables.items() if name not in own}
        found = dict(_SensorTables.model_validate(known))
        # The user's own drivers come first. Within a kind, the file's own order decides.
        order = sorted(known, key=lambda name: SENSORS[name].kind)
        return _OWN_TABLES.validate_python(own) | {name: found[name] for name in order}

    @model_validator(mode="after")
    def _suits_its_runtime(self) -> Self:
        unfit = [name for name, sensor in SENSORS.items() if self.runtime not in sensor.runtimes]
        if self.runtime == "circuitpython":
            if self.architecture or self.sensors.keys() & unfit:
                raise ValueError("CircuitPython takes no architecture, no microphone and no SPI")
            if any(isinstance(pin, int) for part in self._parts for _, pin in part.taken()):
                raise ValueError('on CircuitPython pins have names, such as "GP4"')
        return self

    @model_validator(mode="after")
    def _can_be_wired(self) -> Self:
        # Sensors with the very same pins share a bus. They may share an interrupt pin too, since
        # only one of them is ever read.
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
        """The description of one of the board's `sensors`."""
        pins = self.sensors.get(name)
        return description_of(name, pins) if isinstance(pins, OwnPins) else SENSORS[name]

    def preferring(self, *names: str) -> Self:
        """A copy with those sensors first in their kind, after any that the board file names."""

        def rank(name: str) -> tuple[bool, str, bool, bool]:
            kind = self.described(name).kind
            return name in SENSORS, kind, name not in self.named, name not in names

        order = sorted(self.sensors, key=rank)
        return self.model_copy(update={"sensors": {name: self.sensors[name] for name in order}})

    def assuming(self, *names: str) -> Self:
        """A copy that also has the named SPI chips, on pins that are unknown.

        Training needs no more than that to tell whether a model would fit.
        """
        unknown = dict.fromkeys(SpiPins.pin_keys, 0)
        added = {
            name: sensor.pins.model_validate(unknown)
            for name, sensor in SENSORS.items()
            if name in names and sensor.bus is SpiPins and self.runtime in sensor.runtimes
        }
        return self.model_copy(update={"sensors": added | self.sensors})

    def as_stated(self) -> Tables:
        """The board's tables without defaults, which would look like the user's own choices."""
        return self.model_dump(mode="json", exclude_none=True, exclude_unset=True)

    @property
    def polls_pins(self) -> bool:
        """Whether the board must poll its pins, because none of them can end a sleep."""
        is_esp32 = bool(self.native_kb)  # Only an ESP32 has a separate memory for native code.
        return self.runtime == "circuitpython" or is_esp32

    @property
    def target(self) -> Target:
        """What to compile for, as far as the file tells."""
        native = self.native_kb and 1000 * self.native_kb
        unused = _driver_modules(self.runtime, fit=False) - _driver_modules(self.runtime, fit=True)
        heap = 1000 * (self.heap_kb - self.radio_kb)
        return Target(self.architecture, heap, native, self.runtime, left_out=unused)


def _driver_modules(runtime: Runtime, fit: bool) -> frozenset[str]:
    """The firmware modules of the sensors that `runtime` can read, if `fit`, or else cannot."""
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
    changes, named = pins_as_tables(text, board.as_stated(), Board.model_fields.keys() - {"named"})
    with _blaming(f"--pins {text} does not suit the {board.title}"):
        return _changed(board, changes, named)


def without_wifi(board: Board) -> Board:
    """The board as --no-wifi has it, with no memory kept for the radio."""
    return _changed(board, {"radio_kb": 0}, []) if board.radio_kb else board


def on_chip_of(board: Board, machine: str) -> Board:
    """The board with its pins checked against the chip in `machine`, if its file names no chip."""
    found = (key for key, one in CHIPS.items() if one.identity and re.search(one.identity, machine))
    if board.gpio.chip or not (chip := next(found, None)):
        return board
    with _blaming(f"The pins of the {board.title} do not suit its chip"):
        return _changed(board, {"gpio": {"chip": chip}}, [])


def _changed(board: Board, changes: Tables, named: list[str]) -> Board:
    changed = Board.model_validate(extended(board.as_stated(), changes))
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
    _Outline.model_validate(tables)
    for table in tables.get("sensors", {}).values():
        if isinstance(table.get("driver"), str):
            table["driver"] = str(Path(name).parent / table["driver"])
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
        problem = first_problem(error) if isinstance(error, pydantic.ValidationError) else error
        raise PaciniError(f"{what}: {problem}. Mend that.") from None


def identify(runtime: str, machine: str) -> Board | None:
    """The board whose runtime gives its machine this name, if Pacini knows one."""
    if machine.startswith(("linux", "darwin")):
        return VIRTUAL
    boards = (board for board in map(find_board, board_names()) if board.runtime == runtime)
    return next((b for b in boards if b.identity and re.search(b.identity, machine)), None)
