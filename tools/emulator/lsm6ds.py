"""ST's LSM6DS3TR-C and LSM6DSOX, register by register.

The models follow ST's drivers (lsm6ds3tr-c-pid, lsm6dsox-pid 3.3.0, and st_lsm6dsx in Linux). The
FIFOs follow the datasheets of the LSM6DSOX and of the LSM6DS3TR-C's kin, the LSM6DSL and LSM6DSM.
"""

import struct
from abc import abstractmethod
from collections import deque
from typing import ClassVar, NamedTuple

from .motion import AXES, GYRO_AXES, GyroChip, Sample, flags
from .playback import quantise
from .waking import SLOPE, high_pass

FUNC_CFG_ACCESS = 0x01
INT1_CTRL = 0x0D
WHO_AM_I = 0x0F
CTRL1_XL = 0x10
CTRL2_G = 0x11
CTRL3_C = 0x12
CTRL4_C = 0x13
CTRL5_C = 0x14
CTRL7_G = 0x16
CTRL8_XL = 0x17
CTRL9_XL = 0x18
CTRL10_C = 0x19
WAKE_UP_SRC = 0x1B
STATUS_REG = 0x1E
OUTX_L_G = 0x22
OUTX_L_XL = 0x28
OUTZ_H_XL = 0x2D
FIFO_STATUS1 = 0x3A
FIFO_STATUS2 = 0x3B
TAP_CFG = 0x58  # The LSM6DSOX calls this TAP_CFG2.
WAKE_UP_THS = 0x5B
WAKE_UP_DUR = 0x5C
MD1_CFG = 0x5E
FIFO_MODE_REG = 0x0A  # The LSM6DS3TR-C calls this FIFO_CTRL5, and the LSM6DSOX FIFO_CTRL4.

# Only the LSM6DS3TR-C has these registers.
FIFO_DECIMATION_REG = 0x08  # The datasheet calls this FIFO_CTRL3.
FIFO_STATUS3 = 0x3C
FIFO_DATA_OUT_L = 0x3E

# Only the LSM6DSOX has these registers.
FIFO_BATCH_REG = 0x09  # The datasheet calls this FIFO_CTRL3.
TAP_CFG0 = 0x56
FIFO_DATA_OUT_TAG = 0x78

# Each line has the bits of the register that it names. The bits for y and z lie just below X_WU.
FS_125 = 0x02  # CTRL2_G
BOOT, BDU, H_LACTIVE, PP_OD, IF_INC, SW_RESET = 0x80, 0x40, 0x20, 0x10, 0x04, 0x01  # CTRL3_C
GYRO_SLEEP = 0x40  # CTRL4_C
GDA, XLDA = 0x02, 0x01  # STATUS_REG
BYPASS, FIFO, CONTINUOUS = 0, 1, 6  # FIFO_MODE_REG
WATERMARK, OVER_RUN, FULL, EMPTY, OVER_RUN_LATCHED = 0x80, 0x40, 0x20, 0x10, 0x08  # FIFO_STATUS2
STOP_ON_FTH = 0x80  # FIFO_CTRL4 of the LSM6DS3TR-C, and FIFO_CTRL2 of the LSM6DSOX
WU_IA, X_WU = 0x08, 0x04  # WAKE_UP_SRC
INTERRUPTS_ENABLE = 0x80  # TAP_CFG
SLOPE_FDS, LIR = 0x10, 0x01  # TAP_CFG of the LSM6DS3TR-C, and TAP_CFG0 of the LSM6DSOX
WAKE_THS_W = 0x10  # WAKE_UP_DUR of the LSM6DSOX
INT1_WU = 0x20  # MD1_CFG
GYRO_TAG, XL_TAG = 1, 2

UNSETTLED = 0x7FFF  # The model gives this value for a sample that the datasheet says to discard.

_RATES_HZ = (0, 12.5, 26, 52, 104, 208, 416, 833, 1666, 3332, 6664)
_MG_PER_DIGIT = (0.061, 0.488, 0.122, 0.244)  # The ranges are in the order of _RANGES_MG.
_RANGES_MG = (2000, 16000, 4000, 8000)
_MDPS_PER_DIGIT = (8.75, 17.5, 35, 70)
_DECIMATIONS = (0, 1, 2, 3, 4, 8, 16, 32)
_CONTROLS = frozenset({FUNC_CFG_ACCESS, *range(0x07, WHO_AM_I), *range(CTRL1_XL, CTRL10_C + 1)})
_CONTROLS |= {TAP_CFG, WAKE_UP_THS, WAKE_UP_DUR, MD1_CFG}
_REFUSED_BITS = {FUNC_CFG_ACCESS: 0xFF, CTRL2_G: 0x01, CTRL3_C: 0x02, CTRL4_C: 0x04, CTRL5_C: 0xFF}
_REFUSED_BITS |= {INT1_CTRL: 0xFF, WAKE_UP_THS: 0xC0, MD1_CFG: 0xFF & ~INT1_WU}


