"""Numbers and names as people say them."""

import re
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context, Decimal
from pathlib import Path

# A spreadsheet would take a name that starts like this for a formula, number, date or truth value.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.I
)


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 class" or "3 classes"."""
    return f"{count} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def two_digits(value: float) -> str:
    """A number to two significant digits, such as "250" or "0.034"."""
    return f"{float(f'{value:.2g}'):g}"


def in_digits(number: float, significant: int = 4, round_up: bool = False) -> str:
    """A number as `--budget` takes it: with no exponent, and rounded only after the point."""
    exact = Decimal(f"{number:.12g}")  # This drops the noise of a sum of floats.
    digits = max(significant, exact.adjusted() + 1)
    rounding = ROUND_CEILING if round_up else ROUND_HALF_EVEN
    return f"{Context(digits, rounding).normalize(exact):f}"


def duration(seconds: float) -> str:
    """A time in a unit that suits it, such as "40 s", "12 minutes" or "3.5 hours"."""
    if seconds < 120:
        return f"{seconds:.3g} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


def listed(names: Sequence[str]) -> str:
    """The first four names with commas between, and how many more there are."""
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


def short_name(path: Path) -> str:
    """A file's name with only its own folder, since a report may be shared with others."""
    return Path(path.parent.name, path.name).as_posix()


def figure(value: float | None) -> str:
    """A measured value to three digits, with no exponent. An unknown one is left empty."""
    return "" if value is None else in_digits(value, 3)


def printable(text: object) -> str:
    """Any value as text, with control characters escaped so that a terminal cannot obey them."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def as_cell(name: str) -> str:
    """A name in a form that a spreadsheet keeps as text."""
    text = printable(name)
    return f"'{text}" if _NOT_TEXT.match(text) else text
