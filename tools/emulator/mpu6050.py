"""InvenSense's MPU-6050 and MPU-6500, register by register.

The models follow InvenSense's driver in Linux (drivers/iio/imu/inv_mpu6050), and the text of the
register maps as I2Cdevlib and similar drivers quote them.
"""

import struct
from collections import deque
from typing import ClassVar

from .motion import GyroChip, Sample
from .playback import quantise
from .waking import SLOPE, high_pass

SMPLRT_DIV = 0x19
CONFIG = 0x1A
GYRO_CONFIG = 0x1B
ACCEL_CONFIG = 0x1C
ACCEL_CONFIG_2 = 0x1D  # Only the MPU-6500 has this register.
MOT_THR = 0x1F  # The MPU-6500 calls this WOM_THR.
MOT_DUR = 0x20  # Only the MPU-6050 has this register.
FIFO_EN = 0x23
INT_PIN_CFG = 0x37
INT_ENABLE = 0x38
INT_STATUS = 0x3A
ACCEL_XOUT_H = 0x3B
GYRO_ZOUT_L = 0x48
SIGNAL_PATH_RESET = 0x68
ACCEL_INTEL_CTRL = 0x69  # Only the MPU-6500 has this register.
USER_CTRL = 0x6A
PWR_MGMT_1 = 0x6B
PWR_MGMT_2 = 0x6C
FIFO_COUNT_H = 0x72
FIFO_R_W = 0x74
WHO_AM_I = 0x75

# Each line has the bits of the register that it names. The other channels' bits lie below STBY_XA.
FIFO_MODE, DLPF_CFG = 0x40, 0x07  # CONFIG
FCHOICE_B = 0x03  # GYRO_CONFIG
TEMP_FIFO, XG_FIFO, YG_FIFO, ZG_FIFO, ACCEL_FIFO = 0x80, 0x40, 0x20, 0x10, 0x08  # FIFO_EN
ACCEL_HPF = 0x07  # ACCEL_CONFIG of the MPU-6050
INT_LEVEL, INT_OPEN, LATCH_INT_EN, INT_RD_CLEAR = 0x80, 0x40, 0x20, 0x10  # INT_PIN_CFG
MOT_INT, FIFO_OFLOW_INT, DATA_RDY_INT = 0x40, 0x10, 0x01  # INT_ENABLE and INT_STATUS
INTEL_EN_AND_MODE = 0xC0  # ACCEL_INTEL_CTRL
FIFO_ON, FIFO_RESET, RESETS = 0x40, 0x04, 0x0F  # USER_CTRL
DEVICE_RESET, SLEEP, CYCLE, GYRO_STANDBY, CLKSEL = 0x80, 0x40, 0x20, 0x10, 0x07  # PWR_MGMT_1
STBY_XA = 0x20  # PWR_MGMT_2

RESET_S = 0.03  # The length of a reset is a guess. InvenSense's drivers allow 0.1 s.

_DIGITS_PER_G = (16384, 8192, 4096, 2048)
_DIGITS_PER_DPS = (131, 65.5, 32.8, 16.4)
_HIGH_PASS_HZ = {1: 5, 2: 2.5, 3: 1.25, 4: 0.63}
_FIFO_BIT_OF_WORD = (ACCEL_FIFO, ACCEL_FIFO, ACCEL_FIFO, TEMP_FIFO, XG_FIFO, YG_FIFO, ZG_FIFO)
_WRITABLE = frozenset(
    {*range(SMPLRT_DIV, ACCEL_CONFIG_2), MOT_THR, FIFO_EN, INT_PIN_CFG, INT_ENABLE}
    | {SIGNAL_PATH_RESET, USER_CTRL, PWR_MGMT_1, PWR_MGMT_2}
)
_REFUSED_BITS = {FIFO_EN: 0x07, USER_CTRL: 0xB0, ACCEL_CONFIG: 0xE0}


