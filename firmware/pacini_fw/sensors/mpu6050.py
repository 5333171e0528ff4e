"""InvenSense's MPU-6050, and the chips like the MPU-6500 that are sold under its name.

Names follow the register maps RM-MPU-6000A-00 Rev 4.2 and RM-MPU-6500A-00 Rev 2.1, and times the
product specifications PS-MPU-6000A-00 Rev 3.4 and PS-MPU-6500A-01 Rev 1.3.
"""

from micropython import const

from ..arrays import shorts
from ..kernels import unpack
from ..runtimes import runtime
from .driver import Wiring
from .imu import ImuDriver, bursts

_SMPLRT_DIV = const(0x19)
_CONFIG = const(0x1A)
_GYRO_CONFIG = const(0x1B)
_ACCEL_CONFIG = const(0x1C)
_ACCEL_CONFIG_2 = const(0x1D)  # The MPU-6050 lacks this: its CONFIG sets both filters.
_FIFO_EN = const(0x23)
_INT_PIN_CFG = const(0x37)
_INT_ENABLE = const(0x38)
_INT_STATUS = const(0x3A)
_USER_CTRL = const(0x6A)
_PWR_MGMT_1 = const(0x6B)
_PWR_MGMT_2 = const(0x6C)
_FIFO_COUNT_H = const(0x72)
_FIFO_R_W = const(0x74)
_WHO_AM_I = const(0x75)

_GYRO_FIFO_EN = const(0x70)  # This is in FIFO_EN.
_ACCEL_FIFO_EN = const(0x08)
_FIFO_OFLOW = const(0x10)  # This is in INT_ENABLE and INT_STATUS.
_USER_FIFO_EN = const(0x40)  # This is in USER_CTRL.
_FIFO_RESET = const(0x04)
_SLEEP = const(0x40)  # This is in PWR_MGMT_1.
_TEMP_DIS = const(0x08)
_STBY_XA = const(0x20)  # In PWR_MGMT_2, the other five axes have the bits below this one.
_MPU6050 = const(0x68)  # This is a value of WHO_AM_I.

# Each rate gets the widest filter below half of it: about 10, 20, 42, 94 or 184 Hz. The filter
# above 184 Hz is not used: it changes the clock that SMPLRT_DIV divides, differently on each chip.
_DLPF_CFG = {25: 5, 50: 4, 100: 3, 200: 2, 250: 2, 500: 1, 1000: 1}
_AFS_SEL = {2: 0x00, 4: 0x08, 8: 0x10, 16: 0x18}
_FS_SEL = {250: 0x00, 500: 0x08, 1000: 0x10, 2000: 0x18}
# The index is `gyroscope_axes`. The first axis in use gives the clock, or else the oscillator does.
_CLKSEL = (0, 1, 2, 1, 3, 1, 2, 1)


class Mpu6050(ImuDriver):
    """Every axis that the model does not use is in standby."""

    bus_class = runtime.I2cBus
    addresses = (0x68, 0x69)
    identity_register = _WHO_AM_I
    identities = (_MPU6050, 0x70, 0x71, 0x72, 0x73, 0x74, 0x98)
    capacity = 42  # This many frames of six values fit into the MPU-6500's 512 bytes.

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.capacity = wiring.get("capacity", self.capacity)
        # The gyroscope starts in 35 ms and the filters lag by three frames. The rest is a margin.
        self.warm_up_frames = self.rate_hz // 10 + 4
        self.raw = shorts(self.capacity * self.width)
        self._bursts = bursts(self.raw, self.width, self.capacity)
        self._count = bytearray(2)

    def power_up(self) -> None:
        used, low_pass = self.used_places(), _DLPF_CFG[self.rate_hz]
        self.write_each(
            (_PWR_MGMT_1, _TEMP_DIS),  # Clearing SLEEP wakes the chip.
            (_PWR_MGMT_2, sum(_STBY_XA >> place for place in range(6) if not used >> place & 1)),
            (_PWR_MGMT_1, _TEMP_DIS | _CLKSEL[self.gyroscope_axes]),
            (_CONFIG, low_pass),
            (_SMPLRT_DIV, 1000 // self.rate_hz - 1),
            (_GYRO_CONFIG, _FS_SEL[self.wiring["range_dps"]]),
            (_ACCEL_CONFIG, _AFS_SEL[self.wiring["range_g"]]),
            (_INT_PIN_CFG, 0),  # Otherwise a read of any register might clear INT_STATUS.
            (_INT_ENABLE, _FIFO_OFLOW),
        )
        if self.identity != _MPU6050:
            self.bus.write(_ACCEL_CONFIG_2, low_pass)
        self.empty_fifo()

    def empty_fifo(self) -> None:
        self.write_each((_FIFO_EN, 0), (_USER_CTRL, 0), (_USER_CTRL, _FIFO_RESET))
        self.read_byte(_INT_STATUS)  # Reading the register clears its overflow bit.
        sensors = _ACCEL_FIFO_EN if self.accelerometer_axes else 0
        sensors |= _GYRO_FIFO_EN if self.gyroscope_axes else 0
        self.write_each((_USER_CTRL, _USER_FIFO_EN), (_FIFO_EN, sensors))

    def read(self, elapsed_ms: int) -> int:
        self.bus.read(_FIFO_COUNT_H, self._count)
        values = (self._count[0] << 8 | self._count[1]) >> 1
        if values > self.capacity * self.width:
            return self.overrun()
        frames = values // self.width
        if frames:
            self.bus.read(_FIFO_R_W, self._bursts[frames])
            # An overflow since the count would have dropped single bytes, misaligning the frames.
            if self.read_byte(_INT_STATUS) & _FIFO_OFLOW:
                return self.overrun()
            unpack.swap_bytes(self.raw, frames * self.width)
        return frames

    def power_down(self) -> None:
        # No axis is left in standby, because the next program may do no more than wake the chip.
        self.write_each((_USER_CTRL, 0), (_PWR_MGMT_2, 0), (_PWR_MGMT_1, _SLEEP))


DRIVER = Mpu6050
