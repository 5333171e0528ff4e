"""What a model remembers of its recordings, to tell whether another sensor will do."""

from typing import Annotated

from pydantic import Field

from . import units
from .record import Record

# A level is kept under the base unit of its quantity, which is m/s2 or rad/s.
Levels = dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]


def levels_of(by_unit: dict[str, float]) -> Levels:
    """Convert values keyed by any known unit, such as mg, to their base units, such as m/s2."""
    return {units.base(unit)[0]: value * units.base(unit)[1] for unit, value in by_unit.items()}


class Recorder(Record):
    """The motion sensor that `pacini record` read, with the RMS of its own noise."""

    sensor: str = Field(pattern=r"^\w{1,40}$")
    noise: Levels


class Origin(Record):
    """How weak and how strong the motion was in a model's recordings.

    `quietest` is the RMS of the quietest class. `shaking` is each class's RMS in m/s2, on its
    strongest axis. `peaks` are the largest values on any axis, with gravity, and `clipped` names
    those that were cut flat. `recorder` is the sensor, if one made all the recordings. `meant_for`
    is the sensor whose rate training took, if the user named it or recorded with it.
    """

    quietest: Levels
    peaks: Levels = Field(default_factory=dict)
    clipped: tuple[str, ...] = ()
    shaking: Levels = Field(default_factory=dict)
    recorder: Recorder | None = None
    meant_for: str = ""
