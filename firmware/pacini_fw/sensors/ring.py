"""A ring that DMA fills on an RP2040 or RP2350.

The DMA wraps in hardware, so it stays in bounds however long a flash write keeps interrupts off.
"""

import sys

import rp2
import uctypes

from .. import limits
from ..arrays import shorts
from .driver import OVERRUN, Driver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RING_BITS = 11  # The ring holds 2^11 bytes.

# Two rings on one DMA request would each get half of the samples, so `start` stops the older one.
_filling: "dict[int, Ring]" = {}


class Ring(Driver):
    """A driver whose peripheral gives one 16-bit sample for each DMA `request`."""

    capacity = 1 << _RING_BITS - 1
    wrap = capacity - 1
    survives_overrun = True
    transfers = (1 << 28) - 1  # An RP2350's DMA counts no higher. That lasts nine hours at 8 kHz.

    def __init__(self, wiring: "dict[str, Any]", request: int) -> None:
        super().__init__(wiring)
        self._request = request
        self._dma: Any = None
        self._next = 0
        # DMA wraps only within a ring that is aligned to its own size.
        self._memory = shorts(2 * self.capacity)
        skip = -uctypes.addressof(self._memory) % (1 << _RING_BITS)
        ring: Any = memoryview(self._memory)[skip // 2 : skip // 2 + self.capacity]
        self.raw = ring

    def start(self) -> None:
        if sys.implementation.version[:2] < limits.OLDEST_FOR_DMA:
            raise OSError("it needs MicroPython 1.27 or later")
        if self._request in _filling:  # An earlier Pacini object still has this peripheral.
            _filling[self._request].stop()
        try:
            fifo = self.prepare()
            dma = self._dma = rp2.DMA()
        except OSError:
            raise OSError("other programs have taken the DMA channels or the PIO's memory")
        _filling[self._request] = self
        control = dma.pack_ctrl(
            size=1, inc_read=False, ring_size=_RING_BITS, ring_sel=True, treq_sel=self._request
        )
        dma.config(read=fifo, write=self.raw, count=self.transfers, ctrl=control, trigger=True)
        self._next = 0
        self.run(True)

    def read(self, elapsed_ms: int) -> int:
        dma = self._dma
        if not dma:
            raise OSError("another Pacini object took it over")
        if dma.count < self.capacity:
            # Starting again reloads the count, and the peripheral's FIFO covers the moment between.
            dma.active(0)
            dma.active(1)
        self.first, self._next = self._next, dma.write >> 1 & self.wrap
        return OVERRUN if self.is_late(elapsed_ms) else self._next - self.first & self.wrap

    def stop(self) -> None:
        dma, self._dma = self._dma, None
        if dma:
            self.run(False)
            dma.close()
        if _filling.get(self._request) is self:
            del _filling[self._request]

    def prepare(self) -> "Any":
        """Set the peripheral up, stopped and empty. Returns what DMA reads its samples from."""
        raise NotImplementedError

    def run(self, on: bool) -> None:
        """Start or stop the peripheral."""
        raise NotImplementedError
