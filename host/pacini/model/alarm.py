"""What a model needs to raise an alarm, and the settings with which a user may override it."""

from typing import Annotated, NamedTuple

from pydantic import Field

from pacini_fw import limits

from .frontend import Frontend, Value
from .record import Record

# This is the class that a board learns as healthy, unless its model has just one class already.
HEALTHY = "healthy"
LEARNING_S = 600
# A limit lies 1.6 times beyond nearly all healthy windows, so these seldom reach this anomaly.
WARN_AT = 0.8
_AFTER_S = 5
_AFTER_WINDOWS = 2.5  # The delay must outlast a knock, which spoils every window that overlaps it.

Stored = Annotated[int, Field(ge=-32768, le=32767)]


class LearnedStates(Record):
    """The healthy states that a board learned by itself, in the form in which it stored them."""

    label: str = Field(min_length=1)
    rows: tuple[tuple[Stored, ...], ...] = Field(min_length=1)


class AlarmSpec(Record):
    """An alarm's delay and healthy states. `centres` are the examples before their whitening."""

    after_ms: int = Field(ge=0, le=1000 * limits.MOST_AFTER_S)
    centres: tuple[tuple[Value, ...], ...]
    learned: tuple[LearnedStates, ...] = ()


class AlarmSettings(NamedTuple):
    """The user's overrides of a model's alarm settings. None keeps the model's own value."""

    sensitivity: float | None = None
    after_s: float | None = None
    learning_s: float | None = None  # A double press of the button learns for this long.
    warn_at: float | None = None
    velocity_limit: float | None = None  # It is in mm/s, and zero is no limit.
    holds: bool | None = None  # If so, an alarm lasts until it is acknowledged.

    @property
    def needs_a_watch(self) -> bool:
        """Whether it has a setting that only a board that watches a machine can use."""
        return self.after_s is not None or any(self[2:])


def usual_after_ms(frontend: Frontend) -> int:
    """How long a fault must last to raise the alarm, unless the user says otherwise."""
    return round(1000 * min(max(_AFTER_S, _AFTER_WINDOWS * frontend.window_s), limits.MOST_AFTER_S))
