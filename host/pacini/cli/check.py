"""`pacini check`: a diagnosis as text that can be pasted into a bug report."""

import platform
import re
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from .. import __version__
from ..words import counted
from . import options as opt
from .output import print_json, printable, say

if TYPE_CHECKING:
    from ..device.diagnosis.findings import Finding

_WIDTH = 100
_INDENT = " " * 17
_MARKS = {"ok": "ok", "note": "note", "fault": "FAULT"}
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
    from ..device.diagnosis.examination import CheckOptions, examine
    from ..device.diagnosis.findings import Finding

    options = CheckOptions(find_board(board) if board else None, pins, sensor, drive)
    host = {
        "pacini": __version__,
        "python": platform.python_version(),
        "system": _shareable(f"{platform.system()} {platform.release()} {platform.machine()}"),
    }
    if not as_json:
        say("Pacini {pacini}, Python {python}, {system}".format(**host))
    findings: list[Finding] = []
    for found in examine(port, options):
        findings.append(Finding(found.verdict, *map(_shareable, found[1:])))
        if not as_json:
            _print(findings[-1])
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


def _print(finding: "Finding") -> None:
    lead = f"{_MARKS[finding.verdict]:5} {finding.subject:10} "
    for first, text in ((lead, finding.text), (_INDENT + "-> ", finding.remedy)):
        rest = " " * len(first)
        for line in textwrap.wrap(
            text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
        ):
            say(line)
