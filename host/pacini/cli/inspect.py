"""`pacini inspect`."""

from collections import defaultdict
from dataclasses import replace

from . import options as opt
from .output import note, print_json, print_table, say

_BLOCK = 1 << 16  # Frames are summed this many at a time, so that a recording is never copied.


def inspect(
    file: opt.File,
    rate: opt.Rate = None,
    columns: opt.Columns = "",
    label_column: opt.LabelColumn = "",
    window_per_line: opt.WindowPerLine = None,
    as_json: opt.Json = False,
) -> None:
    """Show what Pacini reads from a recording."""
    from ..recordings.channels import only
    from ..recordings.formats import read_recording, read_start
    from ..recordings.label_files import refuse_label_file
    from ..recordings.listing import labels_beside
    from ..recordings.recording import ReadOptions

    names = opt.column_names(columns)
    reading = ReadOptions(rate, names, label_column, window_per_line)
    refuse_label_file(file)
    if names and (start := read_start(file, reading)):
        only(start, names)  # This refuses a wrong name before a long file is read.
    found = only(read_recording(file, reading), names)
    listed = labels_beside(file)
    spans, misfits = listed.fitted(found.rate_hz, found.end_s) if listed else ((), ())
    if listed and spans:
        found = replace(
            found, labels=spans, label_column=listed.path.name, notes=found.notes + misfits
        )
    note(*(f"{file}: {text}" for text in found.notes))
    samples, mean = found.samples, found.samples.mean(axis=0, dtype=float)
    blocks = (samples[first : first + _BLOCK] for first in range(0, len(samples), _BLOCK))
    spread = (sum(((block - mean) ** 2).sum(axis=0) for block in blocks) / len(samples)) ** 0.5
    exact = {"min": samples.min(axis=0), "max": samples.max(axis=0), "mean": mean, "std": spread}
    figures = {name: [float(f"{value:.6g}") for value in row] for name, row in exact.items()}
    labels: dict[str, float] = defaultdict(float)
    for start_s, end_s, label in found.labels:
        labels[label] = round(labels[label] + min(end_s, found.end_s) - start_s, 6)
    if as_json:
        size = {"rate_hz": found.rate_hz, "seconds": found.seconds, "frames": len(samples)}
        read = {"pieces": len(found.gaps) + 1, "labels": labels, "notes": found.notes}
        print_json({**size, "channels": found.channels, "units": found.units, **figures, **read})
        return
    say(f"{len(samples)} samples at {found.rate_hz:g} Hz: {found.seconds:.4g} s")
    rows = list(zip(found.channels, found.units, *figures.values(), strict=True))
    print_table(("Channel", "Unit", "Least", "Greatest", "Mean", "Deviation"), rows)
    if labels:
        say(f"Labelled by {found.label_column}:")
        print_table(("Label", "Seconds"), [(name, f"{s:.4g}") for name, s in labels.items()])
