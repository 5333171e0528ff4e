"""Telling from a heading what its column holds."""

import re
from collections.abc import Iterable

_TIME_WORDS = {"time", "timestamp", "datetime", "elapsed", "uptime", "ticks", "zeit", "tiempo"}
_TIME_PART = re.compile(
    r"date|dt|(year|month|day|hour|minute|(milli|micro|nano|[mun])?sec(ond)?)s?|[mun]s", re.I
)
# An earlier word wins over a later one, because a phone logs its own guess as `activity`.
_LABEL_WORDS = ("label", "labels", "class", "classes", "target", "targets", "activity", "gesture")
_SURE_LABEL_WORDS = {"label", "labels", "class", "classes"}  # These count even in `fault_class`.
_SOURCE_WORDS = {"device", "sensor", "node", "axis", "channel", "source", "address", "mac", "imu"}
_PERSON_WORDS = {"subject", "user", "participant", "person", "speaker", "session", "machine"}
_NUMBERINGS = {"id", "code", "index", "no", "num", "number", "int", "encoded"}
_COUNT_WORDS = _NUMBERINGS | {"n", "count", "counter", "packet", "sample", "seq", "sequence"}
_QUALIFIERS = _NUMBERINGS | {"name", "type", "true"}


def words(name: str) -> list[str]:
    """A heading's words in lower case: `AccelX` and `accel_x` both have two."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_time(name: str) -> bool:
    """Whether a heading names a time, as `Timestamp` and `ticks_ms` do."""
    return not _TIME_WORDS.isdisjoint(words(name))


def is_time_part(name: str) -> bool:
    """Whether a heading names a part of a time, as `date`, `hour` and `nanosec` do."""
    return bool(_TIME_PART.fullmatch(name))


def is_count(name: str) -> bool:
    """Whether a heading names a count, as `Packet number` and `seq` do."""
    return not _COUNT_WORDS.isdisjoint(words(name))


def has_axis(name: str) -> bool:
    """Whether x, y or z is one of a heading's words."""
    return not {"x", "y", "z"}.isdisjoint(words(name))


def is_axis(name: str, others: Iterable[str]) -> bool:
    """Whether a heading names an axis. `y` does if there is an `x`; else it may be a label."""
    return has_axis(name) and any(are_siblings(name, other) for other in others)


def is_label(name: str) -> bool:
    """Whether a heading names labels: `fault_class` and `ActivityID` do, `target_speed` not."""
    found = _subjects(re.sub(r"\d+", " ", name))
    is_sure = bool(found & _SURE_LABEL_WORDS) and not is_time(name)
    return is_sure or (bool(found) and found <= set(_LABEL_WORDS))


def label_rank(name: str) -> tuple[bool, int]:
    """A key that sorts the likeliest heading of labels first, and those with other words last."""
    found = _subjects(re.sub(r"\d+", " ", name))
    places = [at for at, word in enumerate(_LABEL_WORDS) if word in found]
    return len(places) < len(found), places[0]


def is_source(name: str) -> bool:
    """Whether a heading says where a row came from, as `sensor_id` does and `sensor1` does not."""
    is_bare = name.casefold() in ("id", "type")
    return is_bare or (bool(_subjects(name)) and _subjects(name) <= _SOURCE_WORDS)


def is_identity(name: str) -> bool:
    """Whether a heading says who or what was recorded, as `subject_id` and `device` do."""
    return bool(_subjects(name)) and _subjects(name) <= _SOURCE_WORDS | _PERSON_WORDS


def are_siblings(name: str, other: str) -> bool:
    """Whether two headings differ in one character, as `ax` and `ay` do."""
    return len(name) == len(other) and sum(map(str.__ne__, name, other)) == 1


def stem(name: str) -> str | None:
    """A heading without its number: `aX` for `aX12`. A heading with no number gives None."""
    match = re.fullmatch(r"(.*?)[ _.-]*[(\[]?\d+[)\]]?(\D*)", name)
    return match and (match[1] + match[2]).strip(" _.-")


def _subjects(name: str) -> set[str]:
    return set(words(name)) - _QUALIFIERS
