"""The whole bank: a stream of frames in, and each hop's sums out through registers."""

from amaranth.hdl import Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .band import Band
from .beat import SAMPLE, Phase
from .design import BankDesign, Setting
from .sequencer import Sequencer

WORD_BITS = 32

# These are the addresses of the registers, counted in words.
STATUS = 0x000  # STATUS reads 1 while a hop's sums wait to be read. Writing 1 releases them.
HOLD = 0x001  # Writing 1 makes the bank skip each sample that repeats the one before.
CONTROL = 0x100  # Bit n % 32 of word n // 32 turns module n on. Eco-CMB's paper calls it C.
SUMS = 0x200  # Word 2n is the mantissa of module n's sum, and the next word is its exponent.


def writes_for(setting: Setting) -> dict[int, int]:
    """The word to write at each address, in order to put a setting into force."""
    vector = sum(1 << n for n, on in enumerate(setting.on) if on)
    firsts = range(0, len(setting.on), WORD_BITS)
    words = (vector >> first & (1 << WORD_BITS) - 1 for first in firsts)
    return {HOLD: int(setting.hold), **dict(enumerate(words, CONTROL))}


class Accelerator(wiring.Component):
    """The top module, with its registers. HOLD and CONTROL take effect when a hop ends.

    `read_data` is valid one clock after `address`.
    """

    def __init__(self, design: BankDesign) -> None:
        channels = len(design.channels)
        super().__init__(
            {
                "frames": In(stream.Signature(data.ArrayLayout(SAMPLE, channels))),
                "address": In(16),
                "write": In(1),
                "write_data": In(WORD_BITS),
                "read_data": Out(WORD_BITS),
                "done": Out(1),  # This wire repeats STATUS, so that it can raise an interrupt.
            }
        )
        self._design = design
        self._sequencer = Sequencer(channels, design.hop_frames)
        self.bands = [Band(design.keeps[band]) for _, band in design.modules]

    def elaborate(self, platform: object) -> Module:
        """The sequencer, the bands and the registers, wired together."""
        m = Module()
        m.submodules.sequencer = sequencer = self._sequencer
        wiring.connect(m, wiring.flipped(self.frames), sequencer.frames)
        # The stream stalls until the last hop's sums have been read, so that none are lost.
        m.d.comb += sequencer.may_publish.eq(~self.done)
        with m.If(sequencer.beats[0].phase == Phase.PUBLISH):
            m.d.sync += self.done.eq(1)
        with m.Elif(self.write & (self.address == STATUS) & self.write_data[0]):
            m.d.sync += self.done.eq(0)

        control, hold = Signal(len(self.bands), init=(1 << len(self.bands)) - 1), Signal()
        m.d.comb += sequencer.hold.eq(hold)
        writable = {HOLD: hold}
        for address, first in enumerate(range(0, len(control), WORD_BITS), CONTROL):
            writable[address] = control[first : first + WORD_BITS]
        readable = {STATUS: self.done, **writable}

        for n, (channel, k) in enumerate(self._design.modules):
            m.submodules[f"channel{channel}_band{k}"] = band = self.bands[n]
            m.d.comb += [band.beat.eq(sequencer.beats[channel]), band.enable.eq(control[n])]
            readable |= {SUMS + 2 * n: band.sum.mantissa, SUMS + 2 * n + 1: band.sum.exponent}

        for address, register in writable.items():
            with m.If(self.write & (self.address == address)):
                m.d.sync += register.eq(self.write_data)
        with m.Switch(self.address):
            for address, register in readable.items():
                with m.Case(address):
                    m.d.sync += self.read_data.eq(register)
            with m.Default():
                m.d.sync += self.read_data.eq(0)
        return m
