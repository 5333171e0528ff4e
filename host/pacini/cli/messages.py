"""A board's results and notices, in words for people."""

from collections.abc import Mapping
from typing import Any

from ..model.meter import QUANTITIES
from ..words import counted, figure
from .output import note, print_json, say

QUANTITY_HEADINGS = dict(zip(QUANTITIES, ("g RMS", "g peak", "mm/s", "Hz"), strict=True))
_NOTICES = {
    "cannot sleep": "The board sleeps less than it could: {problem}.",
    "lost": "The {sensor} lost {samples} samples. No window spans the gap.",
    "late": "The {sensor} was polled late for {samples} samples. A lower rate would have fewer.",
    "unplugged": "The {sensor} is not working: {problem}.",
    "plugged": "The {sensor} is working again.",
    "teaching": "Teaching {class}: keep it going.",
    "not taught": "Nothing of {class} was stored: {problem}.",
    "learning": "Learning what is healthy for {seconds} s.",
    "learned": "Stored what is healthy, as {class}. The board is watching.",
    "not learned": "Nothing healthy was stored: {problem}.",
    "not saved": "What was learned so far could not be saved: {problem}.",
    "no journal": "The watch goes on, but {problem}.",
    "watching": "The board is watching, and all is well.",
    "not healthy": "The board cannot say that all is well: {why}.",
    "acknowledged": "The alarm was acknowledged.",
    "callback failed": "The board's program raised {problem}. The watch goes on.",
    "selected": "A press now teaches {class}.",
    "undone": "Took back the last teaching of {class}.",
    "refused": "The button did nothing: {problem}.",
    "out of memory": "The board is short of memory: {problem}.",
}


def print_message(message: Mapping[str, Any], as_json: bool) -> None:
    """Print a board's result, as JSON or for people; or its notice, as a note."""
    if "event" in message:
        print_notice(message)
    elif as_json:
        print_json(message)
    else:
        say(f"{message['t']:9.2f} s  {_verdict(message)}")


def _verdict(result: Mapping[str, Any]) -> str:
    when = f"  ({result['start']:.2f} to {result['end']:.2f} s)" if "start" in result else ""
    if result["best"] is None and when:
        return f"an event, but nothing is taught yet{when}"
    if result["best"] is None:
        return "(no guess: nothing is taught yet, or its bands are not ready)"
    label = f"unknown, nearest to {result['best']}" if result["label"] is None else result["label"]
    if "alarm" in result:
        state = "ALARM  " if result["alarm"] else "warning  " if result.get("warning") else ""
        shaking = f"  [{quantities_text(result)}]" if "axis" in result else ""
        return f"anomaly {result['anomaly']:5.2f}  {state}{label}{shaking}"
    where = f"  [{result['context']}, {result['bands_on']} bands on]" if "context" in result else ""
    return f"{result['confidence']:4.0%}  {label}{when}{where}"


def quantities_text(result: Mapping[str, Any]) -> str:
    """An alarm's quantities, with their units."""
    pairs = ((result[key], unit) for key, unit in QUANTITY_HEADINGS.items())
    known = (f"{figure(value)} {unit}" for value, unit in pairs if value is not None)
    return f"{result['axis']}: {', '.join(known)}"


def notice_text(notice: Mapping[str, Any]) -> str:
    """A board's notice as a sentence."""
    if (event := notice["event"]) in ("alarm", "warning"):
        when, title = (
            f"at {notice['t_ms'] / 1000:.1f} s",
            "ALARM" if event == "alarm" else "Warning",
        )
        is_raised = notice["raised"]
        return f"{title} {when}: {notice['why']}." if is_raised else f"The {event} ended {when}."
    if notice["event"] == "taught":
        return f"Stored {counted(notice['examples'], 'example')} of {notice['class']}."
    return _NOTICES.get(notice["event"], "{event}").format_map(notice)


def print_notice(notice: Mapping[str, Any]) -> None:
    """Print a board's notice as a note."""
    note(notice_text(notice))
