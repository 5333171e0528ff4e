"""Printing for the commands. Labels and paths come from users, so they are never read as markup."""

import json
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table

from ..scores import Summary
from ..words import printable

if TYPE_CHECKING:
    from ..compiler.bundle import Bundle
    from ..deploy.footprint import Footprint
    from ..deploy.power import Power
    from ..deploy.wiring import Wiring
    from ..recordings.clips import Clip

MOST_NOTES = 10


def say(text: str = "") -> None:
    """Print one line of text to standard output."""
    print(printable(text), flush=True)


def note(*texts: str) -> None:
    """Print each text on a line of standard error, as a note."""
    for text in texts:
        print(printable(f"Note: {text}"), file=sys.stderr)


def print_json(content: Mapping[str, Any]) -> None:
    """Print a mapping as one line of JSON."""
    print(json.dumps(content), flush=True)


def bundle_facts(bundle: "Bundle") -> dict[str, object]:
    """The `--json` keys that describe a board's compiled files."""
    forest = "viper" if bundle.viper_forest else "bytecode"
    return {"architecture": bundle.target.architecture, "bytes": bundle.size, "forest": forest}


def sensor_facts(wirings: Sequence["Wiring"]) -> dict[str, object]:
    """The `--json` key that names the sensors which a model will read."""
    return {"sensors": [wiring["driver"] for wiring in wirings]}


def footprint_facts(found: "Footprint") -> dict[str, object]:
    """The `--json` keys for the load, RAM and flash that a model needs."""
    keys = "load", "peak_load", "ram_bytes", "most_ram_bytes", "flash_bytes"
    return {key: getattr(found, key) for key in keys}


def power_facts(power: "Power") -> dict[str, object]:
    """The `--json` keys for the expected share of time awake, and the estimated current."""
    awake, current_ma = power.still or (None, None)
    return power.running._asdict() | {"still_awake": awake, "still_current_ma": current_ma}


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print rows under their headings, if any. Long cells are folded, never cut."""
    table = Table(*headings, show_header=bool(headings), box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False, highlight=False).print(table)


def print_summary(summary: Summary) -> None:
    """Print sentences and tables. An empty line sets each table off from the rest."""
    for before, part in pairwise([[], *summary]):
        if isinstance(part, str):
            say(part)
        else:
            if isinstance(before, str):
                say()
            print_table(list(part[0]), [list(row.values()) for row in part])
            say()


def reading_facts(clips: Sequence["Clip"]) -> dict[str, object]:
    """The `--json` keys that list the files passed over, and the notes on the others."""
    from ..recordings.clips import passed_over

    files = [{"path": str(path), "reason": reason} for path, reason in passed_over(clips)]
    notes = dict.fromkeys((str(clip.path), text) for clip in clips for text in clip.notes)
    return {"passed_over": files, "notes": [{"path": path, "note": text} for path, text in notes]}


def note_changes(clips: Sequence["Clip"]) -> int:
    """Print which files were passed over or changed. Returns how many samples were clipped."""
    from ..recordings.clips import passed_over

    by_reason = defaultdict(list)
    for path, reason in (files := passed_over(clips)):
        by_reason[reason].append(str(path))
    if files:
        note(f"{len(files)} {'files were' if len(files) > 1 else 'file was'} passed over:")
    for reason, paths in by_reason.items():
        each = ": each" if len(paths) > 1 else ""
        print(printable(f"  {', '.join(paths)}{each} {reason}"), file=sys.stderr)

    notes = list(dict.fromkeys(text for clip in clips for text in clip.notes))
    for text in notes[:MOST_NOTES]:
        note(f"{_some([clip for clip in clips if text in clip.notes])}: {text}")
    if len(notes) > MOST_NOTES:
        note(f"{len(notes) - MOST_NOTES} more like these. `pacini inspect FILE` shows a file's.")
    if resampled := [clip for clip in clips if clip.resampled]:
        note(f"{_some(resampled)} resampled to the model's rate.")
    if clipped := sum(clip.clipped for clip in clips):
        note(
            f"{clipped} samples of {_some([clip for clip in clips if clip.clipped])} clipped: "
            "they are beyond the model's range. Check their unit, or train with louder recordings."
        )
    return clipped


def _some(clips: Sequence["Clip"]) -> str:
    others = len({clip.path for clip in clips}) - 1
    return f"{clips[0].path}" + (f" and {others} more" if others else "")
