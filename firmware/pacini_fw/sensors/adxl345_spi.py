"""Analog Devices' ADXL345 on an SPI bus, which is fast enough for its highest rates."""

from micropython import const

from ..runtimes import runtime
from .adxl345 import Adxl345
from .driver import OVERRUN, Wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FIFO_STATUS = const(0x39)
_ENTRIES = const(0x3F)
_FIFO_FRAMES = const(32)
# This command reads a burst from DATA_FORMAT on. That register and the command's own byte fill a
# frame's first value, so that x, y and z land whole in the next three, with no copying.
_READ_FRAME = const(0xF1)
_FRAMES_A_TICK = const(13)
_COUNT_MASK = const(0xFFFF)


class Adxl345Spi(Adxl345):
    """Moves frames from the chip's FIFO to a ring, in which `capacity` of them can wait.

    At 3200 Hz the FIFO lasts 10 ms, which is less than a window's work or a garbage collection. So
    where the wiring's `capacity` exceeds the FIFO's, a timer's interrupt does the moving.
    """

    addresses = ()
    width = 4

    @staticmethod
    def bus_class(wiring: Wiring) -> runtime.SpiBus:  # type: ignore[override]
        return runtime.SpiBus(wiring, 5_000_000, 0x40)

    def __init__(self, wiring: Wiring) -> None:
        is_timed = wiring["capacity"] > _FIFO_FRAMES
        # The interrupt goes on while the frames are converted, so the ring has a quarter to spare.
        self.capacity = wiring["capacity"] * 4 // 3 if is_timed else _FIFO_FRAMES
        super().__init__(wiring)
        self.capacity, self.wrap = wiring["capacity"], len(self.raw) - 1
        self._timer: Any = None
        self._moved = self._taken = 0
        self._has_overrun = False

    def position(self, place: int) -> int:
        return place + 1

    def power_up(self) -> None:
        super().power_up()
        self._moved, self._taken, self._has_overrun = 0, 0, False
        self._fill = self.bus.native.readinto  # Binding it later would allocate.
        if self.capacity > _FIFO_FRAMES:
            import machine

            period = 1000 * _FRAMES_A_TICK // self.rate_hz
            self._timer = machine.Timer(-1, period=period, callback=self._move, hard=True)

    def read(self, elapsed_ms: int) -> int:
        if not self._timer:
            self._move(None)
        waiting = self._moved - self._taken & _COUNT_MASK
        if self._has_overrun or 2 * waiting > len(self._frames) + self.capacity:
            return OVERRUN
        frames, self.first = min(waiting, self.capacity), self._taken * self.width & self.wrap
        self._taken = self._taken + frames & _COUNT_MASK
        return frames

    def power_down(self) -> None:
        if self._timer:
            self._timer.deinit()
            self._timer = None
        super().power_down()

    def _move(self, _: object) -> None:
        """It allocates nothing, as an interrupt must not."""
        waiting = self.read_byte(_FIFO_STATUS) & _ENTRIES
        if waiting >= _FIFO_FRAMES:
            self._has_overrun = True
            return
        self._read_frames(self._moved, self._moved + waiting)
        self._moved = self._moved + waiting & _COUNT_MASK

    def _read_frames(self, at: int, end: int) -> None:
        # The FIFO needs 5 us between two frames, and the loop's own bytecode takes longer.
        select, fill, frames = self.bus.select, self._fill, self._frames
        last = len(frames) - 1
        while at < end:
            select(0)
            fill(frames[at & last], _READ_FRAME)
            select(1)
            at += 1


DRIVER = Adxl345Spi
