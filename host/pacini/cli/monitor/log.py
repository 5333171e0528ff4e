"""Results as CSV, written as they come."""

import csv
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from ...errors import PaciniError
from ..output import printable

_HEADING = "time,t,label,best,confidence,context,bands_on,anomaly,alarm,start,end"
# A log begun by release 0.1 has only these columns, so rows added to it are cut to match.
_FIRST_HEADING = _HEADING.partition(",anomaly")[0]
# A spreadsheet would take a label that starts like this for a formula, number, date or truth value.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.I
)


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
            names = {key: _text(result.get(key)) for key in ("label", "best", "context")}
            now = datetime.now().isoformat(" ", "milliseconds")
            alarm = int(result["alarm"]) if "alarm" in result else None
            rows.writerow({**result, **names, "time": now, "alarm": alarm})
            file.flush()

        yield write


def _columns_of(path: Path) -> list[str]:
    """The columns of a log. There are none if the file is no log, or its last line is cut off."""
    with path.open("rb") as file:
        heading = file.readline(100).decode("utf-8-sig", "replace").rstrip()
        file.seek(-1, os.SEEK_END)
        is_log = heading in (_HEADING, _FIRST_HEADING) and file.read() == b"\n"
        return heading.split(",") if is_log else []


def _text(name: str | None) -> str:
    text = printable(name or "")
    return f"'{text}" if _NOT_TEXT.match(text) else text
