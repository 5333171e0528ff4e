"""An I2S microphone with L/R tied low, read through `machine.I2S` on every port but rp2."""

import select
import sys

from machine import I2S, Pin

from ..arrays import shorts
from .driver import OVERRUN, Driver, Wiring
from .inmp441 import WARM_UP_FRAMES, DataLine

_CAPACITY = 1024
_IBUF_BYTES_A_FRAME = 8  # MicroPython buffers two 32-bit slots even for 16-bit mono.
_BLOCK_FRAMES = 256  # An ESP32 hands samples over in whole blocks of this size.
_ESP32 = sys.platform == "esp32"
# An ESP32 needs three spare blocks: it fills one, and skips samples if fewer than two are free.
_IBUF_BYTES = (_CAPACITY + (3 * _BLOCK_FRAMES if _ESP32 else 0)) * _IBUF_BYTES_A_FRAME
_MOST_OWED = _BLOCK_FRAMES + 32  # One block may still be filling, and the time may be 4 ms off.


class I2sMicrophone(Driver):
    """MicroPython drops samples silently, so those that arrive are counted against the clock."""

    capacity = _CAPACITY
    warm_up_frames = WARM_UP_FRAMES

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.raw = shorts(self.capacity)
        self._line = DataLine(self)
        self._i2s: I2S | None = None
        self._owed = 0  # This many frames are due by the clock and have not come.
        self._room: bytearray | None = _room()

    def start(self) -> None:
        wiring, self._room = self.wiring, None
        self._i2s = I2S(
            wiring["bus"],
            sck=Pin(wiring["sck"]),
            ws=Pin(wiring["ws"]),
            sd=Pin(wiring["sd"]),
            mode=I2S.RX,
            bits=16,
            format=I2S.MONO,
            rate=self.rate_hz,
            ibuf=_IBUF_BYTES,
        )
        # Once it has been polled, readinto returns what there is instead of waiting for more.
        poller = select.poll()
        poller.register(self._i2s, select.POLLIN)
        poller.poll(0)
        self._line.reset()
        self._owed = 0

    def read(self, elapsed_ms: int) -> int:
        assert self._i2s
        if self.is_late(elapsed_ms):
            return OVERRUN
        frames = self._i2s.readinto(self.raw) >> 1
        due = elapsed_ms * self.rate_hz // 1000
        # One frame in 128 is not counted as due, in case the bit clock runs slow.
        self._owed = max(0, self._owed + due - (due + 127 >> 7) - frames)
        if self._owed > _MOST_OWED:
            return OVERRUN
        self._line.check(frames)
        return frames

    def stop(self) -> None:
        i2s, self._i2s = self._i2s, None
        if i2s:
            i2s.deinit()
            self._room = _room()


def _room() -> bytearray:
    """Heap to reserve while I2S is stopped, so that the next start finds room for its buffer."""
    return bytearray(0 if _ESP32 else _IBUF_BYTES + 512)  # An ESP32 buffers off the heap.
