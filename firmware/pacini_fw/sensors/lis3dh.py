"""ST's LIS3DH accelerometer, read by FIFO bursts. Names follow its datasheet, DocID17530 Rev 2."""

from micropython import const

from ..arrays import shorts
from .driver import OVERRUN, I2cDriver, Wiring

_WHO_AM_I = const(0x0F)
_TEMP_CFG_REG = const(0x1F)
_CTRL_REG1 = const(0x20)
_CTRL_REG2 = const(0x21)
_CTRL_REG4 = const(0x23)
_CTRL_REG5 = const(0x24)
_OUT_X_L = const(0x28)
_FIFO_CTRL_REG = const(0x2E)
_FIFO_SRC_REG = const(0x2F)
_AUTO_INCREMENT = const(0x80)  # With this bit in its address, a burst steps through registers.

_BDU = const(0x80)  # This is in CTRL_REG4.
_FIFO_EN = const(0x40)  # This is in CTRL_REG5.
_BYPASS = const(0x00)  # This is in FIFO_CTRL_REG.
_STREAM = const(0x80)
_OVRN_FIFO = const(0x40)  # This is in FIFO_SRC_REG.
_FSS = const(0x1F)

_ODR = {25: 3, 50: 4, 100: 5, 200: 6, 400: 7, 1344: 9}
_FS = {2: 0x00, 4: 0x10, 8: 0x20, 16: 0x30}


class Lis3dh(I2cDriver):
    """Uses normal mode: high-resolution mode has less bandwidth, and the FIFO has only 10 bits."""

    addresses: "tuple[int, ...]" = (0x18, 0x19)
    identity_register = _WHO_AM_I
    identities = (0x33,)
    width = 3
    capacity = 32
    warm_up_frames = 2
    spare_bits = 6
    full_scale = 1 << 9

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.raw = shorts(self.capacity * self.width)
        # A read fills its whole buffer, so each length gets a view here: slicing later allocates.
        self._bursts = [memoryview(self.raw)[: self.width * n] for n in range(self.capacity)]

    def power_up(self) -> None:
        self.write_each(
            (_TEMP_CFG_REG, 0),
            (_CTRL_REG2, 0),
            (_CTRL_REG4, _BDU | _FS[self.wiring["range_g"]]),
            (_CTRL_REG5, _FIFO_EN),
            # The low bits enable the axes.
            (_CTRL_REG1, _ODR[self.rate_hz] << 4 | self.used_places()),
            (_FIFO_CTRL_REG, _BYPASS),  # Passing through bypass mode empties the FIFO.
            (_FIFO_CTRL_REG, _STREAM),
        )

    def read(self, elapsed_ms: int) -> int:
        self.bus.read(_FIFO_SRC_REG, self._byte)
        status = self._byte[0]
        if status & _OVRN_FIFO:
            return OVERRUN
        frames = status & _FSS
        if frames:
            self.bus.read(_OUT_X_L | _AUTO_INCREMENT, self._bursts[frames])
        return frames

    def power_down(self) -> None:
        self.bus.write(_CTRL_REG1, 0)


DRIVER = Lis3dh
