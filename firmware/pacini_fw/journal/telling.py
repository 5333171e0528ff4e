"""What a board answers when it is asked about its journal."""

import binascii

from ..teaching import file_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .keeper import Journal

_PIECE_BYTES = 1536  # One answer holds this much of a file.


def status_of(journal: "Journal") -> "dict[str, object]":
    """The journal's entry in the board's status."""
    summary, (_, up_s, real_s) = journal.summary, journal.stamp()
    last = summary["last_alarm"]
    return {
        "problem": journal.problem,
        "starts": summary["starts"],
        "up_s": up_s,
        "clock": real_s or None,
        "alarms": summary["alarms"],
        "last_alarm": last and dict(zip(("why", "start", "up_s", "clock"), last)),
        "seconds": journal.seconds(),
    }


def answer(journal: "Journal", name: str, at: int) -> "dict[str, object]":
    """The sizes of the journal's files and its checkpoint; or a piece of the file `name`."""
    kept = {path.rpartition("/")[2]: path for path in journal.paths()}
    if not name:
        sizes = {name: max(file_size(path), 0) for name, path in kept.items()}
        return {"files": sizes, "data": binascii.b2a_base64(journal.checkpoint()).decode()}
    if name not in kept:  # It may have made room for a newer one since it was listed.
        return {"data": ""}
    with open(kept[name], "rb") as file:
        file.seek(at)
        return {"data": binascii.b2a_base64(file.read(_PIECE_BYTES)).decode()}
