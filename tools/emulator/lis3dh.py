"""ST's LIS3DH accelerometer, register by register.

The model follows the datasheet (DocID17530 Rev 2), and for the interrupt ST's driver lis3dh-pid.
"""

import struct
from collections import deque
from typing import ClassVar

from .motion import AXES, MotionChip, Sample, flags
from .playback import quantise
from .waking import HOLD, high_pass

WHO_AM_I = 0x0F
CTRL_REG0 = 0x1E
CTRL_REG1 = 0x20
CTRL_REG2 = 0x21
CTRL_REG3 = 0x22
CTRL_REG4 = 0x23
CTRL_REG5 = 0x24
CTRL_REG6 = 0x25
STATUS_REG = 0x27
OUT_X_L = 0x28
OUT_Z_H = 0x2D
FIFO_CTRL_REG = 0x2E
FIFO_SRC_REG = 0x2F
INT1_CFG = 0x30
INT1_SRC = 0x31
INT1_THS = 0x32
INT1_DURATION = 0x33

AUTO_INCREMENT = 0x80  # Setting this bit in a register's address makes a burst move on.
# Each line has the bits of the register that it names.
LP_EN = 0x08  # CTRL_REG1
HP_IA1 = 0x01  # CTRL_REG2
I1_IA1 = 0x40  # CTRL_REG3
HR = 0x08  # CTRL_REG4
BOOT, FIFO_EN, LIR_INT1 = 0x80, 0x40, 0x08  # CTRL_REG5
INT_POLARITY = 0x02  # CTRL_REG6
IA = 0x40  # INT1_SRC
OVERWRITTEN, AVAILABLE = 0xF0, 0x0F  # STATUS_REG
BYPASS, FIFO, STREAM = 0x00, 0x40, 0x80  # FIFO_CTRL_REG
WTM, OVRN_FIFO, EMPTY, FSS = 0x80, 0x40, 0x20, 0x1F  # FIFO_SRC_REG

FIFO_SAMPLES = 32

_FIFO_BITS = 10
_RATES_HZ = {0: 0, 1: 1, 2: 10, 3: 25, 4: 50, 5: 100, 6: 200, 7: 400, 9: 1344}
_LOW_POWER_RATES_HZ = _RATES_HZ | {8: 1620, 9: 5376}
_MG_PER_DIGIT = (1, 2, 4, 12)  # These hold at 12 bits, for the ranges of 2, 4, 8 and 16 g.
_MG_PER_STEP = (16, 32, 62, 186)  # One step of INT1_THS is this large in each range.
_HIGH_PASS_RATIOS = (50, 100, 200, 400)  # HPCF picks one of these ratios of rate to cutoff.
_HIGH_EVENTS = (0x02, 0x08, 0x20)  # These bits of INT1_CFG and INT1_SRC stand for x, y and z.


