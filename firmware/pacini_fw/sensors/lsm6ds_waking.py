"""The LSM6DS chips, set up to raise their INT1 pin when they move.

Registers and steps follow ST's drivers lsm6ds3tr-c-pid, lsm6ds3-pid and lsm6dsox-pid (v3.3.0).
"""

from micropython import const

from ..kernels import unpack
from .lsm6ds import Lsm6ds

_INT1_CTRL = const(0x0D)
_CTRL1_XL = const(0x10)
_CTRL2_G = const(0x11)
_CTRL4_C = const(0x13)
_CTRL8_XL = const(0x17)
_WAKE_UP_SRC = const(0x1B)
_FIFO_STATUS1 = const(0x3A)
_TAP_CFG = const(0x58)  # The LSM6DSOX calls this TAP_CFG2.
_WAKE_UP_THS = const(0x5B)
_WAKE_UP_DUR = const(0x5C)
_MD1_CFG = const(0x5E)
# These registers are on the LSM6DS3 and the LSM6DS3TR-C.
_FIFO_CTRL1 = const(0x06)
_FIFO_CTRL2 = const(0x07)
_FIFO_CTRL4 = const(0x09)
_FIFO_DATA_OUT_L = const(0x3E)
# These registers are on the LSM6DSOX.
_OX_FIFO_CTRL1 = const(0x07)
_OX_FIFO_CTRL2 = const(0x08)
_OX_TAP_CFG0 = const(0x56)
_OX_FIFO_DATA_OUT_TAG = const(0x78)

_STOP_ON_FTH = const(0x80)  # This is in FIFO_CTRL4, or in the LSM6DSOX's FIFO_CTRL2.
_DS3_STOP_ON_FTH = const(0x01)  # The LSM6DS3 has that bit in CTRL4_C instead.
_WU_IA = const(0x08)  # This is in WAKE_UP_SRC.
_OVER_RUN = const(0x40)  # This is in FIFO_STATUS2.
_INTERRUPTS_ENABLE = const(0x80)  # This is in TAP_CFG. On the LSM6DS3 it starts a timer instead.
_INT_CLR_ON_READ = const(0x40)  # This is in TAP_CFG0.
_SLOPE_FDS = const(0x10)  # In TAP_CFG or TAP_CFG0, this detects by high-pass filter, not by slope.
_LIR = const(0x01)
_WAKE_THS_W = const(0x10)  # In the LSM6DSOX's WAKE_UP_DUR, this makes a step 1/256 of the range.
_INT1_WU = const(0x20)  # This is in MD1_CFG.
_LSM6DS3 = const(0x69)  # This is a value of WHO_AM_I.
_LSM6DSOX = const(0x6C)

# The FIFO has this much extra room, so it cannot overflow while it is read.
_SPARE_FRAMES = const(12)
_TRIES = const(6)


