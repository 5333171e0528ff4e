"""An I2S microphone with L/R tied low, on an RP2040 or RP2350.

`machine.I2S` is unsafe on these chips. Only an interrupt rewinds its DMA, so the DMA writes on
through the heap while a flash write keeps interrupts off.
"""

import rp2
from machine import Pin

from .driver import OVERRUN, Wiring
from .i2s_program import CYCLES_A_FRAME, left_slot
from .inmp441 import WARM_UP_FRAMES, DataLine
from .ring import MACHINES_A_BLOCK, Ring, request_of

_MACHINE = 3  # The last state machine of a block is the least likely to be in use.


class PioMicrophone(Ring):
    """Gives the top 16 bits of each sample, clocked by the PIO block that `bus` names."""

    warm_up_frames = WARM_UP_FRAMES

    def __init__(self, wiring: Wiring) -> None:
        self._number = _MACHINE + MACHINES_A_BLOCK * wiring["bus"]
        super().__init__(wiring, request_of(self._number))
        self._line = DataLine(self)

    def prepare(self) -> rp2.StateMachine:
        wiring = self.wiring
        if _gpio(wiring["ws"]) != _gpio(wiring["sck"]) + 1:
            raise ValueError("ws must be the pin after sck")
        self._machine = rp2.StateMachine(
            self._number,
            left_slot,
            freq=CYCLES_A_FRAME * self.rate_hz,
            sideset_base=Pin(wiring["sck"]),
            in_base=Pin(wiring["sd"], Pin.IN, Pin.PULL_DOWN),
        )
        self._line.reset()
        return self._machine

    def run(self, on: bool) -> None:
        self._machine.active(on)

    def read(self, elapsed_ms: int) -> int:
        frames = Ring.read(self, elapsed_ms)
        if frames != OVERRUN:
            self._line.check(frames)
        return frames


def _gpio(pin: "int | str") -> int:
    """A pin's GPIO number, found by search because a `Pin` has no attribute for it."""
    number = 0
    while Pin(number) is not Pin(pin):
        number += 1
    return number