class Lis3dh(MotionChip):
    """The chip left-justifies its counts in 16 bits, and a burst needs AUTO_INCREMENT."""

    name = "LIS3DH"
    addresses = (0x18, 0x19)
    boot_s = 0.005

    _defaults: ClassVar = {WHO_AM_I: 0x33, CTRL_REG0: 0x10, CTRL_REG1: 0x07}
    _writable = frozenset(
        {*range(CTRL_REG0, STATUS_REG), FIFO_CTRL_REG, *range(0x30, 0x40)} - {0x31, 0x35, 0x39}
    )
    _refused_bits: ClassVar = {
        # A fixed reference, a reset at each interrupt and filtered samples are not modelled.
        CTRL_REG2: 0x48,
        CTRL_REG3: 0xFF & ~I1_IA1,
        INT1_CFG: 0xFF & ~sum(_HIGH_EVENTS),
        INT1_THS: 0x80,
        INT1_DURATION: 0xFF,
    }

    @property
    def measuring(self) -> tuple[str, ...]:
        enabled = self.registers[CTRL_REG1] if self._nominal_hz else 0
        return tuple(name for bit, name in enumerate(AXES) if enabled >> bit & 1)

    @property
    def _nominal_hz(self) -> float:
        rates = _LOW_POWER_RATES_HZ if self.registers[CTRL_REG1] & LP_EN else _RATES_HZ
        return rates.get(self.registers[CTRL_REG1] >> 4, 0)

    @property
    def _fifo_mode(self) -> int:
        enabled = self.registers[CTRL_REG5] & FIFO_EN
        return self.registers[FIFO_CTRL_REG] & (FIFO | STREAM) if enabled else BYPASS

    @property
    def _is_routed(self) -> bool:
        return bool(self.registers[CTRL_REG3] & I1_IA1)

    @property
    def _pin_level(self) -> bool:
        active = self._is_routed and self._detector.axes > 0
        return active != bool(self.registers[CTRL_REG6] & INT_POLARITY)

    def _watch(self, frame: list[float]) -> None:
        registers = self.registers
        if registers[CTRL_REG2] & HP_IA1:
            share = high_pass(1, _HIGH_PASS_RATIOS[registers[CTRL_REG2] >> 4 & 3])
        else:
            share, self._detector.reference = HOLD, (0, 0, 0)
        mg = registers[INT1_THS] * _MG_PER_STEP[registers[CTRL_REG4] >> 4 & 3]
        watched = sum(1 << at for at, bit in enumerate(_HIGH_EVENTS) if registers[INT1_CFG] & bit)
        self._detector.feed(frame, share, mg, bool(registers[CTRL_REG5] & LIR_INT1), watched)

    def _reset(self) -> None:
        super()._reset()
        self._fifo: deque[Sample] = deque(maxlen=FIFO_SAMPLES)
        self._output = Sample(-1, (0, 0, 0))
        self._unread = False  # This is true until the last byte of `_output` has been read.

    def _load(self, register: int) -> int:
        if OUT_X_L <= register <= OUT_Z_H:
            return self._output_byte(register)
        if register == INT1_SRC:
            axes = self._detector.take()
            events = sum(bit for at, bit in enumerate(_HIGH_EVENTS) if axes >> at & 1)
            return IA | events if axes else 0
        return self._fifo_status() if register == FIFO_SRC_REG else self.registers[register]

    def take_spi_command(self, command: int) -> None:
        """On SPI an address has six bits, and the bit above them makes a burst move on."""
        self.write(command & 0x3F | (AUTO_INCREMENT if command & 0x40 else 0))

    def _next_register(self) -> int:
        register = self._pointer & ~AUTO_INCREMENT
        if self._pointer & AUTO_INCREMENT:
            wraps = register == OUT_Z_H and self._fifo_mode != BYPASS
            self._pointer = AUTO_INCREMENT | (OUT_X_L if wraps else register + 1) & 0x7F
        return register

    def _store(self, register: int, byte: int) -> None:
        mode = self._fifo_mode
        self.registers[register] = byte & ~BOOT if register == CTRL_REG5 else byte
        if self._fifo_mode != mode and BYPASS in (mode, self._fifo_mode):
            self._fifo.clear()
            self._unread = False
        if register == CTRL_REG1 and byte >> 4 and not self.rate_hz:
            self.misuses.append(f"chose data rate {byte >> 4}, which this mode does not have")
        both = self.registers[CTRL_REG1] & LP_EN and self.registers[CTRL_REG4] & HR
        if both and register in (CTRL_REG1, CTRL_REG4):
            self.misuses.append("set LPen and HR together")

    def _counts(self, frame: list[float]) -> tuple[int, ...]:
        control1, control4 = self.registers[CTRL_REG1], self.registers[CTRL_REG4]
        bits = 8 if control1 & LP_EN else 12 if control4 & HR else 10
        mg_per_digit = _MG_PER_DIGIT[control4 >> 4 & 3] << 12 - bits
        return tuple(quantise(g * 1000 / mg_per_digit, bits) << 16 - bits for g in frame)

    def _keep(self, sample: Sample) -> None:
        self.registers[STATUS_REG] |= OVERWRITTEN if self.registers[STATUS_REG] else AVAILABLE
        if self._fifo_mode == BYPASS:
            self._output, self._unread = sample, True
            return
        full = len(self._fifo) == FIFO_SAMPLES
        if full:
            self.lost += 1
        if not (full and self._fifo_mode == FIFO):
            kept = tuple(count & -(1 << 16 - _FIFO_BITS) for count in sample.counts)
            self._fifo.append(Sample(sample.number, kept))

    def _output_byte(self, register: int) -> int:
        if self._fifo_mode != BYPASS and not self._unread:
            self.catch_up()
            if self._fifo:
                self._output, self._unread = self._fifo.popleft(), True
            elif register == OUT_X_L:
                self.misuses.append("read from an empty FIFO")
        if register == OUT_Z_H and self._unread:
            self.delivered.append(self._output)
            self.registers[STATUS_REG], self._unread = 0, False
        return struct.pack("<3h", *self._output.counts)[register - OUT_X_L]

    def _fifo_status(self) -> int:
        stored = len(self._fifo)
        marked, full = stored > self.registers[FIFO_CTRL_REG] & FSS, stored == FIFO_SAMPLES
        return flags({WTM: marked, OVRN_FIFO: full, EMPTY: not stored}) | min(stored, FSS)