class WakingLsm6ds(Lsm6ds):
    """Only the accelerometer detects movement, so it is on even if the model does not use it."""

    def power_up(self) -> None:
        super().power_up()
        # An accelerometer that only wakes runs at the gyroscope's rate and ±2 g, outside the FIFO.
        if not self.accelerometer_axes:
            self.bus.write(_CTRL1_XL, self.read_byte(_CTRL2_G) & 0xF0)
        self._value = bytearray(2)
        self._shorten_fifo()
        self._watch()
        self.empty_fifo()

    def moved(self) -> bool:
        """Whether it has moved since the last call. Each call lowers the interrupt pin."""
        return bool(self.read_byte(_WAKE_UP_SRC) & _WU_IA)

    def read_after_sleep(self) -> int:
        """As `read`, but a FIFO that overflowed gives its newest frames."""
        for _ in range(_TRIES):
            self.bus.read(_FIFO_STATUS1, self._status)
            frames = self._newest_tags() if self.identity == _LSM6DSOX else self._newest_pattern()
            if frames >= 0:
                return frames
        self.empty_fifo()
        return 0

    def power_down(self) -> None:
        self.write_each((_MD1_CFG, 0), (_TAP_CFG, 0))
        super().power_down()

    def _shorten_fifo(self) -> None:
        """Limit the FIFO's depth, since draining a full one would delay the samples by 0.1 s."""
        values = (self.capacity + _SPARE_FRAMES) * self.width
        if self.identity == _LSM6DSOX:
            self.write_each((_OX_FIFO_CTRL1, values // 3), (_OX_FIFO_CTRL2, _STOP_ON_FTH))
            return
        is_ds3 = self.identity == _LSM6DS3
        stop = (_CTRL4_C, _DS3_STOP_ON_FTH) if is_ds3 else (_FIFO_CTRL4, _STOP_ON_FTH)
        self.write_each((_FIFO_CTRL1, values & 0xFF), (_FIFO_CTRL2, values >> 8), stop)

    def _watch(self) -> None:
        range_mg = 1000 * (self.wiring["range_g"] if self.accelerometer_axes else 2)
        fine_steps = -(-256 * self.wiring["wake_mg"] // range_mg)
        is_fine = self.identity == _LSM6DSOX and fine_steps < 64
        # HPCF_XL cuts off at a 400th or a 100th of the rate. The FIFO's samples bypass it.
        is_fast = self.rate_hz > 208
        if self.identity == _LSM6DSOX:
            cutoff, enable = 0xC0 if is_fast else 0x80, _INTERRUPTS_ENABLE
            self.bus.write(_OX_TAP_CFG0, _INT_CLR_ON_READ | _SLOPE_FDS | _LIR)
        else:
            cutoff, enable = 0x60 if is_fast else 0x20, _SLOPE_FDS | _LIR
            enable |= 0 if self.identity == _LSM6DS3 else _INTERRUPTS_ENABLE
        self.write_each(
            (_CTRL8_XL, cutoff),
            (_WAKE_UP_THS, fine_steps if is_fine else min((fine_steps + 3) // 4, 63)),
            (_WAKE_UP_DUR, _WAKE_THS_W if is_fine else 0),
            (_TAP_CFG, enable),
            (_INT1_CTRL, 0),
            (_MD1_CFG, _INT1_WU),
        )

    def _newest_pattern(self) -> int:
        """Read the frames and return their number, or drop the oldest and return -1 for a retry."""
        status, width = self._status, self.width
        # This many values remain of the oldest frame, if an overflow overwrote part of it.
        torn = -((status[3] & 0x03) << 8 | status[2]) % width
        frames = (((status[1] & 0x0F) << 8 | status[0]) - torn) // width
        if not (status[1] & _OVER_RUN or torn or frames > self.capacity + _SPARE_FRAMES // 2):
            values = min(frames, self.capacity) * width  # Any more are left for `read`.
            status[0], status[1] = values & 0xFF, values >> 8
            return self._read_pattern()
        self._drop(_FIFO_DATA_OUT_L, frames - self.capacity)
        for _ in range(torn):
            self.bus.read(_FIFO_DATA_OUT_L, self._value)
        return -1

    def _newest_tags(self) -> int:
        """As `_newest_pattern`, for the LSM6DSOX, whose tagged words are read in pairs."""
        status, most = self._status, len(self._bursts) - 1
        pairs = ((status[1] & 0x03) << 8 | status[0]) >> 1
        if not (status[1] & _OVER_RUN or pairs > most + _SPARE_FRAMES * self.width // 12):
            status[0], status[1] = 2 * min(pairs, most), 0
            return self._read_tags()
        self._drop(_OX_FIFO_DATA_OUT_TAG, pairs - most)
        self._tags[unpack.SEEN] = 0  # Forget any half frame that was read before the sleep.
        return -1

    def _drop(self, register: int, count: int) -> None:
        """Discard `count` frames or pairs, and at least one, since a full FIFO may report zero."""
        count = max(count, 1)
        while count:
            some = min(count, len(self._bursts) - 1)
            self.bus.read(register, self._bursts[some])
            count -= some


DRIVER = WakingLsm6ds
