"""Analog Devices' ADXL345, register by register.

The model follows the maker's driver (no-OS, drivers/accel/adxl345), and the datasheet of the
ADXL313 (Rev. C), which has the same FIFO. Activity detection follows the ADXL345's own text on
ACT_INACT_CTL.
"""

import struct
from collections import deque
from typing import ClassVar

from .motion import AXES, MotionChip, Sample, flags
from .playback import quantise
from .waking import HOLD

DEVID = 0x00
THRESH_TAP = 0x1D
OFSX = 0x1E
THRESH_ACT = 0x24
ACT_INACT_CTL = 0x27
ACT_TAP_STATUS = 0x2B
BW_RATE = 0x2C
POWER_CTL = 0x2D
INT_ENABLE = 0x2E
INT_MAP = 0x2F
INT_SOURCE = 0x30
DATA_FORMAT = 0x31
DATAX0 = 0x32
DATAZ1 = 0x37
FIFO_CTL = 0x38
FIFO_STATUS = 0x39

# Each line has the bits of the register that it names. The bits for y and z lie just below ACT_X.
ACT_AC, ACT_X = 0x80, 0x40  # ACT_INACT_CTL
MEASURE, SLEEP = 0x08, 0x04  # POWER_CTL
DATA_READY, ACTIVITY, WATERMARK, OVERRUN = 0x80, 0x10, 0x02, 0x01  # INT_SOURCE
INT_INVERT, FULL_RES, JUSTIFY, RANGE = 0x20, 0x08, 0x04, 0x03  # DATA_FORMAT
BYPASS, FIFO, STREAM, TRIGGER, SAMPLES = 0x00, 0x40, 0x80, 0xC0, 0x1F  # FIFO_CTL

FIFO_SAMPLES = 32

_POP_S = 5e-6  # The FIFO takes this long to bring up the next sample.
_G_PER_DIGIT = 0.0039
_G_PER_OFFSET = 4 * _G_PER_DIGIT
_MG_PER_THRESHOLD_STEP = 62.5


