"""A bank, its test bench and its vectors, as text."""

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files

import numpy as np
from amaranth.back import verilog

from .accelerator import STATUS, SUMS, Accelerator, writes_for
from .design import BankDesign, Counts, Setting
from .reference import firmware_sums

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
    bench = files(__package__).joinpath("bench.v").read_text(encoding="ascii")
    return {
        f"{name}.v": bank_source(name, design),
        f"{name}_bench.v": f"{defined}\n{bench}",
        **{f"{name}_{kind}.hex": text for kind, text in vectors.items()},
    }


def bank_source(name: str, design: BankDesign) -> str:
    """The Verilog module `name`, under a comment that lists its channels and modules."""
    return f"{_legend(design)}\n{verilog.convert(Accelerator(design), name=name, emit_src=False)}"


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
