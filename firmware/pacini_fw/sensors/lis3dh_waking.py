"""The LIS3DH, set up to raise its INT1 pin when it moves. It follows ST's driver lis3dh-pid."""

from micropython import const

from .lis3dh import Lis3dh

_CTRL_REG2 = const(0x21)
_CTRL_REG3 = const(0x22)
_CTRL_REG5 = const(0x24)
_CTRL_REG6 = const(0x25)
_OUT_X_L = const(0x28)
_INT1_CFG = const(0x30)
_INT1_SRC = const(0x31)
_INT1_THS = const(0x32)
_INT1_DURATION = const(0x33)
_AUTO_INCREMENT = const(0x80)  # With this bit in its address, a burst steps through registers.

_HP_IA1 = const(0x01)  # This bit of CTRL_REG2 filters the detector's input, and not the FIFO's.
_I1_IA1 = const(0x40)  # This is in CTRL_REG3.
_FIFO_EN = const(0x40)  # This is in CTRL_REG5.
_LIR_INT1 = const(0x08)
_XHIE = const(0x02)  # In INT1_CFG, YHIE and ZHIE lie two and four bits above this one.
_IA = const(0x40)  # This is in INT1_SRC.

_MG_A_STEP = {2: 16, 4: 32, 8: 62, 16: 186}
# At each rate, these bits choose the high-pass cutoff that is nearest to 1 Hz.
_HPCF = {25: 0x00, 50: 0x00, 100: 0x10, 200: 0x20, 400: 0x30, 1344: 0x30}


class WakingLis3dh(Lis3dh):
    """The chip detects movement on the axes that the model uses."""

    def power_up(self) -> None:
        super().power_up()
        steps = -(-self.wiring["wake_mg"] // _MG_A_STEP[self.wiring["range_g"]])
        used = self.used_places()
        self.write_each(
            (_CTRL_REG2, _HPCF[self.rate_hz] | _HP_IA1),
            (_CTRL_REG5, _FIFO_EN | _LIR_INT1),
            (_CTRL_REG6, 0),  # The interrupt is active high.
            (_INT1_THS, min(steps, 127)),
            (_INT1_DURATION, 0),
            (_INT1_CFG, sum(_XHIE << 2 * axis for axis in range(3) if used >> axis & 1)),
            (_CTRL_REG3, _I1_IA1),
        )

    def moved(self) -> bool:
        """Whether it has moved since the last call. Each call lowers the interrupt pin."""
        return bool(self.read_byte(_INT1_SRC) & _IA)

    def read_after_sleep(self) -> int:
        """As `read`, but a FIFO that overflowed gives its newest frames."""
        frames = self.read(0)
        if frames >= 0:
            return frames
        self.bus.read(_OUT_X_L | _AUTO_INCREMENT, self.raw)
        return self.capacity

    def power_down(self) -> None:
        self.write_each((_CTRL_REG3, 0), (_INT1_CFG, 0))
        super().power_down()


DRIVER = WakingLis3dh
