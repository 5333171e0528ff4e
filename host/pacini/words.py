"""Numbers and names as people say them."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context, Decimal
from pathlib import Path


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
