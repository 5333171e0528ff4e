"""Edge Impulse's data acquisition format, as JSON."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel, Field, ValidationError

from ..errors import PaciniError, first_problem
from . import units
from .columns import MOST_COLUMNS, Table, recording_of
from .recording import ReadOptions, Recording


class _Sensor(BaseModel):
    name: str
    units: str | None = None


class _Payload(BaseModel):
    interval_ms: float = Field(ge=1e-4, le=1e9)
    sensors: list[_Sensor] = Field(min_length=1, max_length=MOST_COLUMNS)
    values: list[Any] = Field(min_length=1)


def is_edge_impulse(path: Path) -> bool:
    """As opposed to the settings and manifests that lie among recordings."""
    with path.open(encoding="utf-8", errors="replace") as file:
        head = file.read(1 << 16)
    return '"interval_ms"' in head or '"payload"' in head


def read_edge_impulse(path: Path, options: ReadOptions) -> Recording:
    payload = _payload(path)
    rows = [row if isinstance(row, list) else [row] for row in payload.values]
    for number, row in enumerate(rows, 1):
        if len(row) != len(payload.sensors):
            raise PaciniError(
                f"{path}, sample {number}: {len(row)} values for {len(payload.sensors)} sensors. "
                "Mend the sample, or export the file again."
            )
    cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)
    headings = tuple((s.name.strip(), units.normal(s.units or "")) for s in payload.sensors)
    rate_hz = float(f"{1000 / payload.interval_ms:.6g}")
    return recording_of(Table(path, cells, headings, "sample", rate_hz=rate_hz), options)


def _payload(path: Path) -> _Payload:
    try:
        content = json.loads(path.read_bytes(), parse_int=float)
        inner = content.get("payload", content) if isinstance(content, dict) else {}
        return _Payload.model_validate(inner)
    except ValidationError as error:
        problem = first_problem(error)
    except (ValueError, RecursionError) as error:
        problem = str(error)
    raise PaciniError(
        f"{path} is not in Edge Impulse's JSON format ({problem}). "
        "Export it again, or save it as CSV."
    )
