"""What each band costs: by default its cycles a second on a Pico, or the user's own figures."""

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
    from ..recordings.tables.sheets import read_sheet, text_of

    def name_of(heading: str) -> str:
        return heading.partition("(")[0].strip()

    table = read_sheet(path, text_of(path), lambda row: {"band", "cost"} <= set(map(name_of, row)))
    if table is None:
        raise PaciniError(f"{path} lacks the headings band and cost. Put them above its rows.")
    found: dict[int, float] = {}
    for line, row in table.rename(columns=name_of).iterrows():
        band, cost = (_number(path, line, name, row[name]) for name in ("band", "cost"))
        if band not in range(bands) or band in found or row[""]:
            raise PaciniError(
                f"{path}, line {line}: give each band from 0 to {bands - 1} one cost."
            )
        found[int(band)] = cost
    if missing := [band for band in range(bands) if band not in found]:
        raise PaciniError(f"{path} lacks band {missing[0]}. Give a row for each of {bands} bands.")
    return tuple(found[band] for band in range(bands))


def _number(path: Path, line: int, name: str, cell: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        problem = "whose comma could mark decimals or thousands"
    elif re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", cell):
        return float(cell.replace(",", "."))
    else:
        problem = "which is not a number of zero or more"
    raise PaciniError(f"{path}, line {line}: the {name} is {cell[:30]!r}, {problem}. Mend that.")
