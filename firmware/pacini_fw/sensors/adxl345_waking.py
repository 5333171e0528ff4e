"""The ADXL345, set up to raise its INT1 pin when it moves.

Registers follow its maker's driver (no-OS, drivers/accel/adxl345), and ac coupling the datasheet's
text on ACT_INACT_CTL.
"""

from micropython import const

from .adxl345 import Adxl345

_THRESH_ACT = const(0x24)
_ACT_INACT_CTL = const(0x27)
_INT_ENABLE = const(0x2E)
_INT_MAP = const(0x2F)
_INT_SOURCE = const(0x30)
_DATAX0 = const(0x32)

_ACT_AC = const(0x80)  # This is in ACT_INACT_CTL.
_ACT_X = const(0x40)  # The bits for y and z lie just below this one.
_ACTIVITY = const(0x10)  # This is in INT_ENABLE and INT_SOURCE.


class WakingAdxl345(Adxl345):
    """The chip has no high-pass filter, so it compares the model's axes with a reference sample."""

    def power_up(self) -> None:
        super().power_up()
        steps = -(-2 * self.wiring["wake_mg"] // 125)  # One step is 62.5 mg, and this rounds up.
        used = self.used_places()
        axes = sum(_ACT_X >> axis for axis in range(3) if used >> axis & 1)
        self._detection = _ACT_AC | axes
        self.write_each((_INT_MAP, 0), (_THRESH_ACT, min(steps, 255)))
        self._take_reference()

    def moved(self) -> bool:
        """Whether it has moved since the last call. Each call lowers the interrupt pin."""
        if not self.read_byte(_INT_SOURCE) & _ACTIVITY:
            return False
        self._take_reference()  # Otherwise a chip at rest at a new tilt would seem to keep moving.
        # Clear any interrupt that the old reference raised meanwhile.
        self.read_byte(_INT_SOURCE)
        return True

    def read_after_sleep(self) -> int:
        """As `read`, but a FIFO that overflowed gives its newest frames."""
        frames = self.read(0)
        if frames >= 0:
            return frames
        for frame in self._frames:
            self.bus.read(_DATAX0, frame)
        return self.capacity

    def power_down(self) -> None:
        self.write_each((_INT_ENABLE, 0), (_ACT_INACT_CTL, 0))
        super().power_down()

    def _take_reference(self) -> None:
        """Restart the detector, which then compares samples with the chip's present tilt."""
        self.bus.write(_INT_ENABLE, 0)
        self.bus.write(_ACT_INACT_CTL, 0)
        self.bus.write(_ACT_INACT_CTL, self._detection)
        self.bus.write(_INT_ENABLE, _ACTIVITY)


DRIVER = WakingAdxl345
