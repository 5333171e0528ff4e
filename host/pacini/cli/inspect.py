"""`pacini inspect`."""

from . import options as opt
from .output import note, print_json, print_table, say


def inspect(
    file: opt.File, rate: opt.Rate = None, columns: opt.Columns = "", as_json: opt.Json = False
) -> None:
    """Show what Pacini reads from a recording."""
    from ..recordings.channels import only
    from ..recordings.formats import read_recording
    from ..recordings.recording import ReadOptions

    names = opt.column_names(columns)
    found = only(read_recording(file, ReadOptions(rate, names)), names)
    for text in found.notes:
        note(f"{file}: {text}")
    figures = {
        name: [float(f"{value:.6g}") for value in getattr(found.samples, name)(axis=0)]
        for name in ("min", "max", "mean", "std")
    }
    if as_json:
        size = {"rate_hz": found.rate_hz, "seconds": found.seconds, "frames": len(found.samples)}
        read = {"pieces": len(found.gaps) + 1, "notes": found.notes}
        print_json({**size, "channels": found.channels, "units": found.units, **figures, **read})
        return
    say(f"{len(found.samples)} samples at {found.rate_hz:g} Hz: {found.seconds:.4g} s")
    rows = list(zip(found.channels, found.units, *figures.values(), strict=True))
    print_table(("Channel", "Unit", "Least", "Greatest", "Mean", "Deviation"), rows)
