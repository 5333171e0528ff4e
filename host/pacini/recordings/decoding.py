"""Opening text in the encodings that editors and spreadsheets save."""

from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

# The first encoding that fits is used. The library's own ranking misreads a short text such as °C.
_ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}


def open_text(path: Path) -> TextIO:
    """The file, opened in the encoding that its bytes show."""
    matches = from_bytes(_telling_part(path), cp_isolation=list(_ENCODINGS), threshold=100)
    possible = {name for match in matches for name in match.could_be_from_charset}
    encoding = next((_ENCODINGS[name] for name in _ENCODINGS if name in possible), "utf-8-sig")
    return path.open(encoding=encoding, errors="replace")


def head_of(path: Path) -> str:
    """The first 65,536 characters of a text file."""
    with open_text(path) as file:
        return file.read(1 << 16)


def _telling_part(path: Path) -> bytes:
    """The first chunk that is not plain ASCII. It shows the encoding without reading it all."""
    with path.open("rb") as file:
        while part := file.read(1 << 16):
            # The part must end on a whole character. UTF-16, which has zero bytes, already does.
            part += b"" if b"\0" in part else file.readline(1 << 16)
            if not part.isascii():
                break
    return part