class _Word(NamedTuple):
    """One entry of the FIFO. The last word of a sample names that sample in `completes`."""

    data: bytes
    completes: Sample | None = None
    pattern: int = 0  # The LSM6DS3TR-C numbers each word within its repeating pattern.


class _Lsm6ds(GyroChip):
    """The accelerometer and the gyroscope each have a rate, divided from the faster one's clock."""

    addresses = (0x6A, 0x6B)
    gyro_start_s = 0.07
    fifo_words: ClassVar[int]

    _fifo_out: ClassVar[range]  # These registers hold one word, and a burst wraps around them.
    _watermark_at: ClassVar[int]  # This register has the watermark's low byte.
    _stop_at: ClassVar[int]  # This register has STOP_ON_FTH.
    _latch_at: ClassVar[int]  # This register has SLOPE_FDS and LIR.
    # The top three bits of CTRL8_XL choose the ratio of rate to cutoff. Zero is the slope filter.
    _high_pass_ratios: ClassVar[tuple[int, ...]]

    @property
    def measuring(self) -> tuple[str, ...]:
        return (AXES if self._xl_code else ()) + (GYRO_AXES if self._gyro_code else ())

    @property
    def _xl_code(self) -> int:
        return self._rate_code(CTRL1_XL)

    @property
    def _gyro_code(self) -> int:
        return 0 if self.registers[CTRL4_C] & GYRO_SLEEP else self._rate_code(CTRL2_G)

    @property
    def _clock_code(self) -> int:
        return max(self._xl_code, self._gyro_code)

    @property
    def _nominal_hz(self) -> float:
        return _RATES_HZ[self._clock_code]

    @property
    def _fifo_mode(self) -> int:
        return self.registers[FIFO_MODE_REG] & 7

    @property
    def _watermark(self) -> int:
        low, high = self.registers[self._watermark_at : self._watermark_at + 2]
        return (high << 8 | low) % self.fifo_words

    @property
    def _depth(self) -> int:
        is_limited = self.registers[self._stop_at] & STOP_ON_FTH and self._watermark
        return self._watermark if is_limited else self.fifo_words

    @property
    def _is_routed(self) -> bool:
        return bool(self.registers[MD1_CFG] & INT1_WU)

    @property
    def _pin_level(self) -> bool | None:
        active = self._is_routed and self._detector.axes > 0
        level = active != bool(self.registers[CTRL3_C] & H_LACTIVE)
        return None if level and self.registers[CTRL3_C] & PP_OD else level

    def _watch(self, frame: list[float]) -> None:
        registers, choices = self.registers, self.registers[self._latch_at]
        if not self._is_due(self._xl_code):
            return
        steps = 256 if registers[WAKE_UP_DUR] & WAKE_THS_W else 64
        mg = registers[WAKE_UP_THS] * _RANGES_MG[registers[CTRL1_XL] >> 2 & 3] / steps
        ratio = self._high_pass_ratios[registers[CTRL8_XL] >> 5] if choices & SLOPE_FDS else 0
        # The chip's slope is half the step between two samples, so the threshold is doubled.
        share, mg = (high_pass(1, ratio), mg) if ratio else (SLOPE, 2 * mg)
        watched = 7 if registers[TAP_CFG] & INTERRUPTS_ENABLE else 0
        self._detector.feed(frame, share, mg, bool(choices & LIR), watched)

    @abstractmethod
    def _batch(self, sample: Sample) -> list[_Word]:
        """The words that this tick of the clock adds to the FIFO."""

    def _rate_code(self, register: int) -> int:
        code = self.registers[register] >> 4
        return code if code < len(_RATES_HZ) else 0

    def _is_due(self, code: int) -> bool:
        """Whether a sensor whose rate has this code samples on the current tick of the clock."""
        return code > 0 and self._periods % (1 << max(0, self._clock_code - code)) == 0

    def _reset(self) -> None:
        super()._reset()
        self._empty_fifo()

    def _empty_fifo(self) -> None:
        self._fifo: deque[_Word] = deque(maxlen=self.fifo_words)
        self._word = _Word(bytes(len(self._fifo_out)))
        self._overrun = False
        self._batches = 0

    def _after(self, register: int) -> int:
        if not self.registers[CTRL3_C] & IF_INC:
            return register
        return self._fifo_out[0] if register == self._fifo_out[-1] else register + 1

    def _counts(self, frame: list[float]) -> tuple[int, ...]:
        mg = _MG_PER_DIGIT[self.registers[CTRL1_XL] >> 2 & 3]
        control = self.registers[CTRL2_G]
        mdps = 4.375 if control & FS_125 else _MDPS_PER_DIGIT[control >> 2 & 3]
        digits = (mg,) * 3 + (mdps,) * 3
        return tuple(quantise(1000 * a / b, 16) for a, b in zip(frame, digits, strict=True))

    def _keep(self, sample: Sample) -> None:
        if self._is_due(self._xl_code):
            struct.pack_into("<3h", self.registers, OUTX_L_XL, *sample.counts[:3])
            self.registers[STATUS_REG] |= XLDA
        if self._is_due(self._gyro_code):
            struct.pack_into("<3h", self.registers, OUTX_L_G, *sample.counts[3:])
            self.registers[STATUS_REG] |= GDA
        if self._fifo_mode in (FIFO, CONTINUOUS) and (words := self._batch(sample)):
            self._push([*words[:-1], words[-1]._replace(completes=sample)])

    def _push(self, words: list[_Word]) -> None:
        # In FIFO mode, an overrun stops the FIFO until it has been switched to bypass.
        stopped = self._overrun and self._fifo_mode == FIFO
        if stopped or len(self._fifo) + len(words) > self._depth:
            self.lost += 1
            self._overflow()
            if self._fifo_mode == FIFO:
                return
        self._fifo.extend(words)
        while len(self._fifo) > self._depth:
            self._fifo.popleft()

    def _overflow(self) -> None:
        self._overrun = True

    def _output(self, first: int) -> bytes:
        return bytes(self.registers[first : first + 6])

    def _load(self, register: int) -> int:
        if register in self._fifo_out:
            return self._fifo_byte(register)
        if register == WAKE_UP_SRC:
            axes = self._detector.take()
            return WU_IA | sum(X_WU >> at for at in range(3) if axes >> at & 1) if axes else 0
        if OUTX_L_G <= register <= OUTZ_H_XL:
            self.registers[STATUS_REG] &= ~(GDA if register < OUTX_L_XL else XLDA)
        return self.registers[register]

    def _fifo_byte(self, register: int) -> int:
        if register == self._fifo_out[0]:
            if self._fifo:
                self._word = self._fifo.popleft()
                self._overrun &= self._fifo_mode == FIFO
            else:
                self.misuses.append("read from an empty FIFO")
        if register == self._fifo_out[-1] and self._word.completes:
            self.delivered.append(self._word.completes)
            self._word = _Word(self._word.data)
        return self._word.data[register - self._fifo_out[0]]

    def _flags(self, words_a_sample: int) -> int:
        stored = len(self._fifo)
        marked, full = 0 < self._watermark <= stored, stored + words_a_sample >= self._depth
        return flags({WATERMARK: marked, OVER_RUN: self._overrun, FULL: full})

    def _store(self, register: int, byte: int) -> None:
        if register == CTRL3_C and byte & SW_RESET:
            self._reset()
            return
        self.registers[register] = byte & ~BOOT if register == CTRL3_C else byte
        if register in (CTRL1_XL, CTRL2_G) and byte >> 4 >= len(_RATES_HZ):
            self.misuses.append(f"chose data rate {byte >> 4}: reserved, or not modelled")
        if self._fifo_mode == BYPASS:
            self._empty_fifo()
        elif register == FIFO_MODE_REG and self._fifo_mode not in (FIFO, CONTINUOUS):
            self.misuses.append(f"chose FIFO mode {self._fifo_mode}: reserved, or not modelled")


