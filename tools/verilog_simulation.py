"""Running a bank in Amaranth's simulator, through its ports alone, and classifying its sums."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from amaranth.hdl import Cat, Value
from amaranth.sim import Simulator, SimulatorContext

from pacini.verilog.accelerator import STATUS, SUMS, Accelerator, writes_for
from pacini.verilog.band import Band
from pacini.verilog.design import BankDesign, Counts, Setting, Sums
from pacini_fw.engine import Pacini
from pacini_fw.features.stream import Stream
from pacini_fw.kernels import wide_sums
from pacini_fw.result import Result


@dataclass
class Run:
    """What a simulation read from the bank, and how busy the bank was."""

    sums: Sums
    # With `count_toggles`, this has the register bits that flipped, by hop and module.
    toggles: Sums
    hop_ends: list[int] = field(default_factory=list)  # `done` rose on these clocks.
    stalls: int = 0  # This counts the clocks on which a frame had to wait.


def simulate(
    design: BankDesign,
    counts: Counts,
    settings: Sequence[Setting],
    pauses: Iterable[int] = repeat(0),
    *,
    read_sums: bool = True,
    count_toggles: bool = False,
) -> Run:
    """Play counts into a bank, with a setting for each hop, and return what it gave.

    Before each frame, the sensor waits for the next of `pauses`, in clocks. The first hop always
    runs with the setting that a reset gives.
    """
    bank = Accelerator(design)
    shape = len(counts), len(design.modules)
    run = Run(np.zeros((*shape, 2), np.int32), np.zeros(shape, np.int32))

    async def sensor(ctx: SimulatorContext) -> None:
        await prepare(ctx, 1)
        for frame, pause in zip(counts.reshape(-1, counts.shape[2]), pauses, strict=False):
            for _ in range(pause):
                await ctx.tick()
            ctx.set(bank.frames.payload, frame.tolist())
            ctx.set(bank.frames.valid, 1)
            while not (await ctx.tick().sample(bank.frames.ready))[-1]:
                run.stalls += 1
            ctx.set(bank.frames.valid, 0)

    async def processor(ctx: SimulatorContext) -> None:
        for hop, sums in enumerate(run.sums):
            await ctx.tick().until(bank.done)
            for word in range(sums.size if read_sums else 0):
                ctx.set(bank.address, SUMS + word)
                await ctx.tick()
                sums.flat[word] = ctx.get(bank.read_data)
            await prepare(ctx, hop + 2)  # Hop + 1 has already latched its setting.
            await write(ctx, STATUS, 1)

    async def prepare(ctx: SimulatorContext, hop: int) -> None:
        if hop < len(settings):
            for address, word in writes_for(settings[hop]).items():
                await write(ctx, address, word)

    async def write(ctx: SimulatorContext, address: int, word: int) -> None:
        ctx.set(bank.address, address)
        ctx.set(bank.write_data, word)
        ctx.set(bank.write, 1)
        await ctx.tick()
        ctx.set(bank.write, 0)

    async def observer(ctx: SimulatorContext) -> None:
        watched = [_registers(band) for band in bank.bands if count_toggles]
        before, was_done, clock = [ctx.get(bits) for bits in watched], 0, 0
        async for _, _, done, *now in ctx.tick().sample(bank.done, *watched):
            if len(run.hop_ends) < len(counts):
                for module, (old, new) in enumerate(zip(before, now, strict=True)):
                    run.toggles[len(run.hop_ends), module] += (old ^ new).bit_count()
            if done > was_done:
                run.hop_ends.append(clock)
            before, was_done, clock = now, done, clock + 1

    simulator = Simulator(bank)
    simulator.add_clock(1e-6)
    simulator.add_testbench(sensor, background=True)
    simulator.add_testbench(observer, background=True)
    simulator.add_testbench(processor)
    simulator.run()
    return run


def _registers(band: Band) -> Value:
    """Every bit that a band stores."""
    filtering = band.on, band.h, band.shift, band.next_shift, band.distance
    return Cat(*filtering, band.power, band.total, band.sum)


def classify_sums(
    pacini: Pacini, design: BankDesign, counts: Counts, sums: Sums
) -> Iterator[Result]:
    """One sensor's results, with the modules' sums in place of the firmware's own filtering."""
    (stream,) = pacini.pipeline.streams
    assert isinstance(stream, Stream)
    lanes = [channel * stream.bank.width + band for channel, band in design.modules]
    pacini.reset()
    for lane in lanes:
        # Switch off the firmware's filter, since the hardware's sum is written in below.
        stream.bank.switch(lane, False)
    for frames, pairs in zip(counts, sums, strict=True):
        for lane, pair in zip(lanes, pairs, strict=True):
            slot = stream.bank.slot_of(lane)
            stream.window.hop[slot : slot + wide_sums.SIZE] = array("i", pair)
        pacini.feed_counts(array("h", frames.tobytes()))
        if result := pacini.poll():
            yield result
