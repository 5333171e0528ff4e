"""`pacini journal` and `pacini acknowledge`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import PaciniError
from ..model.meter import QUANTITIES
from ..words import counted, duration, figure
from . import options as opt
from .messages import QUANTITY_HEADINGS
from .output import note, print_json, print_summary, say

if TYPE_CHECKING:
    from ..jobs.alarm.journal import Row
    from ..scores import Summary

_MOST_EVENTS, _MOST_HOURS = 20, 12


def journal(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save all of it in this CSV file.")
    ] = None,
    port: opt.Port = "auto",
    as_json: opt.Json = False,
) -> None:
    """Show what a board that watches a machine has seen."""
    from ..device import ports
    from ..device.journal import fetch
    from ..jobs.alarm import journal_file

    with ports.console(port) as link:
        rows = fetch(link)
    status = link.status["journal"]
    if status["problem"]:
        note(f"The newest entries are missing, because {status['problem']}.")
    if output:
        journal_file.save(rows, output)
    if as_json:
        for row in rows:
            print_json(row._asdict())
    else:
        closing = f"Wrote {output}." if output else "-o FILE.csv saves all of it."
        raised = (link.status["alarm"] or {}).get("raised")
        now = [f"The alarm is raised: {raised['why']}."] if raised else []
        print_summary([*_summary(status, rows), *now, closing])


def acknowledge(port: opt.Port = "auto") -> None:
    """Silence a board's buzzer and let a held alarm end, as its button does."""
    from ..device import ports

    with ports.console(port) as link:
        if not (raised := (link.status["alarm"] or {}).get("raised")):
            raise PaciniError("The board has raised no alarm, so there is nothing to acknowledge.")
        link.ask("acknowledge")
    say(f"Acknowledged: {raised['why']}. The alarm ends once the machine is healthy.")


def _summary(status: dict[str, Any], rows: list["Row"]) -> "Summary":
    events = [row for row in rows if row.seconds is None][-_MOST_EVENTS:]
    hours = [row for row in rows if row.seconds is not None][-_MOST_HOURS:]
    states = Counter(status["seconds"]).most_common()
    tables = [
        [{"State": name, "Has run for": duration(seconds)} for name, seconds in states],
        [{"When": row.when, "Event": row.event, "Detail": row.detail} for row in events],
        [
            {"Hour until": row.when, "State": row.detail, "For": duration(row.seconds or 0)}
            | {"Anomaly": figure(row.anomaly)}
            | {QUANTITY_HEADINGS[key]: figure(getattr(row, key)) for key in QUANTITIES}
            for row in hours
        ],
    ]
    counts = counted(status["starts"], "start"), counted(status["alarms"], "alarm")
    summary: Summary = ["The board has had {} and {}.".format(*counts), *filter(None, tables)]
    if not all(row.time for row in events + hours):
        summary.append("A time such as `start 3 + 2.0 hours` is from when its clock was not set.")
    return summary
