"""An I2S microphone such as the INMP441, with L/R tied low. MicroPython only."""

import gc
import select

from machine import I2S, Pin

from ..arrays import shorts
from ..kernels import convert
from .driver import Driver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_IBUF_BYTES_A_FRAME = 8  # the port always buffers two 32-bit slots
_WAKING_FRAMES = (1 << 18) // 64  # the INMP441 is ready after 2^18 clocks
_DEAD_FRAMES = 256  # a microphone's own noise moves its output far sooner


class I2sMicrophone(Driver):
    capacity = 1024
    warm_up_frames = _WAKING_FRAMES + _DEAD_FRAMES

    def __init__(self, wiring: "dict[str, Any]") -> None:
        self.rate_hz = wiring["rate_hz"]
        self.raw = shorts(self.capacity)
        self._wiring = wiring
        self._i2s: I2S | None = None
        self._room: bytearray | None = _room()

    def start(self) -> None:
        wiring, self._room = self._wiring, None
        gc.collect()
        self._i2s = I2S(
            wiring["bus"],
            sck=Pin(wiring["sck"]),
            ws=Pin(wiring["ws"]),
            sd=Pin(wiring["sd"]),
            mode=I2S.RX,
            bits=16,
            format=I2S.MONO,
            rate=self.rate_hz,
            ibuf=self.capacity * _IBUF_BYTES_A_FRAME,
        )
        # Once it has been polled, readinto returns what there is instead of waiting for more.
        poller = select.poll()
        poller.register(self._i2s, select.POLLIN)
        poller.poll(0)
        self._frames_to_doubt = self.warm_up_frames

    def read(self, elapsed_ms: int) -> int:
        assert self._i2s
        self.check_in_time(elapsed_ms)
        frames = self._i2s.readinto(self.raw) >> 1
        idle = convert.idle_tail(self.raw, frames)
        if idle < frames:
            self._frames_to_doubt = max(self._frames_to_doubt - frames, _DEAD_FRAMES - idle)
        else:
            self._frames_to_doubt -= frames
        if self._frames_to_doubt <= 0:
            raise OSError("its data line does not move")
        return frames

    def stop(self) -> None:
        i2s, self._i2s = self._i2s, None
        if i2s:
            i2s.deinit()
            self._room = _room()


def _room() -> bytearray:
    """Held while I2S is stopped: it allocates at every start, when the heap may be in pieces."""
    return bytearray(I2sMicrophone.capacity * _IBUF_BYTES_A_FRAME + 512)
