"""What a model remembers of its recordings, to tell whether another sensor will do."""

from typing import Annotated

from pydantic import Field

from . import units
from .record import Record

# Levels, by the unit that their quantity is reckoned in: m/s2 or rad/s.
Levels = dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]


def levels_of(by_unit: dict[str, float]) -> Levels:
    """Values in any known units, such as mg, in the units that their quantities are reckoned in."""
    return {units.base(unit)[0]: value * units.base(unit)[1] for unit, value in by_unit.items()}


class Recorder(Record):
    """The motion sensor that `pacini record` read."""

    sensor: str = Field(pattern=r"^\w{1,40}$")
    noise: Levels


class Origin(Record):
    """How weak and how strong the motion was; and, if one sensor made all recordings, which."""

    quietest: Levels  # RMS, as are `shaking` and the recorder's noise
    peaks: Levels = Field(default_factory=dict)  # on any axis, with gravity; older models have none
    clipped: tuple[str, ...] = ()  # the keys of those peaks that were cut flat
    shaking: Levels = Field(default_factory=dict)  # by class, in m/s2 on its strongest axis
    recorder: Recorder | None = None
    meant_for: str = ""  # the sensor whose rate training took, where that was not left to chance
