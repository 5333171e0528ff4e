"""What each band costs: by default its cycles a second on a Pico, or the user's own figures."""

import csv
import re
from pathlib import Path
from statistics import mean

from ..errors import PaciniError
from ..model.frontend import Frontend
from . import cycles

Costs = tuple[tuple[float, ...], ...]  # There is one for each band of each stream.


def band_costs(frontend: Frontend, own: tuple[float, ...]) -> Costs:
    """Each band's cost: its cycles a second, unless the user gave their `own`.

    `own` has a cost for each of the tree's band-pass bands. Any other band costs their mean.
    """
    table = []
    for stream in frontend.streams:
        cmb, band_pass = (n * stream.rate_hz for n in (cycles.THUMB.cmb, cycles.THUMB.band_pass))
        if own:
            cmb = band_pass = mean(own)
        rest = len(stream.resonators) - len(own)
        table.append((cmb,) * (1 + len(stream.keeps)) + own + (band_pass,) * rest)
    return tuple(table)


def read_costs(path: Path, bands: int) -> tuple[float, ...]:
    """Each band's cost, from a CSV file with the columns band and cost. Raises PaciniError."""
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    found: dict[int, float] = {}
    columns: list[str] = []
    for number, line in enumerate(lines, 1):
        if not columns:
            separator = next((mark for mark in "\t;" if mark in line), ",")
        cells = [cell.strip() for cell in next(csv.reader([line[:1000]], delimiter=separator), [])]
        if not columns:
            names = [cell.casefold().partition("(")[0].strip() for cell in cells]
            columns = names if {"band", "cost"} <= set(names) else []
        elif any(cells) and not line.startswith("#"):
            row = dict(zip(columns, cells, strict=False))
            band = _number(path, number, "band", row.get("band", ""))
            cost = _number(path, number, "cost", row.get("cost", ""))
            if band not in range(bands) or band in found or any(cells[len(columns) :]):
                raise PaciniError(
                    f"{path}, line {number}: give each band from 0 to {bands - 1} one cost."
                )
            found[int(band)] = cost
    if missing := [band for band in range(bands) if band not in found]:
        lack = f"band {missing[0]}" if columns else "the headings band and cost"
        raise PaciniError(f"{path} lacks {lack}. It needs a row for each of the {bands} bands.")
    return tuple(found[band] for band in range(bands))


def _number(path: Path, line: int, name: str, cell: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        problem = "whose comma could mark decimals or thousands"
    elif re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", cell):
        return float(cell.replace(",", "."))
    else:
        problem = "which is not a number of zero or more"
    raise PaciniError(f"{path}, line {line}: the {name} is {cell[:30]!r}, {problem}. Mend that.")
