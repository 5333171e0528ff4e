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

MACHINES_A_BLOCK = 4
_DREQ_PIO0_RX0 = 4
_DREQS_A_BLOCK = 8

# Two rings on one DMA request would each get half of the samples, so `start` stops the older one.
_filling: "dict[int, Ring]" = {}


def request_of(machine: int) -> int:
    """The DMA request with which a PIO state machine, by its number, offers what it has read."""
    block, within = divmod(machine, MACHINES_A_BLOCK)
    return _DREQ_PIO0_RX0 + _DREQS_A_BLOCK * block + within


class Ring(Driver):
    """A driver whose peripheral gives one 16-bit value for each DMA `request`."""

    ring_bits = 11  # The ring holds two to this power of bytes.
    takes_bytes = False  # If so, each request brings one byte of a value, the low one first.
    survives_overrun = True
    transfers = (1 << 28) - 1  # An RP2350's DMA counts no higher. That lasts nine hours at 8 kHz.

    def __init__(self, wiring: "dict[str, Any]", request: int) -> None:
        super().__init__(wiring)
        self._request = request
        self._dma: Any = None
        self._next, values = 0, 1 << self.ring_bits - 1
        self.capacity, self.wrap = values // self.width, values - 1
        # DMA wraps only within a ring that is aligned to its own size.
        self._memory = shorts(2 * values)
        skip = -uctypes.addressof(self._memory) % (2 * values) // 2
        ring: Any = memoryview(self._memory)[skip : skip + values]
        self.raw = ring

    def start(self) -> None:
        if sys.implementation.version[:2] < limits.OLDEST_FOR_DMA:
            raise OSError("it needs MicroPython 1.27 or later")
        self.stop_earlier()
        try:
            fifo = self.prepare()
            dma = self._dma = rp2.DMA()
        except OSError:
            raise OSError("other programs have taken the DMA channels or the PIO's memory")
        _filling[self._request] = self
        control = dma.pack_ctrl(
            size=0 if self.takes_bytes else 1,
            inc_read=False,
            ring_size=self.ring_bits,
            ring_sel=True,
            treq_sel=self._request,
        )
        dma.config(read=fifo, write=self.raw, count=self.transfers, ctrl=control, trigger=True)
        self._next = 0
        self.run(True)

    def stop_earlier(self) -> None:
        """Take the peripheral from an earlier Pacini object, if that still has it."""
        if self._request in _filling:
            _filling[self._request].stop()

    def read(self, elapsed_ms: int) -> int:
        dma = self._dma
        if not dma:
            raise OSError("another Pacini object took it over")
        if dma.count <= 2 * self.wrap:
            # Starting again reloads the count, and the peripheral's FIFO covers the moment between.
            dma.active(0)
            dma.active(1)
        frames: int = ((dma.write >> 1) - self._next & self.wrap) // self.width
        self.first, self._next = self._next, self._next + frames * self.width & self.wrap
        return OVERRUN if self.is_late(elapsed_ms) else frames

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
