"""The sample loop of an alarm that gives an accelerometer's quantities, and its results."""

from io import StringIO

from .arrays import Shorts, shorts
from .decisions import CAPACITY, FIELDS
from .features.metered import MeteredStream
from .kernels import meter_layout, wide_sums
from .kernels.meter_layout import PARTS_OF_A_G, PARTS_OF_A_HZ, PARTS_OF_A_MM_S, RESULT_SIZE
from .result import write_decimal, write_value
from .watch_pipeline import WatchPipeline, WatchResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .features.hops import HopStream


class MeteredResult(WatchResult):
    """While the board watches, it has the quantities of the channel `axis`, which shakes most."""

    logs: "Any" = None  # This has the first fields of the meter's reading.

    @property
    def rms_g(self) -> "float | None":  # type: ignore[override]
        """The RMS of the acceleration around its mean."""
        return self._quantity(meter_layout.RMS, PARTS_OF_A_G)

    @property
    def peak_g(self) -> "float | None":  # type: ignore[override]
        """The furthest that a sample lay from that mean."""
        return self._quantity(meter_layout.PEAK, PARTS_OF_A_G)

    @property
    def velocity_mm_s(self) -> "float | None":  # type: ignore[override]
        """The RMS of the velocity, from 10 Hz up."""
        return self._quantity(meter_layout.VELOCITY, PARTS_OF_A_MM_S)

    @property
    def dominant_hz(self) -> "float | None":  # type: ignore[override]
        """The frequency of the strongest line in the acceleration's spectrum."""
        return self._quantity(meter_layout.FREQUENCY, PARTS_OF_A_HZ)

    def write_keys(self, out: StringIO) -> None:
        """Write the JSON without its closing brace."""
        WatchResult.write_keys(self, out)
        if self.axis is not None:
            logs = self.logs
            write_value(out, ', "axis": ', self.axis)
            write_decimal(out, ', "rms_g": ', parts_of(logs[meter_layout.RMS]), PARTS_OF_A_G)
            write_decimal(out, ', "peak_g": ', parts_of(logs[meter_layout.PEAK]), PARTS_OF_A_G)
            parts = parts_of(logs[meter_layout.VELOCITY])
            write_decimal(out, ', "velocity_mm_s": ', parts, PARTS_OF_A_MM_S)
            parts = parts_of(logs[meter_layout.FREQUENCY])
            write_decimal(out, ', "dominant_hz": ', parts, PARTS_OF_A_HZ)

    def _quantity(self, field: int, unit: int) -> "float | None":
        parts = None if self.axis is None else parts_of(self.logs[field])
        return None if parts is None else parts / unit


def parts_of(log: int) -> "int | None":
    """A field of a meter's reading as a whole number of its parts, or None if it is unknown."""
    return None if log == meter_layout.UNKNOWN else wide_sums.exp2(log + wide_sums.OCTAVE) + 1 >> 1


class MeteredPipeline(WatchPipeline):
    """Queues the meter's `reading` with each decision. One of its streams has the meter."""

    kind_of_result = MeteredResult
    reading: Shorts
    channels: "tuple[str, ...]"  # These are the channels that a reading refers to.

    def _stream(self, tables: "dict[str, Any]") -> "HopStream":
        if "meter" not in tables:
            return WatchPipeline._stream(self, tables)
        stream = MeteredStream(**tables)
        self.reading, self.channels = stream.reading, stream.channels
        self.has_velocity = tables["meter"][meter_layout.SECTIONS] > 0
        self._readings = shorts(CAPACITY * RESULT_SIZE)
        return stream

    def _queue(self) -> None:
        count = self.decisions.count
        WatchPipeline._queue(self)
        if self.decisions.count != count:
            at = self.decisions.place(1) // FIELDS * RESULT_SIZE
            for field in range(RESULT_SIZE):
                self._readings[at + field] = self.reading[field]

    def _complete(self, result: "Any", at: int, hops: int) -> None:
        WatchPipeline._complete(self, result, at, hops)
        result.axis = None
        if result.alarm is not None:
            self._add_reading(result, at // FIELDS * RESULT_SIZE)

    def _add_reading(self, result: MeteredResult, at: int) -> None:
        logs = result.logs = result.logs or shorts(RESULT_SIZE)
        for field in range(RESULT_SIZE):
            logs[field] = self._readings[at + field]
        result.axis = self.channels[logs[meter_layout.AXIS]]
