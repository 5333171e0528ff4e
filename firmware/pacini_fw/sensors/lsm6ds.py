"""ST's LSM6DS3TR-C and LSM6DS3, whose FIFOs keep a fixed order, and LSM6DSOX, whose FIFO has tags.

Names follow the LSM6DS3TR-C's datasheet (DocID030071 Rev 3) and its note AN5130 Rev 1, and for the
other two ST's drivers lsm6ds3-pid and lsm6dsox-pid (v3.3.0).
"""

from micropython import const

from ..arrays import shorts, words
from ..kernels import unpack
from ..runtimes import runtime
from .driver import Wiring
from .imu import ImuDriver, bursts

_WHO_AM_I = const(0x0F)
_CTRL1_XL = const(0x10)
_CTRL2_G = const(0x11)
_CTRL3_C = const(0x12)
_CTRL4_C = const(0x13)
_CTRL8_XL = const(0x17)
_FIFO_STATUS1 = const(0x3A)
# These registers are on the chips whose FIFO holds bare values in a fixed order, its pattern.
_FIFO_CTRL2 = const(0x07)
_FIFO_CTRL3 = const(0x08)
_FIFO_CTRL4 = const(0x09)
_FIFO_CTRL5 = const(0x0A)
_FIFO_DATA_OUT_L = const(0x3E)
# These registers are on the LSM6DSOX, whose FIFO tags each word with the sensor that gave it.
_OX_FIFO_CTRL2 = const(0x08)
_OX_FIFO_CTRL3 = const(0x09)
_OX_FIFO_CTRL4 = const(0x0A)
_OX_CTRL9_XL = const(0x18)
_OX_FIFO_DATA_OUT_TAG = const(0x78)

_BDU = const(0x40)  # This is in CTRL3_C.
_IF_INC = const(0x04)
_I3C_DISABLE = const(0x02)  # This is in CTRL9_XL.
_BYPASS = const(0x00)  # This is in FIFO_MODE.
_CONTINUOUS = const(0x06)
_OVER_RUN = const(0x40)  # This is in FIFO_STATUS2.
_MOST_BURSTS = const(64)  # Each length of a burst needs a view, so a long buffer has coarser ones.
_LSM6DSOX = const(0x6C)  # This is a value of WHO_AM_I.

_ODR = {26: 2, 52: 3, 104: 4, 208: 5, 416: 6, 833: 7, 1660: 8, 3330: 9, 6660: 10}
_FS_XL = {2: 0x00, 4: 0x08, 8: 0x0C, 16: 0x04}
_FS_G = {125: 0x02, 250: 0x00, 500: 0x04, 1000: 0x08, 2000: 0x0C}


