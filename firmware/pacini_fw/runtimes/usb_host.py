"""Whether the computer at the other end of the USB cable is awake.

When the computer sleeps with the port open, or the cable is pulled from a board with other power,
MicroPython says that the port is writable and then spins in the write. Only the USB controller can
tell, because it counts the frames that a computer sends every millisecond while it is awake.
"""

import sys
import time

import machine

_FRAME_MASK = 0x7FF
_FRAME_MS = 2  # A computer that is awake sends the next frame within this time.


def frame_counter() -> "tuple[int, int]":
    """The address of the register that counts frames, or zero, and the count's lowest bit in it."""
    if sys.platform == "rp2":
        return 0x50110048, 0  # This is SOF_RD, on the RP2040 and the RP2350.
    name = getattr(sys.implementation, "_machine", "").replace("-", "")
    if "ESP32S2" in name or "ESP32S3" in name:
        return 0x60080808, 8  # This is SOFFN, in the USB OTG controller's DSTS.
    return 0, 0


class UsbHost:
    """Watches the frame counter. With no counter, or before any frame, the answer is "awake"."""

    def __init__(self) -> None:
        self._register, self._shift = frame_counter()
        self._has_counted = False
        self._lag = -1  # The clock minus the frame count stays the same while frames come.
        self._last_frame = -1  # This is the count at which the frames stopped, or -1.

    def is_awake(self) -> bool:
        """Whether frames are coming. It waits for one only if their count drifts from the clock."""
        frame = self._frame() if self._register else 0
        if not (frame or self._has_counted):
            return True
        lag = time.ticks_ms() - frame & _FRAME_MASK  # type: ignore[operator]
        if self._lag >= 0 and lag - self._lag + 1 & _FRAME_MASK <= 2:
            return True
        if frame == self._last_frame:
            return False
        self._has_counted = True
        time.sleep_ms(_FRAME_MS)
        has_come = self._frame() != frame
        self._lag, self._last_frame = (lag, -1) if has_come else (-1, frame)
        return has_come

    def _frame(self) -> int:
        return int(machine.mem32[self._register]) >> self._shift & _FRAME_MASK
