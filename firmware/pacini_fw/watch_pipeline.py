"""The sample loop of a model that can watch a machine, and its results."""

from io import StringIO

from .arrays import Shorts
from .decisions import SECOND
from .pipeline import Pipeline
from .result import Result, write_value

# While a board watches, a verdict's `alarm` has these bits. Otherwise it is negative.
ALARM = 1
WARNING = 2


class WatchResult(Result):
    """A result with the state of the watch. Only a `MeteredResult` has an `axis` and quantities."""

    warning: "bool | None" = None
    axis: "str | None" = None
    rms_g = peak_g = velocity_mm_s = dominant_hz = None

    def write_keys(self, out: StringIO) -> None:
        """Write the JSON without its closing brace."""
        Result.write_keys(self, out)
        if self.alarm is not None:
            write_value(out, ', "alarm": ', self.alarm)
            write_value(out, ', "warning": ', self.warning)


class WatchPipeline(Pipeline):
    """Its results say whether the alarm and the warning were raised."""

    kind_of_result = WatchResult
    reading: "Shorts | None" = None  # A `MeteredPipeline` has its meter's newest reading here.
    has_velocity = False

    def _complete(self, result: Result, at: int, hops: int) -> None:
        Pipeline._complete(self, result, at, hops)
        state = self.decisions.ring[at + SECOND]
        result.alarm = None if state < 0 else state & ALARM > 0
        result.warning = None if state < 0 else state & WARNING > 0