class Lsm6ds(ImuDriver):
    """Uses high-performance mode, in which the chip filters each sensor to half the rate or less.

    A sensor that the model does not use is powered down. A sensor in use has all three axes on.
    """

    bus_class = runtime.I2cBus
    addresses: "tuple[int, ...]" = (0x6A, 0x6B)
    identity_register = _WHO_AM_I
    identities = (0x69, 0x6A, _LSM6DSOX)
    capacity = 64  # The chips hold four times as many, but a buffer for those costs too much heap.
    gyroscope_first = True
    full_scale = 0x7FFC  # The chip marks invalid samples with the values above this.

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.capacity = wiring.get("capacity", self.capacity)
        self._step: int = self.capacity // _MOST_BURSTS
        # The gyroscope starts in 70 ms (100 with a margin), and the filters settle in 14 frames.
        self.warm_up_frames = 14 + (self.rate_hz // 10 if self.gyroscope_axes else 0)
        # `raw` is a ring, so that half a frame of tagged words can wait there for the next burst.
        self.raw = shorts(4 * self.capacity * self.width // 3)
        self.wrap = len(self.raw) - 1
        self._tags = words(unpack.TAG_STATE_SIZE)
        wanted = (1 if self.gyroscope_axes else 0) | (2 if self.accelerometer_axes else 0)
        self._tags[unpack.WANTED] = wanted

    def power_up(self) -> None:
        rate = _ODR[self.rate_hz]
        accelerometer = rate if self.accelerometer_axes else 0
        gyroscope = rate if self.gyroscope_axes else 0
        self.power_down()
        self.bus.write(_CTRL3_C, _BDU | _IF_INC)
        # Another program may have left a filter, a self-test or a low-power mode on.
        for register in range(_CTRL4_C, _CTRL8_XL + 1):
            self.bus.write(register, 0)
        if self.identity == _LSM6DSOX:
            self._prepare_tags(accelerometer, gyroscope)
        else:
            self._prepare_pattern(accelerometer, gyroscope)
        self.write_each(
            (_CTRL1_XL, accelerometer << 4 | _FS_XL[self.wiring["range_g"]]),
            (_CTRL2_G, gyroscope << 4 | _FS_G[self.wiring["range_dps"]]),
        )
        self.empty_fifo()

    def empty_fifo(self) -> None:
        self.first = self._tags[unpack.SEEN] = 0
        if self.identity == _LSM6DSOX:
            self.write_each((_OX_FIFO_CTRL4, _BYPASS), (_OX_FIFO_CTRL4, _CONTINUOUS))
        else:
            rate = _ODR[self.rate_hz] << 3
            self.write_each((_FIFO_CTRL5, rate | _BYPASS), (_FIFO_CTRL5, rate | _CONTINUOUS))

    def read(self, elapsed_ms: int) -> int:
        self.bus.read(_FIFO_STATUS1, self._status)
        if self._status[1] & _OVER_RUN:
            return self.overrun()
        return self._read_tags() if self.identity == _LSM6DSOX else self._read_pattern()

    def power_down(self) -> None:
        # This stops the LSM6DSOX's FIFO too, as its FIFO_CTRL4 has the address of FIFO_CTRL5.
        self.write_each((_FIFO_CTRL5, _BYPASS), (_CTRL1_XL, 0), (_CTRL2_G, 0))

    def _prepare_pattern(self, accelerometer: int, gyroscope: int) -> None:
        self._status = bytearray(4)
        self._bursts = bursts(self.raw, self._step * self.width, _MOST_BURSTS)
        undecimated = (0x08 if gyroscope else 0) | (0x01 if accelerometer else 0)
        self.write_each((_FIFO_CTRL2, 0), (_FIFO_CTRL3, undecimated), (_FIFO_CTRL4, 0))

    def _read_pattern(self) -> int:
        status = self._status
        frames = ((status[1] & 0x0F) << 8 | status[0]) // self.width
        if not frames:
            return 0
        # FIFO_PATTERN, in the last two bytes, is zero unless the FIFO starts in mid-frame.
        if status[2] or status[3] & 0x03:
            return self.overrun()
        return self._step * self._read_burst(_FIFO_DATA_OUT_L, frames)

    def _read_burst(self, register: int, items: int) -> int:
        """Read as many steps of the waiting items as fit, and leave the rest for the next read."""
        if steps := min(items // self._step, len(self._bursts) - 1):
            self.bus.read(register, self._bursts[steps])
        return steps

    def _prepare_tags(self, accelerometer: int, gyroscope: int) -> None:
        # Words have seven bytes, so they are read in pairs to fill 16-bit items.
        pairs = self.capacity * self.width // 6
        self._status = bytearray(2)
        self._words = shorts(7 * pairs)
        self._bursts = bursts(self._words, 7 * self._step, pairs // self._step)
        self.write_each(
            (_OX_CTRL9_XL, self.read_byte(_OX_CTRL9_XL) | _I3C_DISABLE),
            (_OX_FIFO_CTRL2, 0),
            (_OX_FIFO_CTRL3, gyroscope << 4 | accelerometer),
        )

    def _read_tags(self) -> int:
        pairs = ((self._status[1] & 0x03) << 8 | self._status[0]) >> 1
        pairs = self._step * self._read_burst(_OX_FIFO_DATA_OUT_TAG, pairs)
        self.first = self._tags[unpack.FILLING]
        return unpack.untag(self._words, 2 * pairs, self._tags, self.raw, self.wrap)


DRIVER = Lsm6ds