class Lsm6ds3trc(_Lsm6ds):
    """This chip's FIFO holds bare values: the gyroscope's three, then the accelerometer's."""

    name = "LSM6DS3TR-C"
    boot_s = 0.015
    fifo_words = 2048

    _fifo_out = range(FIFO_DATA_OUT_L, FIFO_DATA_OUT_L + 2)
    _watermark_at, _stop_at, _latch_at = 0x06, 0x09, TAP_CFG
    _high_pass_ratios = (0, 100, 9, 400) * 2
    _defaults: ClassVar = {WHO_AM_I: 0x6A, CTRL3_C: IF_INC, CTRL9_XL: 0xE0}
    _writable = _CONTROLS - {0x0C} | {0x06}
    _refused_bits: ClassVar = _REFUSED_BITS | {
        0x07: 0xF8,  # FIFO_CTRL2's temperature and steps are not modelled.
        FIFO_DECIMATION_REG: 0xC0,
        0x09: 0x7F,  # FIFO_CTRL4's other sensors and 8-bit samples are not modelled.
        TAP_CFG: 0x6E,
        WAKE_UP_DUR: 0xFF,
        FIFO_MODE_REG: 0x80,
        CTRL7_G: 0x4B,
        CTRL8_XL: 0x16,
    }

    def _empty_fifo(self) -> None:
        super()._empty_fifo()
        self._pattern = 0

    def _batch(self, sample: Sample) -> list[_Word]:
        if not self._is_due(self.registers[FIFO_MODE_REG] >> 3 & 0x0F):
            return []
        codes = self.registers[FIFO_DECIMATION_REG]
        every = {OUTX_L_G: _DECIMATIONS[codes >> 3 & 7], OUTX_L_XL: _DECIMATIONS[codes & 7]}
        due = [first for first, n in every.items() if n and self._batches % n == 0]
        if len(due) == sum(map(bool, every.values())):
            self._pattern = 0
        data = b"".join(map(self._output, due))
        if not self._batches:  # The first sample after a change of mode must be discarded.
            data = struct.pack("<h", UNSETTLED) * (len(data) // 2)
        words = [
            _Word(data[2 * n : 2 * n + 2], None, self._pattern + n) for n in range(len(due) * 3)
        ]
        self._batches += 1
        self._pattern += len(words)
        return words

    def _load(self, register: int) -> int:
        if not FIFO_STATUS1 <= register < FIFO_DATA_OUT_L:
            return super()._load(register)
        status = self._flags(6) | (0 if self._fifo else EMPTY)
        stored = len(self._fifo) & 0x7FF  # The count has eleven bits, so a full FIFO reads as zero.
        pattern = self._fifo[0].pattern if self._fifo else 0
        return struct.pack("<2H", status << 8 | stored, pattern)[register - FIFO_STATUS1]


class Lsm6dsox(_Lsm6ds):
    """Each word of this chip's FIFO is a tag, and one sensor's three values."""

    name = "LSM6DSOX"
    boot_s = 0.01
    fifo_words = 512

    _fifo_out = range(FIFO_DATA_OUT_TAG, FIFO_DATA_OUT_TAG + 7)
    _watermark_at, _stop_at, _latch_at = 0x07, 0x08, TAP_CFG0
    _high_pass_ratios = (0, 10, 20, 45, 100, 200, 400, 800)
    _defaults: ClassVar = {WHO_AM_I: 0x6C, CTRL3_C: IF_INC, CTRL9_XL: 0xE0}
    _writable = _CONTROLS | {TAP_CFG0}
    _refused_bits: ClassVar = _REFUSED_BITS | {
        0x08: 0x7E,  # FIFO_CTRL2's compression is not modelled.
        TAP_CFG0: 0xAE,
        TAP_CFG: 0x7F,
        WAKE_UP_DUR: 0xFF & ~WAKE_THS_W,
        FIFO_MODE_REG: 0xF8,  # Temperatures and timestamps in the FIFO are not modelled.
        CTRL7_G: 0x4F,
        CTRL8_XL: 0x16,
    }

    def _empty_fifo(self) -> None:
        super()._empty_fifo()
        self._overrun_latched = False

    def _overflow(self) -> None:
        self._overrun = self._overrun_latched = True

    def _batch(self, sample: Sample) -> list[_Word]:
        gyro_code, xl_code = divmod(self.registers[FIFO_BATCH_REG], 16)
        words = []
        if self._is_due(min(gyro_code, self._gyro_code)):
            words.append(_Word(self._tag(GYRO_TAG) + self._output(OUTX_L_G)))
        if self._is_due(min(xl_code, self._xl_code)):
            words.append(_Word(self._tag(XL_TAG) + self._output(OUTX_L_XL)))
        if words:
            self._batches += 1
        return words

    def _tag(self, sensor: int) -> bytes:
        tag = sensor << 3 | self._batches % 4 << 1
        return bytes([tag | tag.bit_count() % 2])

    def _load(self, register: int) -> int:
        if register == FIFO_STATUS1:
            return len(self._fifo) & 0xFF
        if register != FIFO_STATUS2:
            return super()._load(register)
        latched, self._overrun_latched = self._overrun_latched, False
        return self._flags(2) | (OVER_RUN_LATCHED if latched else 0) | len(self._fifo) >> 8
