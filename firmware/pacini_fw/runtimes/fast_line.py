"""A faster serial line for an ESP32, S3 or C3, on which it can record sound.

`machine.UART` will not do. It raises for the REPL's UART, and leaves the first ESP32's on a clock
of 1 MHz. Names follow ESP-IDF's uart_reg.h.
"""

import sys
import time

from machine import mem32

from .. import limits

_CHIP = sys.implementation._machine.split()[-1]
_IS_FIRST = "S3" not in _CHIP and "C3" not in _CHIP
_UART0 = 0x3FF40000 if _IS_FIRST else 0x60000000
_CLKDIV = _UART0 + 0x14  # It has a whole number in its low 20 bits, and then sixteenths.
_STATUS = _UART0 + 0x1C
_CONF0 = _UART0 + 0x20
_TICK_REF_ALWAYS_ON = 1 << 27  # This clocks the first ESP32's UART from the peripheral bus.
_BUS_HZ = 80_000_000
_PIECE = 64  # This is half of the UART's FIFO.
_CHANGING_MS = 200
_DRAINING_MS = 5


class FastLine:
    """Within a `with` block, the line runs at `limits.FAST_BAUD`."""

    def __enter__(self) -> "FastLine":
        self._usual = divider, _ = mem32[_CLKDIV], mem32[_CONF0]
        sixteenths = (divider & 0xFFFFF) << 4 | divider >> 20 & 15
        sixteenths //= limits.FAST_BAUD // limits.USUAL_BAUD
        print("{}")  # The host changes its own speed at this line.
        time.sleep_ms(_CHANGING_MS)
        if _IS_FIRST:
            mem32[_CONF0] |= _TICK_REF_ALWAYS_ON
            sixteenths = 16 * _BUS_HZ // limits.FAST_BAUD
        mem32[_CLKDIV] = sixteenths >> 4 | (sixteenths & 15) << 20
        time.sleep_ms(_CHANGING_MS)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            time.sleep_ms(_DRAINING_MS)
        finally:  # The host's Ctrl-C may come at any moment.
            mem32[_CLKDIV], mem32[_CONF0] = self._usual

    def write(self, data: bytes) -> None:
        """Write all of `data`. The FIFO must never fill, or MicroPython waits for a whole tick."""
        for at in range(0, len(data), _PIECE):
            while mem32[_STATUS] >> 16 & 0xFF >= _PIECE:
                pass
            sys.stdout.buffer.write(data[at : at + _PIECE])
