"""Filling in a page's template, and writing the page without harm to any other file."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..errors import PaciniError
from ..files import write_whole
from ..words import counted, figure, short_name
from . import plot

_MARK = '<meta name="generator" content="Pacini report">'


def templates() -> Environment:
    """The templates, with the names that all of them may use."""
    found = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters["percent"] = lambda share, places=0: f"{share:.{places}%}"
    found.globals.update(
        mark=_MARK, counted=counted, figure=figure, short_name=short_name, plot=plot
    )
    return found


def write_page(html: str, path: Path) -> None:
    """Write a page. Raises PaciniError if a file is there that is not one of these pages."""
    if path.exists() and not _is_report(path):
        raise PaciniError(f"{path} is not a Pacini report, and was kept. Move it to get a report.")
    # A file's name may hold bytes that are not UTF-8.
    write_whole(path, html.encode(errors="backslashreplace"))


def _is_report(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _MARK.encode() in file.read(200)
    except OSError:
        return False