class Mpu6050(GyroChip):
    """The chip starts asleep. Its FIFO holds bytes, so after an overflow it starts in mid-frame."""

    name = "MPU-6050"
    addresses = (0x68, 0x69)
    boot_s = 0.03
    gyro_start_s = 0.03
    fifo_bytes: ClassVar[int] = 1024

    _defaults: ClassVar = {WHO_AM_I: 0x68, PWR_MGMT_1: SLEEP}
    _writable = _WRITABLE | {MOT_DUR}
    _refused_bits: ClassVar = _REFUSED_BITS | {
        CONFIG: 0xF8,
        GYRO_CONFIG: 0xE7,
        PWR_MGMT_1: 0x30,
        MOT_DUR: 0xFE,
    }
    _running_clocks: ClassVar = range(4)  # The other clocks are external, reserved or stopped.

    @property
    def measuring(self) -> tuple[str, ...]:
        standby = 0xFF if self.registers[PWR_MGMT_1] & SLEEP else self.registers[PWR_MGMT_2]
        return tuple(name for at, name in enumerate(self.channels) if not standby & STBY_XA >> at)

    @property
    def _nominal_hz(self) -> float:
        running = self.measuring and self.registers[PWR_MGMT_1] & CLKSEL in self._running_clocks
        return self._divided_hz if running else 0

    @property
    def _is_filtered(self) -> bool:
        return 0 < self.registers[CONFIG] & DLPF_CFG < 7

    @property
    def _divided_hz(self) -> float:
        return (1000 if self._is_filtered else 8000) / (1 + self.registers[SMPLRT_DIV])

    @property
    def _keeps_oldest(self) -> bool:
        return False

    @property
    def _is_routed(self) -> bool:
        return bool(self.registers[INT_ENABLE])

    @property
    def _pin_level(self) -> bool | None:
        """Without the latch, a real chip gives pulses of 50 µs, which are not modelled."""
        config, flags = self.registers[INT_PIN_CFG], self.registers[INT_STATUS]
        active = bool(config & LATCH_INT_EN and flags & self.registers[INT_ENABLE])
        level = active != bool(config & INT_LEVEL)
        return None if level and config & INT_OPEN else level

    @property
    def _detection(self) -> tuple[float, float] | None:
        """The share and the threshold in mg for `Detector.feed`, or None while detection is off."""
        cutoff_hz = _HIGH_PASS_HZ.get(self.registers[ACCEL_CONFIG] & ACCEL_HPF)
        mg = 32 * self.registers[MOT_THR]
        return (high_pass(cutoff_hz, self._nominal_hz), mg) if cutoff_hz else None

    def _watch(self, frame: list[float]) -> None:
        if detection := self._detection:
            self._detector.feed(frame, *detection, latched=False)
            if self._detector.axes:
                self.registers[INT_STATUS] |= self.registers[INT_ENABLE] & MOT_INT

    def power_on(self) -> None:
        super().power_on()
        self._resetting_until_s = 0.0

    def _reset(self) -> None:
        super()._reset()
        # Each entry is a byte, and the sample of which it is the last byte, if any.
        self._fifo: deque[tuple[int, Sample | None]] = deque(maxlen=self.fifo_bytes)
        self._output = bytes(14)

    def _after(self, register: int) -> int:
        return register if register == FIFO_R_W else register + 1

    def _counts(self, frame: list[float]) -> tuple[int, ...]:
        per_g = _DIGITS_PER_G[self.registers[ACCEL_CONFIG] >> 3 & 3]
        per_dps = _DIGITS_PER_DPS[self.registers[GYRO_CONFIG] >> 3 & 3]
        scales = (per_g,) * 3 + (per_dps,) * 3
        return tuple(quantise(a * b, 16) for a, b in zip(frame, scales, strict=True))

    def _keep(self, sample: Sample) -> None:
        temperature = 0
        self._output = struct.pack(">7h", *sample.counts[:3], temperature, *sample.counts[3:])
        self.registers[INT_STATUS] |= DATA_RDY_INT
        chosen = self.registers[FIFO_EN] if self.registers[USER_CTRL] & FIFO_ON else 0
        frame = [b for at, b in enumerate(self._output) if chosen & _FIFO_BIT_OF_WORD[at // 2]]
        entries = [(byte, sample if at == len(frame) else None) for at, byte in enumerate(frame, 1)]
        room = self.fifo_bytes - len(self._fifo)
        if len(frame) > room:
            self.lost += 1
            self.registers[INT_STATUS] |= FIFO_OFLOW_INT
        self._fifo.extend(entries[:room] if self._keeps_oldest else entries)

    def _load(self, register: int) -> int:
        if register == FIFO_COUNT_H:  # Reading the count's high byte latches both of its bytes.
            self.registers[FIFO_COUNT_H:FIFO_R_W] = len(self._fifo).to_bytes(2, "big")
        elif register == FIFO_R_W:
            self._pop()
        byte = self.registers[register]
        if register == INT_STATUS or self.registers[INT_PIN_CFG] & INT_RD_CLEAR:
            self.registers[INT_STATUS] = 0
        if ACCEL_XOUT_H <= register <= GYRO_ZOUT_L:
            return self._output[register - ACCEL_XOUT_H]
        resetting = register == PWR_MGMT_1 and self._now_s() < self._resetting_until_s
        return byte | DEVICE_RESET if resetting else byte

    def _pop(self) -> None:
        if not self._fifo:  # An empty FIFO repeats its last byte.
            self.misuses.append("read from an empty FIFO")
            return
        self.registers[FIFO_R_W], completed = self._fifo.popleft()
        if completed:
            self.delivered.append(completed)

    def _store(self, register: int, byte: int) -> None:
        if self._now_s() < self._resetting_until_s:
            self.misuses.append(f"wrote to {register:#04x} before the reset had ended")
        elif register == PWR_MGMT_1 and byte & DEVICE_RESET:
            self._reset()
            self._resetting_until_s = self._now_s() + RESET_S
        elif register == USER_CTRL:
            self._control(byte)
        elif register != SIGNAL_PATH_RESET:
            self.registers[register] = byte

    def _control(self, byte: int) -> None:
        if byte & FIFO_RESET and byte & self.registers[USER_CTRL] & FIFO_ON:
            self.misuses.append("reset the FIFO while it was enabled")
        elif byte & FIFO_RESET:
            self._fifo.clear()
        self.registers[USER_CTRL] = byte & ~RESETS


class Mpu6500(Mpu6050):
    """The chip starts awake, has half the FIFO, and divides its rate only with the low-pass on."""

    name = "MPU-6500"
    fifo_bytes = 512

    _defaults: ClassVar = {WHO_AM_I: 0x70, PWR_MGMT_1: 0x01}
    _writable = _WRITABLE | {ACCEL_CONFIG_2, ACCEL_INTEL_CTRL}
    _refused_bits: ClassVar = _REFUSED_BITS | {
        CONFIG: 0xB8,
        GYRO_CONFIG: 0xE4,
        ACCEL_CONFIG: 0xE7,
        ACCEL_CONFIG_2: 0xF0,
        ACCEL_INTEL_CTRL: 0x3F,
        PWR_MGMT_1: CYCLE | GYRO_STANDBY,
    }
    _running_clocks: ClassVar = range(7)

    @property
    def _divided_hz(self) -> float:
        if self.registers[GYRO_CONFIG] & FCHOICE_B:
            return 32000
        return super()._divided_hz if self._is_filtered else 8000

    @property
    def _keeps_oldest(self) -> bool:
        return bool(self.registers[CONFIG] & FIFO_MODE)

    @property
    def _detection(self) -> tuple[float, float] | None:
        is_on = self.registers[ACCEL_INTEL_CTRL] == INTEL_EN_AND_MODE
        return (SLOPE, 4 * self.registers[MOT_THR]) if is_on else None
