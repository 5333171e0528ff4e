"""An analogue microphone on an RP2040 or RP2350. The ADC paces itself, and DMA fills a ring."""

import sys

import rp2
import uctypes
from machine import ADC, Pin, mem32

from ..arrays import shorts
from .driver import Driver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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

_RING_BITS = 11  # of its size in bytes


class AnalogueMicrophone(Driver):
    capacity = 1 << _RING_BITS - 1
    warm_up_frames = 16
    wrap = capacity - 1
    zero = full_scale = 1 << 11
    transfers = (1 << 28) - 1  # the most that an RP2350 counts: nine hours

    def __init__(self, wiring: "dict[str, Any]") -> None:
        self.rate_hz = wiring["rate_hz"]
        self._pin = wiring["pin"]
        self._dma: Any = None
        # DMA wraps only within a ring that is aligned to its own size.
        self._memory = shorts(2 * self.capacity)
        skip = -uctypes.addressof(self._memory) % (1 << _RING_BITS)
        ring: Any = memoryview(self._memory)[skip // 2 : skip // 2 + self.capacity]
        self.raw = ring

    def start(self) -> None:
        ADC(Pin(self._pin))  # powers the converter and prepares the pin
        mem32[_FCS] = _FCS_EN | _FCS_DREQ_EN | _FCS_THRESH_1
        for _ in range(_FIFO_DEPTH):
            mem32[_FIFO]
        dma = self._dma = rp2.DMA()
        control = dma.pack_ctrl(
            size=1, inc_read=False, ring_size=_RING_BITS, ring_sel=True, treq_sel=_DREQ_ADC
        )
        dma.config(read=_FIFO, write=self.raw, count=self.transfers, ctrl=control, trigger=True)
        self._next: int = 0
        mem32[_DIV] = (_ADC_CLOCK_HZ << 8) // self.rate_hz - (1 << 8)
        mem32[_CS] = _CS_EN | _CS_START_MANY | self._pin - _FIRST_PIN << _CS_AINSEL_SHIFT

    def read(self, elapsed_ms: int) -> int:
        self.check_in_time(elapsed_ms)
        dma = self._dma
        if dma.count < self.capacity:
            # Starting again reloads the count, and the ADC's FIFO covers the moment between.
            dma.active(0)
            dma.active(1)
        self.first, self._next = self._next, int(dma.write) >> 1 & self.wrap
        return self._next - self.first & self.wrap

    def stop(self) -> None:
        dma, self._dma = self._dma, None
        if dma:
            mem32[_CS] = _CS_EN
            mem32[_FCS] = 0
            dma.active(0)
            dma.close()