class Adxl345(MotionChip):
    """A burst reads one sample, which leaves the FIFO even if only part of it is read."""

    name = "ADXL345"
    addresses = (0x53, 0x1D)
    boot_s = 0.0014
    most_spi_hz = 5e6

    _defaults: ClassVar = {DEVID: 0xE5, BW_RATE: 0x0A}
    _writable = frozenset({*range(THRESH_TAP, DATAX0), FIFO_CTL} - {ACT_TAP_STATUS, INT_SOURCE})
    _refused_bits: ClassVar = {
        BW_RATE: 0xE0,
        POWER_CTL: 0xF0,
        DATA_FORMAT: 0x90,
        INT_ENABLE: 0xFF & ~ACTIVITY,
    }
    _has_reference: bool

    @property
    def measuring(self) -> tuple[str, ...]:
        return AXES if self.registers[POWER_CTL] & MEASURE else ()

    def select(self, address: int) -> bool:
        self._end_read()
        self._steps_on = True
        return super().select(address)

    def take_spi_command(self, command: int) -> None:
        """On SPI an address has six bits, and the bit above them makes a burst move on."""
        self._steps_on = bool(command & 0x40)
        self.write(command & 0x3F)

    def _after(self, register: int) -> int:
        return register + self._steps_on

    @property
    def _nominal_hz(self) -> float:
        awake = self.registers[POWER_CTL] & (MEASURE | SLEEP) == MEASURE
        return 3200 / (1 << 15 - (self.registers[BW_RATE] & 0x0F)) if awake else 0

    @property
    def _fifo_mode(self) -> int:
        return self.registers[FIFO_CTL] & TRIGGER

    @property
    def _is_routed(self) -> bool:
        return bool(self.registers[INT_ENABLE] & ~self.registers[INT_MAP] & ACTIVITY)

    @property
    def _pin_level(self) -> bool:
        active = self._is_routed and self._detector.axes > 0
        return active != bool(self.registers[DATA_FORMAT] & INT_INVERT)

    def _watch(self, frame: list[float]) -> None:
        control = self.registers[ACT_INACT_CTL]
        if not self.registers[INT_ENABLE] & ACTIVITY:
            return
        if not self._has_reference:
            self._has_reference = True
            self._detector.reference = frame if control & ACT_AC else (0, 0, 0)
        watched = sum(1 << axis for axis in range(3) if control & ACT_X >> axis)
        mg = self.registers[THRESH_ACT] * _MG_PER_THRESHOLD_STEP
        self._detector.feed(frame, HOLD, mg, latched=True, watched=watched)

    def _reset(self) -> None:
        super()._reset()
        self._has_reference, self._read_at_s = False, -1.0
        self._fifo: deque[Sample] = deque(maxlen=FIFO_SAMPLES)  # Bypass mode keeps only the newest.
        self._output = Sample(-1, (0, 0, 0))
        self._overrun = self._reading = self._unread = False

    def _counts(self, frame: list[float]) -> tuple[int, ...]:
        form = self.registers[DATA_FORMAT]
        extra_bits = form & RANGE if form & FULL_RES else 0
        g_per_digit, bits = _G_PER_DIGIT * (1 << (form & RANGE) - extra_bits), 10 + extra_bits
        shift = 16 - bits if form & JUSTIFY else 0
        offsets = struct.unpack_from("3b", self.registers, OFSX)
        return tuple(
            quantise((g + offset * _G_PER_OFFSET) / g_per_digit, bits) << shift
            for g, offset in zip(frame, offsets, strict=True)
        )

    def _keep(self, sample: Sample) -> None:
        if self._fifo_mode == BYPASS:
            self._overrun |= bool(self._fifo)
            self._fifo.clear()
        elif len(self._fifo) == FIFO_SAMPLES:
            self.lost += 1
            self._overrun = True
            if self._fifo_mode == FIFO:
                return
        self._fifo.append(sample)

    def _load(self, register: int) -> int:
        if DATAX0 <= register <= DATAZ1:
            return self._output_byte(register)
        stored = 0 if self._fifo_mode == BYPASS else len(self._fifo)
        if register == INT_SOURCE:
            marked = stored >= self.registers[FIFO_CTL] & SAMPLES
            fifo_flags = flags({DATA_READY: self._fifo, WATERMARK: marked, OVERRUN: self._overrun})
            return fifo_flags | (ACTIVITY if self._detector.take() else 0)
        return stored if register == FIFO_STATUS else self.registers[register]

    def _output_byte(self, register: int) -> int:
        if not self._reading:
            self._reading, self._overrun = True, False
            if self._now_s() < self._read_at_s + _POP_S and self._fifo_mode != BYPASS:
                self.misuses.append("read a sample before the FIFO had moved on")
            if self._fifo:
                self._output, self._unread = self._fifo.popleft(), True
            elif self._fifo_mode != BYPASS:
                self.misuses.append("read from an empty FIFO")
        if register == DATAZ1 and self._unread:
            self.delivered.append(self._output)
            self._unread, self._read_at_s = False, self._now_s()
        return struct.pack("<3h", *self._output.counts)[register - DATAX0]

    def _end_read(self) -> None:
        if self._unread and self._fifo_mode != BYPASS:
            self.misuses.append("read part of a sample, which loses the rest")
        self._reading = self._unread = False

    def _store(self, register: int, byte: int) -> None:
        was = self._fifo_mode
        self.registers[register] = byte
        if register == INT_ENABLE and not byte & ACTIVITY:
            self._has_reference = False
        if self._fifo_mode != was and BYPASS in (was, self._fifo_mode):
            self._fifo.clear()
        if register == FIFO_CTL and self._fifo_mode == TRIGGER:
            self.misuses.append("chose the FIFO's trigger mode, which is not modelled")
