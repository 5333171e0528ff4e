"""Units as column headings spell them, and conversion between those of one quantity."""

import math
import re
from typing import Literal

from ..errors import PaciniError

_GRAVITY = 9.80665
# Each unit maps to the base unit of its quantity, and to how many of those it is worth.
_KNOWN = {
    "m/s2": ("m/s2", 1.0),
    "g": ("m/s2", _GRAVITY),
    "mg": ("m/s2", _GRAVITY / 1000),
    "rad/s": ("rad/s", 1.0),
    "deg/s": ("rad/s", math.pi / 180),
    "v": ("v", 1.0),
    "mv": ("v", 1e-3),
    "min": ("s", 60.0),
    "s": ("s", 1.0),
    "ms": ("s", 1e-3),
    "us": ("s", 1e-6),
    "ns": ("s", 1e-9),
}
# Files and models give these names to the counts of a digital and of an analogue microphone.
SOUND_UNITS = ("i2s", "adc")
_SOUND_NAME = re.compile(r"sound\d*|audio|mic|microphone")
Quantity = Literal["sound", "acceleration", "rotation"]
_QUANTITIES: dict[str, Quantity] = {"m/s2": "acceleration", "rad/s": "rotation"}
_SPELLINGS = {
    "": r"n/a|none|-",
    "m/s2": r"m/s(\^?2|/s|s|\ufffd)|ms\^?-?2",
    "mg": r"milli-?g",
    "deg/s": r"dps|[°\ufffd]/s|degrees?/s(ec)?",
    "g": r"g's|g-?force",
    "v": r"volts?",
    "mv": r"millivolts?",
    "s": r"sec(ond)?s?",
    "ms": r"msec|millis(econds?)?",
    "us": r"[μ\ufffd]s|usec|micros(econds?)?",
    "ns": r"nanos(econds?)?",
}
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")
ROTATION_NAME = re.compile(r"(?:g|w|gy|gyr\w*?|rot\w*?|angular\w*?)([xyz])|([xyz])gyr\w*")
_FIELD_NAME = re.compile(r"magnet|compass|field|magn?[xyz]$|^[mbh][xyz]$|^[xyz]magn?$")


def names_rotation(name: str) -> bool:
    """Whether a channel is named as a gyroscope's axis, such as `gx` or `Gyro_X`."""
    return bool(ROTATION_NAME.fullmatch(re.sub(r"[\W_]", "", name.casefold())))


def names_field(name: str) -> bool:
    """Whether a channel is named as a magnetic field, such as `mx` or `Magnetometer X`."""
    return bool(_FIELD_NAME.search(re.sub(r"[\W_]", "", name.casefold())))


def meant(name: str, unit: str) -> str:
    """A channel's normal unit, where the G of a magnetic field is gauss and no acceleration."""
    return f"{unit}auss" if unit in ("g", "mg") and names_field(name) else unit


def measures(name: str, unit: str) -> Quantity | None:
    """What a channel measures, by its unit or else by its name. None means that it is not known."""
    if unit:
        is_sound = unit in ("wav", *SOUND_UNITS)
        return "sound" if is_sound else _QUANTITIES.get(base(meant(name, unit))[0])
    return "sound" if _SOUND_NAME.fullmatch(name.casefold()) else None


def normal(unit: str) -> str:
    """The one spelling that Pacini uses for a unit, such as `m/s2` for `m/s²`."""
    # UTF-8 text that was read as Windows-1252 has an Â before each ² and °, so drop that too.
    unit = re.sub("[ Â]", "", unit).replace("²", "2").casefold()
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, unit)), unit)


def is_known(unit: str) -> bool:
    """Whether a unit, in its normal spelling, is one that Pacini can convert."""
    return unit in _KNOWN


def checked(unit: str) -> str:
    """The normal form of a unit that the user gave for samples. Any other word is refused."""
    first, comma, second = unit.partition(",")
    if comma and base(normal(second))[0] == "rad/s":  # The second unit is a gyroscope's.
        return f"{checked(first)},{normal(second)}"
    choices = [*(name for name, (of, _) in _KNOWN.items() if of != "s"), *SOUND_UNITS]
    if normal(unit) not in ("", *choices):
        raise PaciniError(f"{unit!r} is not a unit that Pacini knows. Give {', '.join(choices)}.")
    return normal(unit)


def split_heading(heading: str) -> tuple[str, str]:
    """A heading's channel and unit: `x (m/s^2)` gives `x` and `m/s2`. The unit may be ""."""
    match = _BRACKETED.fullmatch(heading)
    if match and not match[2].isdigit():
        return match[1], meant(match[1], normal(match[2]))
    return heading, ""


def base(unit: str) -> tuple[str, float]:
    """The base unit and the factor to it: `g` gives m/s2 and 9.8. An unknown unit gives itself."""
    return _KNOWN.get(unit, (unit, 1.0))


def factor(unit: str, wanted: str) -> float | None:
    """The factor from `unit` to `wanted`, or None if there is none. It is 1 if either is empty."""
    if not unit or not wanted:
        return 1.0
    (has, size), (needs, wanted_size) = base(unit), base(wanted)
    return size / wanted_size if has == needs else None
