"""Analog Devices' ADXL345 accelerometer, read from its FIFO. Names follow its datasheet, Rev. E."""

from micropython import const

from ..arrays import shorts
from .driver import OVERRUN, I2cDriver, Wiring

_DEVID = const(0x00)
_OFSX = const(0x1E)
_OFSY = const(0x1F)
_OFSZ = const(0x20)
_BW_RATE = const(0x2C)
_POWER_CTL = const(0x2D)
_DATA_FORMAT = const(0x31)
_DATAX0 = const(0x32)
_FIFO_CTL = const(0x38)
_FIFO_STATUS = const(0x39)

_MEASURE = const(0x08)  # This is in POWER_CTL.
_FULL_RES = const(0x08)  # This is in DATA_FORMAT.
_BYPASS = const(0x00)  # This is in FIFO_CTL.
_STREAM = const(0x80)
_ENTRIES = const(0x3F)  # This is in FIFO_STATUS.

_RATE = {25: 0x08, 50: 0x09, 100: 0x0A, 200: 0x0B, 400: 0x0C, 800: 0x0D, 1600: 0x0E, 3200: 0x0F}
_RANGE = {2: 0, 4: 1, 8: 2, 16: 3}


class Adxl345(I2cDriver):
    """Runs at full resolution. The chip filters to half the rate, and cannot switch an axis off."""

    addresses: "tuple[int, ...]" = (0x53, 0x1D)
    identity_register = _DEVID
    identities = (0xE5,)
    width = 3
    capacity = 32
    warm_up_frames = 5  # The chip turns on within two frames, and then its filter settles.

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.full_scale = 256 * wiring["range_g"]
        self.raw = shorts(self.capacity * self.width)
        # Each frame gets its view here, because slicing during a read would allocate.
        starts = range(0, len(self.raw), self.width)
        self._frames = [memoryview(self.raw)[at : at + self.width] for at in starts]

    def power_up(self) -> None:
        self.write_each(
            (_POWER_CTL, 0),
            (_OFSX, 0),
            (_OFSY, 0),
            (_OFSZ, 0),
            (_BW_RATE, _RATE[self.rate_hz]),
            (_DATA_FORMAT, _FULL_RES | _RANGE[self.wiring["range_g"]]),
            (_FIFO_CTL, _BYPASS),  # Passing through bypass mode empties the FIFO.
            (_FIFO_CTL, _STREAM),
            (_POWER_CTL, _MEASURE),
        )

    def read(self, elapsed_ms: int) -> int:
        frames = self.read_byte(_FIFO_STATUS) & _ENTRIES
        if frames >= self.capacity:
            return OVERRUN
        # Each burst reads one frame, because a longer burst would run on into FIFO_CTL.
        for frame in range(frames):
            self.bus.read(_DATAX0, self._frames[frame])
        return frames

    def power_down(self) -> None:
        self.bus.write(_POWER_CTL, 0)


DRIVER = Adxl345
