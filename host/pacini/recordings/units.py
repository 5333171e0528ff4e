"""Units as column headings spell them, and conversion between those of one quantity."""

import math
import re

_GRAVITY = 9.80665
# unit: (quantity, size)
_KNOWN = {
    "m/s2": ("acceleration", 1.0),
    "g": ("acceleration", _GRAVITY),
    "mg": ("acceleration", _GRAVITY / 1000),
    "rad/s": ("rotation", 1.0),
    "deg/s": ("rotation", math.pi / 180),
    "v": ("voltage", 1.0),
    "mv": ("voltage", 1e-3),
    "s": ("time", 1.0),
    "ms": ("time", 1e-3),
    "us": ("time", 1e-6),
    "ns": ("time", 1e-9),
}
_SPELLINGS = {
    "m/s2": r"m/s(\^?2|/s|s|\ufffd)|ms\^?-2",
    "mg": r"milli-?g",
    "deg/s": r"dps|[°\ufffd]/s|degrees?/s(ec)?",
    "s": r"sec(ond)?s?",
    "ms": r"msec|millis(econds?)?",
    "us": r"[μ\ufffd]s|usec|micros(econds?)?",
    "ns": r"nanos(econds?)?",
}
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")


def normal(unit: str) -> str:
    unit = unit.replace(" ", "").replace("²", "2").casefold()
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, unit)), unit)


def is_known(unit: str) -> bool:
    return unit in _KNOWN


def split_heading(heading: str) -> tuple[str, str]:
    """`x (m/s^2)` is the channel `x` in `m/s2`."""
    match = _BRACKETED.fullmatch(heading)
    if match and not match[2].isdigit():
        return match[1], normal(match[2])
    return heading, ""


def factor(unit: str, wanted: str) -> float | None:
    """What turns values in `unit` into `wanted`, if anything does. No unit goes with any."""
    if unit == wanted or not unit or not wanted:
        return 1.0
    if unit in _KNOWN and wanted in _KNOWN and _KNOWN[unit][0] == _KNOWN[wanted][0]:
        return _KNOWN[unit][1] / _KNOWN[wanted][1]
    return None
