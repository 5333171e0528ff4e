"""The MPU-6050 and the chips like the MPU-6500, set up to raise their INT pin when they move.

The MPU-6050's registers follow InvenSense's Motion Driver (inv_mpu.c) and the register map as
I2Cdevlib quotes it, and its threshold's step follows PS-MPU-6000A-00 Rev 3.4, section 6.2. The
others follow InvenSense's driver in Linux (drivers/iio/imu/inv_mpu6050).
"""

from micropython import const

from ..kernels import unpack
from .mpu6050 import Mpu6050

_ACCEL_CONFIG = const(0x1C)
_MOT_THR = const(0x1F)  # The later chips call this WOM_THR.
_MOT_DUR = const(0x20)  # Only the MPU-6050 has this.
_ACCEL_WOM_X_THR = const(0x20)  # Only the ICM-20689 has this. Those for y and z follow it.
_INT_PIN_CFG = const(0x37)
_INT_ENABLE = const(0x38)
_INT_STATUS = const(0x3A)
_ACCEL_INTEL_CTRL = const(0x69)  # The MPU-6050 lacks this.
_PWR_MGMT_2 = const(0x6C)
_FIFO_COUNT_H = const(0x72)
_FIFO_R_W = const(0x74)

_HPF_1_25_HZ = const(0x03)  # In ACCEL_CONFIG, this filters only the motion detector's input.
_LATCH_INT_EN = const(0x20)  # This is in INT_PIN_CFG.
_MOT_INT = const(0x40)  # This is in INT_ENABLE and INT_STATUS.
_WOM_XYZ_INT = const(0xE0)  # The ICM-20689 has these bits in place of MOT_INT.
_INTEL_EN_AND_MODE = const(0xC0)  # In ACCEL_INTEL_CTRL, this compares each sample with the last.
_STBY_GYRO = const(0x07)  # This is in PWR_MGMT_2.
_MPU6050 = const(0x68)  # This is a value of WHO_AM_I.
_ICM20689 = const(0x98)
_MPU6500_FIFO_BYTES = const(512)

# New frames arrive while old ones are dropped, so the FIFO may keep this many over `capacity`. The
# next `read` takes them.
_LATE_FRAMES = const(8)
_TRIES = const(6)


class WakingMpu6050(Mpu6050):
    """The chip detects movement on the model's axes, or on all three if the gyroscope is used.

    Only the MPU-6050 has a high-pass filter. The others compare each sample with the last.
    """

    _motion = _MOT_INT
    _moved = misses_slow_movement = False

    def power_up(self) -> None:
        super().power_up()
        wake_mg = self.wiring["wake_mg"]
        if self.gyroscope_axes:
            self.bus.write(_PWR_MGMT_2, self.read_byte(_PWR_MGMT_2) & _STBY_GYRO)
        self._motion = _WOM_XYZ_INT if self.identity == _ICM20689 else _MOT_INT
        self.misses_slow_movement = self.identity != _MPU6050
        if self.identity == _MPU6050:
            self.write_each(
                (_ACCEL_CONFIG, self.read_byte(_ACCEL_CONFIG) | _HPF_1_25_HZ),
                (_MOT_THR, min((wake_mg + 31) // 32, 255)),
                (_MOT_DUR, 1),
            )
        else:
            first, count = (_ACCEL_WOM_X_THR, 3) if self.identity == _ICM20689 else (_MOT_THR, 1)
            for register in range(first, first + count):
                self.bus.write(register, min((wake_mg + 3) // 4, 255))
            self.bus.write(_ACCEL_INTEL_CTRL, _INTEL_EN_AND_MODE)
        # FIFO_OFLOW is left off, because it shares the pin and an overflow would wake the board.
        self.write_each((_INT_PIN_CFG, _LATCH_INT_EN), (_INT_ENABLE, self._motion))

    def moved(self) -> bool:
        """Whether it has moved since the last call. Each call lowers the interrupt pin."""
        self.read_byte(_INT_STATUS)
        moved, self._moved = self._moved, False
        return moved

    def read_byte(self, register: int) -> int:
        value = super().read_byte(register)
        # Every read of INT_STATUS clears the motion bit, so it is remembered for `moved`.
        if register == _INT_STATUS and value & self._motion:
            self._moved = True
        return value

    def read(self, elapsed_ms: int) -> int:
        frames = self._bytes() // (2 * self.width)
        return frames if frames <= self.capacity and self._take(frames) else self.overrun()

    def read_after_sleep(self) -> int:
        """As `read`, but a FIFO that overflowed gives its newest frames."""
        size, kept, most = 2 * self.width, self.capacity, self.capacity + _LATE_FRAMES
        if self.identity != _MPU6050 and most * size > _MPU6500_FIFO_BYTES:
            # The FIFO must not fill up between the count and the burst.
            most = self.capacity - 1 - self.rate_hz // 500
            kept = most - self.rate_hz // 400
        for _ in range(_TRIES):
            count = self._bytes()
            frames = count // size
            if not count % size and frames <= most:
                frames = min(frames, self.capacity)
                if self._take(frames):
                    return frames
            else:
                self._drop(frames - kept, count % size)
        self.empty_fifo()
        return 0

    def power_down(self) -> None:
        self.bus.write(_INT_ENABLE, 0)
        if self.identity != _MPU6050:
            self.bus.write(_ACCEL_INTEL_CTRL, 0)
        super().power_down()

    def _bytes(self) -> int:
        self.bus.read(_FIFO_COUNT_H, self._count)
        return self._count[0] << 8 | self._count[1]

    def _take(self, frames: int) -> bool:
        """Read that many frames into `raw`. Returns False if an overflow misaligned them."""
        if not frames:
            return True
        self.bus.read(_FIFO_R_W, self._bursts[frames])
        unpack.swap_bytes(self.raw, frames * self.width)
        # The FIFO's size is no multiple of a frame's, so an overflow leaves part of a frame. A
        # frame that is just being written looks the same, which is why the count is read twice.
        size = 2 * self.width
        return not (self._bytes() % size and self._bytes() % size)

    def _drop(self, frames: int, odd_bytes: int) -> None:
        """Discard whole frames, and the `odd_bytes` that an overflow left of the oldest one."""
        while frames > 0:
            self.bus.read(_FIFO_R_W, self._bursts[min(frames, self.capacity)])
            frames -= self.capacity
        for _ in range(odd_bytes >> 1):
            self.bus.read(_FIFO_R_W, self._count)


DRIVER = WakingMpu6050
