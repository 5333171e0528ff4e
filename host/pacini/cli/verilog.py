"""`pacini export --verilog`."""

import shlex
from pathlib import Path

from ..hosted.runner import inputs_of
from ..model import Model
from ..recordings.for_model import read_clip
from ..recordings.recording import ReadOptions
from ..verilog.design import designs_of
from ..verilog.export import export
from .output import note, note_changes, print_json, say


def export_verilog(
    model: Model,
    folder: Path,
    recording: Path | None,
    reading: ReadOptions,
    as_json: bool,
    unit: str = "",
) -> None:
    """Write a model's CMB filters as Verilog, with test benches that play `recording` or noise."""
    designs = designs_of(model)
    pieces = read_clip(recording, inputs_of(model.frontend), 1, reading, unit) if recording else []
    clip = max(pieces, key=lambda piece: piece.hops, default=None)
    banks = export(designs, clip.counts if clip else None, folder)
    if clip:
        note_changes([clip])
    else:
        note("The test bench plays generated noise. For a recording, give --vectors FILE.")
    if any(design.needs_deviation for design in designs):
        note("Eco-CMB also needs the samples' standard deviation, which is left to the firmware.")
    if as_json:
        print_json({"modules": {name: len(design.modules) for name, design in banks.items()}})
        return
    for name, design in banks.items():
        say(f"Wrote {folder / name}.v, with {len(design.modules)} modules. To test it:")
        say(f"  (cd {shlex.quote(str(folder))} && iverilog {name}.v {name}_bench.v && vvp a.out)")
