"""Models on disk: versioned, checksummed JSON."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import PaciniError, first_problem
from ..files import write_whole
from .definition import Model

FORMAT = "pacini-model"
VERSION = 3
MOST_BYTES = 64 << 20


def save(model: Model, path: Path) -> None:
    """Write a model file whole, over whatever is at `path`."""
    content = model.model_dump(mode="json", exclude_defaults=True)
    document = {"format": FORMAT, "version": VERSION, "sha256": _digest(content), "model": content}
    write_whole(path, json.dumps(document, separators=(",", ":")).encode() + b"\n")


def load(path: Path) -> Model:
    """Read a model file, old or new. Raises PaciniError if it is absent, damaged or too new."""
    if not path.is_file():
        raise PaciniError(f"There is no model file at {path}. `pacini train` makes one.")
    if path.stat().st_size > MOST_BYTES:
        raise _unreadable(path, f"it is larger than {MOST_BYTES >> 20} MB")
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise _unreadable(path, "it is not complete JSON") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _unreadable(path, "it lacks the format's name")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise PaciniError(
            f"{path} has model format {version}, which is newer than this Pacini's {VERSION}. "
            "Upgrade Pacini, or train the model again with this one."
        )
    if version not in (1, 2, VERSION):
        raise _unreadable(path, "it names no version of the format")
    if document.get("sha256") != _digest(document.get("model")):
        raise _unreadable(path, "its content does not match its checksum")
    try:
        model = Model.model_validate(document.get("model"))
        # Version 2 needs no migration, since it lacks only keys that have defaults.
        if version != 1:
            return model
        from .migration import with_estimated_ranges  # This loads NumPy, which is slow.

        return with_estimated_ranges(model)
    except ValidationError as error:
        raise _unreadable(path, first_problem(error)) from None


def check_replaceable(path: Path) -> None:
    """Refuse an output path that holds something other than a model, such as a recording."""
    if path.is_dir():
        raise PaciniError(f"{path} is a folder. Name a file, such as {path / 'model.pacini'}.")
    if path.is_file() and path.suffix != ".pacini":
        with path.open("rb") as file:
            head = file.read(100)
        if head and FORMAT.encode() not in head:
            raise PaciniError(f"{path} exists and is not a model. Choose another name.")


def _digest(content: Any) -> str:
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _unreadable(path: Path, reason: str) -> PaciniError:
    return PaciniError(
        f"{path} is damaged or not a Pacini model: {reason}. Check the order of the arguments; "
        "or restore it, or train it again."
    )
