"""Fetching the journal of a board, which goes on watching meanwhile."""

import base64

from ..errors import PaciniError
from ..jobs.alarm.journal import Row, rows_of
from ..progress import each
from .link import Link


def fetch(link: Link) -> list[Row]:
    """All of the journal's rows. Raises PaciniError if the board keeps none."""
    status = link.status.get("journal") or {}
    if "starts" not in status:
        raise PaciniError(
            f"The board keeps no journal: {status.get('problem', 'it is not watching a machine')}. "
            "See the journal's section in docs/reference/alarms.md."
        )
    listing = link.ask("journal")
    files = {
        name: _read(link, name, size) for name, size in each(listing["files"].items(), "Reading")
    }
    return rows_of(files, base64.b64decode(listing["data"]))


def _read(link: Link, name: str, size: int) -> bytes:
    content = b""
    while len(content) < size:
        if not (piece := base64.b64decode(link.ask(f"journal {name} {len(content)}")["data"])):
            break
        content += piece
    return content[:size]  # What was added since is newer than the checkpoint.
