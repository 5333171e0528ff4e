"""Analog Devices' ADXL345 on an SPI bus. `adxl345_pio` reads it at its two highest rates."""

from ..runtimes import runtime
from .adxl345 import Adxl345
from .driver import Wiring


class Adxl345Spi(Adxl345):
    """It takes a clock of up to 5 MHz. Bit 6 of a command makes a burst step through registers."""

    addresses = ()

    @staticmethod
    def bus_class(wiring: Wiring) -> runtime.SpiBus:  # type: ignore[override]
        return runtime.SpiBus(wiring, 5_000_000, 0x40)


DRIVER = Adxl345Spi
