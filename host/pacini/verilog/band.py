"""One band of one channel, a module in the Eco-CMB paper. It matches the firmware's `sweep`."""

import math

from amaranth.hdl import Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pacini_fw.kernels import wide_sums
from pacini_fw.kernels.bank_layout import KEEP_BITS
from pacini_fw.kernels.filters import FRACTION, KEEP_ALL, LEVEL_LIMIT, SPAN_LIMIT

from .arithmetic import first_above, rounded, square, times
from .beat import BEAT, MOST_SHIFT, SHIFT, Phase

MANTISSA_BITS = wide_sums.FULL.bit_length() - 1
SUM = data.StructLayout({"mantissa": MANTISSA_BITS, "exponent": 6})
_SCALED = signed((SPAN_LIMIT + LEVEL_LIMIT).bit_length() + 1)
_LIMIT_BITS = (LEVEL_LIMIT - 1).bit_length()


class Band(wiring.Component):
    """Filters one channel and sums its power.

    In the PUBLISH phase, `sum` takes the total of the hop that has just ended, and `enable` decides
    whether the band is on for the next hop.
    """

    def __init__(self, keep: int) -> None:
        super().__init__({"beat": In(BEAT), "enable": In(1), "sum": Out(SUM)})
        self._keep = keep
        self.on = Signal(init=1, name="on")
        self.h = Signal(_SCALED, name="h")
        self.shift = Signal(SHIFT, name="shift")
        self.next_shift = Signal(SHIFT, name="next_shift")
        # The distance is the previous sample's offset from the block's origin, after the shift.
        self.distance = Signal(_SCALED, name="distance")
        self.power = Signal(MANTISSA_BITS + 1, name="power")  # This sums one block's squares.
        self.total = Signal(SUM, name="total")  # This sums the blocks of one hop.

    def elaborate(self, platform: object) -> Module:
        """The filter and its sum, which stand still while the band is off."""
        m = Module()
        # A band that is off has its input masked, so that not even its adders toggle.
        beat = Signal(BEAT, name="heard")
        m.d.comb += beat.eq(Mux(self.on, self.beat, 0))
        self._filter(m, beat)
        self._accumulate(m, beat)
        with m.If(self.beat.phase == Phase.PUBLISH):
            m.d.sync += [self.sum.eq(self.total), self.total.eq(0), self.on.eq(self.enable)]
            with m.If(~self.enable):
                m.d.sync += self.h.eq(0)
        return m

    def _filter(self, m: Module, beat: data.View) -> None:
        h, shift, next_shift, distance = self.h, self.shift, self.next_shift, self.distance
        # The level before a block is `level << point`. For band 0, that is the previous sample.
        level, point = (beat.origin, Const(FRACTION)) if self._keep == KEEP_ALL else (h, shift)

        # One shifter serves both the level and the samples, and scales each to `next_shift`.
        rescaling = beat.phase == Phase.RESCALE
        value = Mux(rescaling, level, beat.offset)
        places = Signal(range(2 * MOST_SHIFT + 1))
        halves = Signal(signed(_SCALED.width + 1))
        scaled = Signal(_SCALED)
        size = Signal(_SCALED.width - 1)
        m.d.comb += [
            places.eq(MOST_SHIFT + next_shift - Mux(rescaling, point, FRACTION)),
            halves.eq(value.shift_left(MOST_SHIFT + 1) >> places),
            scaled.eq(rounded(halves, 1)),
            size.eq(abs(h)),
        ]
        least = _level_shift(m, level, point)
        with m.Switch(beat.phase):
            with m.Case(Phase.CHOOSE):
                m.d.sync += next_shift.eq(Mux(least > beat.span_shift, least, beat.span_shift))
            with m.Case(Phase.RESCALE):
                m.d.sync += [h.eq(scaled), shift.eq(next_shift), distance.eq(0), self.power.eq(0)]
            with m.Case(Phase.STEP):
                m.d.sync += [h.eq(h + scaled - distance), distance.eq(scaled)]
            with m.Case(Phase.FILTER):
                m.d.sync += self.power.eq(self.power + square(size))
                m.d.sync += h.eq(rounded(times(h, self._keep), KEEP_BITS))

    def _accumulate(self, m: Module, beat: data.View) -> None:
        """The firmware's `wide_sums.add(total, power >> 1, 2 * shift + 1)`, over two clocks."""
        total, mantissa = self.total, self.power[1:]
        exponent = 2 * self.shift + 1
        gap = Signal(signed(len(total.exponent) + 1))
        aligned = Signal(MANTISSA_BITS)
        added = Signal(MANTISSA_BITS + 1)
        m.d.comb += [
            gap.eq(total.exponent - exponent),
            aligned.eq(Mux(gap < 0, total.mantissa, mantissa) >> abs(gap)),
            added.eq(total.mantissa + mantissa),
        ]
        with m.If((beat.phase == Phase.ALIGN) & (gap < 0)):
            m.d.sync += [total.mantissa.eq(aligned), total.exponent.eq(exponent)]
        with m.Elif(beat.phase == Phase.ALIGN):
            m.d.sync += mantissa.eq(aligned)
        with m.Elif(beat.phase == Phase.ADD):
            carry = added[-1]
            m.d.sync += total.mantissa.eq(added >> carry)
            m.d.sync += total.exponent.eq(total.exponent + carry)


def _level_shift(m: Module, level: Value, point: Value) -> Value:
    """The least shift that brings `level << point` within LEVEL_LIMIT. It may be negative."""
    magnitude = Signal(len(level))
    least = Signal(range(-_LIMIT_BITS, 2 * MOST_SHIFT))
    limits = [math.ceil(LEVEL_LIMIT * 2.0 ** (n - _LIMIT_BITS)) for n in range(len(level) + 1)]
    m.d.comb += [
        magnitude.eq(abs(level)),
        least.eq(Mux(level == 0, 0, point + first_above(magnitude, limits) - _LIMIT_BITS)),
    ]
    return least
