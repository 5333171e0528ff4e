"""ST's LIS3DH on an SPI bus."""

from ..runtimes import runtime
from .driver import Wiring
from .lis3dh import Lis3dh


class Lis3dhSpi(Lis3dh):
    """It takes a clock of up to 10 MHz. Bit 6 of a command makes a burst step through registers."""

    addresses = ()

    @staticmethod
    def bus_class(wiring: Wiring) -> runtime.SpiBus:  # type: ignore[override]
        return runtime.SpiBus(wiring, 10_000_000, 0x40)


DRIVER = Lis3dhSpi
