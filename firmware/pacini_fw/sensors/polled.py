"""An object with Adafruit's `acceleration` or `gyro`, read once a period by the board's clock."""

from ..arrays import shorts
from ..runtimes import runtime
from .driver import OVERRUN, Driver, Wiring
from .user_code import FAULTS, UserCode

_PERIOD = 1000  # Time is counted in thousandths of a period, so that ms times Hz needs no rounding.
_AXES = 3
_TRIALS = 3
_MOST_BUSY = 750  # One reading may take at most this many thousandths of a period.


class Polled(Driver):
    """The wiring's `poll` holds each property's name, place in a frame and raw steps per unit.

    A sample is `late` if it was read over half a period after its time. Samples that were missed
    altogether are interpolated between the readings on either side.
    """

    survives_overrun = is_polled = True

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.width, self.capacity = wiring["width"], wiring["capacity"]
        self.raw = shorts(self.capacity * self.width)
        self._last, self._newest = shorts(self.width), shorts(self.width)
        self._phase = 0  # The last `read` came this long after a sample was due.
        self._sensor: object = None
        self._code = UserCode(wiring)

    def start(self) -> None:
        self._sensor = self._code.start(native=True)
        self._phase = 0
        reading_ms = min(self._timed_reading() for _ in range(_TRIALS))
        if reading_ms * self.rate_hz > _MOST_BUSY:
            raise self._code.complaint(
                f"takes {reading_ms} ms for a reading, too long to poll at {self.rate_hz} Hz. "
                "Use a lower rate"
            )

    def read(self, elapsed_ms: int) -> int:
        self._phase += elapsed_ms * self.rate_hz
        frames = self._phase // _PERIOD
        self._phase %= _PERIOD
        if not frames:
            return 0
        if frames > self.capacity:
            return OVERRUN
        self._take_reading()
        self.late += frames if self._phase > _PERIOD // 2 else frames - 1
        width = self.width
        for place in range(width):
            last = self._last[place]
            rise = self._newest[place] - last
            for frame in range(frames):
                self.raw[frame * width + place] = last + rise * (frame + 1) // frames
        return frames

    def stop(self) -> None:
        self._sensor = None
        self._code.stop()

    def due_ms(self) -> int:
        return (_PERIOD - self._phase + self.rate_hz - 1) // self.rate_hz

    def _timed_reading(self) -> int:
        began = runtime.ticks_ms()
        self._take_reading()
        return runtime.since_ms(began)

    def _take_reading(self) -> None:
        self._last, self._newest = self._newest, self._last
        try:
            for name, place, digits in self.wiring["poll"]:
                values = getattr(self._sensor, name)
                for axis in range(_AXES):
                    value = round(values[axis] * digits)
                    self._newest[place + axis] = max(-32768, min(32767, value))
        except FAULTS as error:
            raise self._code.fault(error)


DRIVER = Polled
