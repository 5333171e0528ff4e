"""An analogue microphone on an RP2040 or RP2350. The ADC paces itself, and DMA fills a ring."""

import sys

from machine import ADC, Pin, mem32

from .driver import OVERRUN, Wiring
from .ring import Ring

_RP2350 = "RP2350" in sys.implementation._machine
_ADC_BASE = 0x400A0000 if _RP2350 else 0x4004C000
_DREQ_ADC = 48 if _RP2350 else 36
_ADC_CLOCK_HZ = 48_000_000
_FIRST_PIN = 26

_CS = _ADC_BASE + 0x00
_FCS = _ADC_BASE + 0x08
_FIFO = _ADC_BASE + 0x0C
_DIV = _ADC_BASE + 0x10

_CS_EN = 1 << 0
_CS_START_MANY = 1 << 3
_CS_AINSEL_SHIFT = 12
_FCS_EN = 1 << 0
_FCS_DREQ_EN = 1 << 3
_FCS_THRESH_1 = 1 << 24
_FIFO_DEPTH = 8

# A sample's level is which sixteenth of the supply it lies in, and the outer two are the rails.
_LEVEL_SHIFT = 8
_GROUND = 0
_SUPPLY = 15
# A clipped 20 Hz sound stays at one rail for 200 samples at 8 kHz. The rest is a margin.
_STUCK_FRAMES = 512


class AnalogueMicrophone(Ring):
    """Gives 12-bit samples of the wiring's `pin`, around half the supply.

    An open pin picks up hum, which would pass for sound. So the pin is pulled down: an amplifier
    easily drives it against that, and without one it rests at ground.
    """

    warm_up_frames = _STUCK_FRAMES  # A missing microphone then fails before any "plugged" notice.
    zero = full_scale = 1 << 11

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring, _DREQ_ADC)
        self._pin = wiring["pin"]
        self._level = _GROUND  # This is the level of the newest sample.
        self._frames_at_rail = 0

    def prepare(self) -> int:
        ADC(Pin(self._pin))  # This powers the converter and makes the pin analogue.
        Pin(self._pin, pull=Pin.PULL_DOWN)  # With no mode, the pin stays analogue.
        self._frames_at_rail = 0
        mem32[_CS] = _CS_EN  # Stop the converter, which a soft reset leaves running.
        mem32[_FCS] = _FCS_EN | _FCS_DREQ_EN | _FCS_THRESH_1
        for _ in range(_FIFO_DEPTH):
            mem32[_FIFO]
        mem32[_DIV] = (_ADC_CLOCK_HZ << 8) // self.rate_hz - (1 << 8)
        return _FIFO

    def run(self, on: bool) -> None:
        if on:
            mem32[_CS] = _CS_EN | _CS_START_MANY | self._pin - _FIRST_PIN << _CS_AINSEL_SHIFT
        else:
            mem32[_CS] = _CS_EN
            mem32[_FCS] = 0

    def read(self, elapsed_ms: int) -> int:
        frames = Ring.read(self, elapsed_ms)
        if frames and frames != OVERRUN:
            self._check_rails(frames)
        return frames

    def _check_rails(self, frames: int) -> None:
        """Raise OSError if the samples have stayed at one rail for longer than any sound would."""
        level = self._level_at(frames - 1)
        if level != self._level:
            self._level, self._frames_at_rail = level, 0
        if level != _GROUND and level != _SUPPLY:
            return
        before = frames
        while before and self._level_at(before - 1) == level:
            before -= 1
        self._frames_at_rail = frames - before if before else self._frames_at_rail + frames
        if self._frames_at_rail >= _STUCK_FRAMES:
            rail = "ground" if level == _GROUND else "the supply"
            raise OSError("its output is stuck at " + rail)

    def _level_at(self, frame: int) -> int:
        return self.raw[self.first + frame & self.wrap] >> _LEVEL_SHIFT


DRIVER = AnalogueMicrophone
