"""The names of classes."""

import re
from collections.abc import Iterable

_NOTHING = re.compile(
    r"_*(others?|idle|rest|still|none|nothing|null|silence|unknown|negative|"
    r"noise|background([ _-]?noise)?|no[ _-]?(event|gesture))_*",
    re.IGNORECASE,
)


def respelled(labels: Iterable[str], spellings: Iterable[str]) -> dict[str, str]:
    """Map each label to the first of `spellings` that differs from it only in case or spacing."""
    usual: dict[str, str] = {}
    for spelling in spellings:
        usual.setdefault(plain(spelling), spelling)
    found = {label: usual.get(plain(label), label) for label in labels}
    return {label: spelling for label, spelling in found.items() if spelling != label}


def plain(label: str) -> str:
    """A label without case and extra spaces. One letter keeps its case, as A and a differ."""
    return " ".join(label.casefold().split()) if len(label) > 1 else label


def means_nothing(label: str) -> bool:
    """Whether a label is one of the usual names for the time between events."""
    return bool(_NOTHING.fullmatch(label))
