"""A bank, its test bench and its vectors, as text. The firmware gives the sums to expect."""

import json
from array import array
from collections.abc import Iterable, Sequence
from importlib.resources import files

import numpy as np
from amaranth.back import verilog

from pacini_fw.arrays import words
from pacini_fw.features.bank import Bank
from pacini_fw.kernels import bank_layout, batch, wide_sums

from ..hosted.jit import compile_kernels
from .accelerator import STATUS, SUMS, Accelerator, writes_for
from .design import BankDesign, Counts, Setting, Sums

HOPS = 5  # An exported test bench plays this many hops.


def sources(
    name: str, design: BankDesign, counts: Counts, settings: Sequence[Setting]
) -> dict[str, str]:
    """The bank, its bench and its vectors, by file name. `settings[0]` must be `at_reset`."""
    writes = [writes_for(setting).items() for setting in settings]
    frames = counts.reshape(-1, len(design.channels))[:, ::-1]  # Channel 0 goes in the low bits.
    sums = firmware_sums(design, counts, settings).reshape(-1, 2)
    vectors = {
        "frames": _lines(frame.astype(">i2").tobytes().hex() for frame in frames),
        "writes": _lines(f"{address:04x}_{word:08x}" for hop in writes for address, word in hop),
        "sums": _lines(f"{mantissa:08x} {exponent:02x}" for mantissa, exponent in sums),
    }
    macros = {
        "BANK": name,
        "BENCH": f"{name}_bench",
        "CHANNELS": len(design.channels),
        "MODULES": len(design.modules),
        "HOP_FRAMES": design.hop_frames,
        "HOPS": len(counts),
        "WRITES": len(writes[0]),
        "STATUS": STATUS,
        "SUMS": SUMS,
        **{f"{kind.upper()}_FILE": f'"{name}_{kind}.hex"' for kind in vectors},
    }
    defined = _lines(f"`define {macro} {value}" for macro, value in macros.items())
    bank = verilog.convert(Accelerator(design), name=name, emit_src=False)
    bench = files(__package__).joinpath("bench.v").read_text(encoding="ascii")
    return {
        f"{name}.v": f"{_legend(design)}\n{bank}",
        f"{name}_bench.v": f"{defined}\n{bench}",
        **{f"{name}_{kind}.hex": text for kind, text in vectors.items()},
    }


def firmware_sums(design: BankDesign, counts: Counts, settings: Sequence[Setting]) -> Sums:
    """Each module's sum for each hop, from the firmware's kernels, under each hop's setting.

    The firmware cannot skip repeated samples, so for a hop with `hold` they are removed beforehand.
    """
    compile_kernels()
    sums = np.zeros((len(counts), len(design.modules), wide_sums.SIZE), np.int32)
    for channel in range(len(design.channels)):
        modules = {n: band for n, (of, band) in enumerate(design.modules) if of == channel}
        samples = counts[:, :, channel]
        fresh = np.append(False, samples.flat[1:] != samples.flat[:-1]).reshape(samples.shape)
        bank = Bank(1, design.keeps[1:], (), [], design.hop_frames)
        # Make the first sample its own predecessor, so that the filters start without a step.
        bank.state[bank.state[bank_layout.STAGE]] = samples[0, 0]
        for hop, setting in enumerate(settings):
            wanted = {band for n, band in modules.items() if setting.on[n]}
            for band in range(bank.lanes):
                if bank.on[band] != (band in wanted):
                    bank.switch(band, band in wanted)
            bank.list_bands()
            slots = words(bank.lanes * wide_sums.SIZE)
            for start in range(0, design.hop_frames, bank_layout.BLOCK):
                block = samples[hop, start : start + bank_layout.BLOCK]
                if setting.hold:
                    block = block[fresh[hop, start : start + bank_layout.BLOCK]]
                bank.state[bank_layout.HOP_LEFT] = len(block)
                batch.advance(array("h", block.tobytes()), 0, len(block), bank.state, slots)
            by_band = np.reshape(slots, (-1, wide_sums.SIZE))
            sums[hop, list(modules)] = by_band[list(modules.values())]
    return sums


def tour(design: BankDesign, hops: int) -> list[Setting]:
    """A setting for each hop. Together they turn modules off and on, and exercise HOLD."""
    everything = Setting.at_reset(design)
    alternate = Setting(tuple(n % 2 == 0 for n in range(len(design.modules))))
    return [everything, alternate, everything, Setting(everything.on, hold=True), everything][:hops]


def noise(design: BankDesign) -> Counts:
    """Noise to play in place of a recording. Its quietest hop repeats samples, to exercise HOLD."""
    shape = HOPS, design.hop_frames, len(design.channels)
    loud = np.random.default_rng(0).integers(-(1 << 15), 1 << 15, shape, np.int16)
    fading: Counts = loud >> np.array([0, 4, 9, 14, 2], np.int16).reshape(HOPS, 1, 1)
    return fading


def _legend(design: BankDesign) -> str:
    rows = ["", f"A hop is {design.hop_frames} frames.", ""]
    for n, channel in enumerate(design.channels):
        rows.append(
            f"Channel {n} is {_quoted(channel.name)}, in frames__payload[{16 * n + 15}:{16 * n}], "
            f"at 2^{channel.scale_bits} counts to one {_quoted(channel.unit or 'unit')}."
        )
    rows += ["", "Module  Channel  Band   Keep  Sum at"]
    for n, (of, band) in enumerate(design.modules):
        rows.append(f"{n:6}  {of:7}  {band:4}  {design.keeps[band]:5}  {SUMS + 2 * n:#06x}")
    return _lines(f"// {row}".rstrip() for row in rows)


def _quoted(text: str) -> str:
    """Quote text as one line of ASCII, with nothing that could start a macro or a block comment."""
    return json.dumps(text).replace("`", "\\u0060").replace("*", "\\u002a")


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
