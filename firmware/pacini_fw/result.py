"""What the classifier made of one window."""

from io import StringIO
from json import dump

from .kernels import nearest, wide_sums

TYPE_CHECKING: bool = False

_ROOT_BITS = 12  # A distance is worked out with this many bits after the binary point.


class Result:
    """One window's verdict. `best` is the likeliest class, if any; `label` is None if unknown."""

    t_ms: int
    best: "str | None"
    label: "str | None"
    percent: int
    per_mille: "int | None"
    bands_on: int
    context: "str | None" = None
    alarm: "bool | None" = None  # It is None where the board does not watch.

    @property
    def t(self) -> float:
        """The end of the window, in seconds from the first sample."""
        return self.t_ms / 1000

    @property
    def confidence(self) -> float:
        """How sure the classifier is of `best`, from 0 to 1."""
        return self.percent / 100

    @property
    def anomaly(self) -> "float | None":
        """The distance from what is known, where 1 is the limit; None if there is no guess."""
        return None if self.per_mille is None else self.per_mille / 1000

    if TYPE_CHECKING:

        @property
        def start(self) -> float:
            """When an event began, in seconds from the first sample. Only events have it."""

        @property
        def end(self) -> float:
            """When an event ended."""

        # Only the results of a model that can watch have these. See `watch_pipeline`.
        warning: "bool | None"
        axis: "str | None"

        @property
        def rms_g(self) -> "float | None": ...  # noqa: D102
        @property
        def peak_g(self) -> "float | None": ...  # noqa: D102
        @property
        def velocity_mm_s(self) -> "float | None": ...  # noqa: D102
        @property
        def dominant_hz(self) -> "float | None": ...  # noqa: D102

    def set_guess(self, best: "str | None", excess: int) -> None:
        """Set `best`, and from a classifier's excess, `label` and `per_mille`."""
        self.best = best
        self.label = best if excess <= 0 else None
        self.per_mille = None if best is None else _per_mille(excess)

    def json(self) -> str:
        """One line of JSON."""
        out = StringIO()
        self.write_keys(out)
        out.write("}")
        return str(out.getvalue())

    def write_keys(self, out: StringIO) -> None:
        """Write the JSON without its closing brace, piecemeal: `format` is five times slower."""
        write_decimal(out, '{"t": ', self.t_ms, 1000)
        write_value(out, ', "best": ', self.best)
        write_value(out, ', "label": ', self.label)
        write_decimal(out, ', "confidence": ', self.percent, 100)
        write_decimal(out, ', "anomaly": ', self.per_mille, 1000)
        write_value(out, ', "bands_on": ', self.bands_on)
        if self.context is not None:
            write_value(out, ', "context": ', self.context)

    def __repr__(self) -> str:
        return self.json()


def write_value(out: StringIO, key: str, value: object) -> None:
    """Write the text of a key, and then the value as JSON."""
    out.write(key)
    dump(value, out)


def write_decimal(out: StringIO, key: str, parts: "int | None", unit: int) -> None:
    """Write a key, and `parts / unit` from integers, since a board's floats have seven digits."""
    out.write(key)
    dump(parts and parts // unit, out)
    if parts is not None:
        out.write(".")
        parts %= unit
        while unit > 10 and 10 * parts < unit:
            out.write("0")
            unit //= 10
        dump(parts, out)


def _per_mille(excess: int) -> int:
    """A classifier's excess as a distance in thousandths of the limit, rounded up."""
    half = min(excess, nearest.MOST_EXCESS) + 1 >> 1
    root = wide_sums.exp2(half + _ROOT_BITS * wide_sums.OCTAVE)
    # 1000 * root would be too large for a small integer, so both factors are divided by 8.
    return -(-125 * root >> _ROOT_BITS - 3)
