"""Results as CSV, written as they come."""

import csv
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from ...errors import PaciniError
from ...model.meter import QUANTITIES
from ...words import as_cell

_HEADING = "time,t,label,best,confidence,context,bands_on,anomaly,alarm,start,end,warning,axis,"
_HEADING += ",".join(QUANTITIES)
# A log begun by release 0.1 or 0.2 has fewer columns, so rows added to it are cut to match.
_HEADINGS = [_HEADING.partition(f",{first_new}")[0] for first_new in ("anomaly", "warning")]
_HEADINGS.append(_HEADING)
_NAMES = ("label", "best", "context", "axis")


@contextmanager
def open_log(path: Path) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    """Yields the function that logs a result. An earlier log is added to."""
    # Excel needs the byte-order mark to read UTF-8. Python writes it only at the start.
    with path.open("a", encoding="utf-8-sig", errors="replace", newline="") as file:
        if not path.stat().st_size:
            file.write(_HEADING + "\r\n")
            file.flush()
        if not (columns := _columns_of(path)):
            raise PaciniError(f"{path} exists and is not a whole log. Give --log another name.")
        rows = csv.DictWriter(file, columns, extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC)

        def write(result: Mapping[str, Any]) -> None:
            names = {key: as_cell(result.get(key) or "") for key in _NAMES}
            now = datetime.now().isoformat(" ", "milliseconds")
            flags = {key: int(result[key]) for key in ("alarm", "warning") if key in result}
            rows.writerow({**result, **names, **flags, "time": now})
            file.flush()

        yield write


def _columns_of(path: Path) -> list[str]:
    """The columns of a log. There are none if the file is no log, or its last line is cut off."""
    with path.open("rb") as file:
        heading = file.readline(200).decode("utf-8-sig", "replace").rstrip()
        file.seek(-1, os.SEEK_END)
        is_log = heading in _HEADINGS and file.read() == b"\n"
        return heading.split(",") if is_log else []
