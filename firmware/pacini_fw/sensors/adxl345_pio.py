"""An ADXL345 at 1600 or 3200 Hz, on an RP2040 or RP2350.

At 3200 Hz its FIFO lasts 10 ms, and an erase of the flash stops the processor for 45. So a PIO
program and DMA move its frames to a ring, and neither of them needs the processor.
"""

import rp2
from machine import Pin

from .adxl345_program import COMMANDS, CYCLES_A_SECOND, each_frame
from .adxl345_spi import Adxl345Spi
from .driver import Wiring
from .ring import Ring, request_of

_MACHINE = 6  # This is in the second block. An I2S microphone's program would not fit beside ours.


class Adxl345Pio(Ring):
    """The ordinary driver finds the chip and sets it up, and then hands its pins to the PIO."""

    width = 3
    ring_bits = 12
    takes_bytes = True
    survives_overrun = False  # The ring is no whole number of frames, so a lap mixes up the axes.
    warm_up_frames = Adxl345Spi.warm_up_frames

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring, request_of(_MACHINE))
        self._chip = Adxl345Spi(wiring)
        self.full_scale, self.bus = self._chip.full_scale, self._chip.bus

    def start(self) -> None:
        self.stop_earlier()  # Its program must be off the pins before the chip is set up.
        self._chip.start()
        Ring.start(self)

    def prepare(self) -> rp2.StateMachine:
        wiring = self.wiring
        self._machine = rp2.StateMachine(
            _MACHINE,
            each_frame,
            freq=CYCLES_A_SECOND,
            sideset_base=Pin(wiring["sck"]),
            set_base=Pin(wiring["cs"]),
            out_base=Pin(wiring["mosi"]),
            in_base=Pin(wiring["miso"], Pin.IN, Pin.PULL_DOWN),
        )
        self._machine.put(COMMANDS)
        return self._machine

    def run(self, on: bool) -> None:
        self._machine.active(on)
        if not on:
            self.bus.open()  # This takes the pins back, so that the chip can be stopped.

    def stop(self) -> None:
        Ring.stop(self)
        self._chip.stop()


DRIVER = Adxl345Pio
