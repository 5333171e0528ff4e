"""Edge Impulse's data acquisition format, as JSON or CBOR, and its list of labels."""

import json
from pathlib import Path, PureWindowsPath
from typing import Any

import cbor2
import pandas as pd
from pydantic import BaseModel, Field, ValidationError

from ..errors import PaciniError, first_problem
from ..model import units
from .decoding import head_of, open_text
from .recording import ReadOptions, Recording, Span, UnusableError
from .tables.assembly import recording_of
from .tables.cells import Table, empty_column
from .tables.shapes import MOST_COLUMNS
from .tables.sheets import text_of
from .tracks import Listed


class _Sensor(BaseModel):
    name: str
    units: str | None = None


class _Payload(BaseModel):
    interval_ms: float = Field(ge=1e-4, le=1e9)
    sensors: list[_Sensor] = Field(min_length=1, max_length=MOST_COLUMNS)
    values: list[Any] = Field(min_length=1)


class _Stretch(BaseModel, coerce_numbers_to_str=True):
    first: int = Field(alias="startIndex")
    last: int = Field(alias="endIndex")
    label: str


class _Label(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    label: str = ""
    labels: list[_Stretch] = []


class _Entry(BaseModel):
    path: str
    category: str = ""
    label: _Label = _Label()


class _Listing(BaseModel):
    files: list[_Entry] = []  # `info.labels` has these, and `structured_labels.labels` the next.
    structured: dict[str, list[_Stretch]] = Field({}, alias="structuredLabels")


def listed_labels(path: Path, folder: Path) -> dict[Path, Listed]:
    """Each file's entry in a `.labels` file, which is within `folder` or else one level up."""
    try:
        listing = _Listing.model_validate_json(text_of(path))
    except ValidationError as error:
        raise PaciniError(
            f"{path} is not Edge Impulse's list of labels ({first_problem(error)}). "
            "Export it again, or remove it."
        ) from None
    entries = (_Entry(path=name, label=_Label(labels=s)) for name, s in listing.structured.items())
    is_own, listed = ".." not in path.parts[-2:], {}
    folder = path.parent if is_own else folder
    for entry in (*listing.files, *entries):
        spans = tuple(sorted(Span(s.first, s.last + 1, s.label) for s in entry.label.labels))
        own = Listed(
            path, entry.label.label, spans, True, is_for_testing=entry.category == "testing"
        )
        parts = PureWindowsPath(entry.path).parts  # A Windows path accepts both slashes.
        part = parts[0] if parts and parts[0] in ("training", "testing") else ""
        if part and (part == folder.resolve().name or (is_own and not (folder / part).is_dir())):
            listed[folder.joinpath(*parts[1:])] = own
        elif is_own:
            listed[folder.joinpath(*parts)] = own
    return listed


def is_edge_impulse(path: Path) -> bool:
    """Whether a JSON file is a recording, and not a file of settings or a manifest."""
    head = head_of(path)
    return '"interval_ms"' in head or '"payload"' in head


def read_edge_impulse(path: Path, options: ReadOptions) -> Recording:
    """A JSON or CBOR file, with the names, units and rate that it states."""
    payload = _payload(path)
    rows = [row if isinstance(row, list) else [row] for row in payload.values]
    for number, row in enumerate(rows, 1):
        if len(row) != len(payload.sensors):
            raise PaciniError(
                f"{path}, sample {number}: {len(row)} values for {len(payload.sensors)} sensors. "
                "Mend the sample, or export the file again."
            )
    columns = [empty_column(at, len(rows)) for at in range(len(payload.sensors))]
    for column, sensor in zip(columns, payload.sensors, strict=True):
        column.name, column.unit = sensor.name.strip(), units.normal(sensor.units or "")
        column.fill(0, pd.Series([row[column.at] for row in rows]))
    rate_hz = float(f"{1000 / payload.interval_ms:.6g}")
    return recording_of(Table(path, columns, "sample", rate_hz=rate_hz), options)


def _payload(path: Path) -> _Payload:
    try:
        if path.suffix.lower() == ".cbor":
            content = cbor2.loads(path.read_bytes())
        else:
            with open_text(path) as file:
                content = json.load(file, parse_int=float)
        inner = content.get("payload", content) if isinstance(content, dict) else {}
        return _Payload.model_validate(inner)
    except ValidationError as error:
        problem = first_problem(error)
    except (ValueError, RecursionError, cbor2.CBORDecodeError) as error:
        problem = str(error)
    raise UnusableError(
        path, f"is not in Edge Impulse's format ({problem}). Export it again, or save it as CSV."
    )
