"""`pacini check`: a diagnosis as text that can be pasted into a bug report."""

import platform
import re
import textwrap
from pathlib import Path

import typer

from .. import __version__
from ..words import counted, printable
from . import options as opt
from .output import print_json, say

_WIDTH = 100
# These match folders that are named after the user, and ports named after a chip's serial number.
_USERS_FOLDER = re.compile(r"(/home|/Users|(/run)?/media|[A-Za-z]:\\Users)[/\\][^/\\\s]+")
_NUMBERED_PORT = re.compile(r"(by-id/|usbmodem|usbserial|\bid:)[^\s,]*[^\s,.:]")


def check(
    port: opt.Port = "auto",
    board: opt.BoardName = None,
    pins: opt.Pins = None,
    drive: opt.Drive = None,
    sensor: opt.Sensor = None,
    as_json: opt.Json = False,
) -> None:
    """Diagnose a board, its wiring and its sensors. Keep it still meanwhile."""
    from ..deploy.boards import find_board
    from ..device.diagnosis.examination import examine
    from ..device.diagnosis.findings import Finding

    named = find_board(board) if board else None
    host = {
        "pacini": __version__,
        "python": platform.python_version(),
        "system": _shareable(f"{platform.system()} {platform.release()} {platform.machine()}"),
    }
    if not as_json:
        say("Pacini {pacini}, Python {python}, {system}".format(**host))
    findings: list[Finding] = []
    for found in examine(port, named, pins, sensor, drive):
        findings.append(Finding(found.verdict, *map(_shareable, found[1:])))
        if not as_json:
            _print(*findings[-1])
    faults = sum(one.verdict == "fault" for one in findings)
    if as_json:
        print_json(host | {"faults": faults, "findings": [one._asdict() for one in findings]})
    else:
        say(f"{counted(faults, 'fault')}." if faults else "No faults.")
    if faults:
        raise typer.Exit(1)


def _shareable(text: str) -> str:
    """The text in plain ASCII, with nothing that names the user or their board."""
    if len(Path.home().parts) > 1:
        text = text.replace(str(Path.home()), "~")
    text = _NUMBERED_PORT.sub(r"\1*", _USERS_FOLDER.sub("~", text))
    return printable(text).encode("ascii", "backslashreplace").decode()


def _print(verdict: str, subject: str, text: str, remedy: str) -> None:
    mark = "FAULT" if verdict == "fault" else verdict
    for lead, words in ((f"{mark:5} {subject:10} ", text), (f"{'->':>19} ", remedy)):
        wrapper = textwrap.TextWrapper(_WIDTH, lead, " " * len(lead), break_on_hyphens=False)
        for line in wrapper.wrap(words):
            say(line)
