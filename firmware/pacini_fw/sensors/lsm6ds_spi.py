"""ST's LSM6DS chips on an SPI bus, which is fast enough for their highest rates."""

from ..runtimes import runtime
from .driver import Wiring
from .lsm6ds import Lsm6ds


class Lsm6dsSpi(Lsm6ds):
    """They take a clock of up to 10 MHz. A burst steps through registers by itself."""

    addresses = ()
    # SPI has no acknowledgement, so a missing chip can read as an overrun. A restart tells which.
    survives_overrun = False

    @staticmethod
    def bus_class(wiring: Wiring) -> runtime.SpiBus:  # type: ignore[override]
        return runtime.SpiBus(wiring, 10_000_000, 0)


DRIVER = Lsm6dsSpi
