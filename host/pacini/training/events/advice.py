"""What to tell the user of a model of events, in plain words."""

from collections import Counter

from pacini_fw.event_pipeline import OTHER

from ...recordings.clips import Clip
from ..advice import listed, on_copies, short_name
from ..clipping import is_clipped
from .train import EventTraining

_FEW = 10
_POOR = 0.8
_UNSEEN = 0.1
_ENOUGH_OTHER_S = 90
_LONGEST_PAUSE_S = 10


def event_advice(done: EventTraining) -> list[str]:
    """Warnings about the recordings and scores, each with what to do about it."""
    found, counts = on_copies(done.clips, done.cuts.copies), done.counts()
    labelled = Counter(
        one.label for own in done.cuts.occurrences for one in own if one.label != OTHER
    )
    if done.renamed:
        found.append(
            f"{listed(done.renamed)}: taken as {OTHER!r} and never reported, since the name means "
            "no event or it marks the quiet between events. To have a class such as 'noise' "
            "reported, give it another name."
        )
    if unseen := sorted(name for name in labelled if counts[name] < (1 - _UNSEEN) * labelled[name]):
        found.append(
            f"{listed(unseen)}: the gate did not open for every event. Each must stand about 10 dB "
            "above its background, with a pause of a second before and after."
        )
    if few := sorted(name for name in labelled if counts[name] < _FEW):
        found.append(
            f"{listed(few)}: under {_FEW} events each. Record 20 or more, on several occasions."
        )
    if counts[OTHER] < _FEW and sum(map(_seconds_of_other, done.clips)) < _ENOUGH_OTHER_S:
        found.append(
            f"It has seen little that must not fire. Record a few minutes of everyday handling or "
            f"noise as the class {OTHER!r}, or expect false events."
        )
    if clipped := sorted({short_name(clip.path) for clip in done.clips if is_clipped(clip)}):
        found.append(f"{listed(clipped)}: clipped. Record again with a wider range or less gain.")
    return found + _on_scores(done, sorted(labelled)) + done.refusals


def _seconds_of_other(clip: Clip) -> float:
    """How much of a clip was recorded as OTHER. The pauses between events do not count."""
    lengths = [min(end, clip.own_end_s) - start for start, end, name in clip.spans if name == OTHER]
    has_events = len(lengths) < len(clip.spans)
    return sum(length for length in lengths if length > _LONGEST_PAUSE_S or not has_events)


def _on_scores(done: EventTraining, labels: list[str]) -> list[str]:
    found, outcomes = [], done.scores.outcomes if done.scores else {}
    if untested := [name for name in labels if name not in outcomes]:
        found.append(
            f"{listed(untested)}: not validated, for want of two separate events or groups."
        )
    if poor := sorted(name for name, c in outcomes.items() if c["right"] < _POOR * c.total()):
        found.append(
            f"{listed(poor)}: right less than {_POOR:.0%} of the time. Record more of each."
        )
    if outcomes and len({clip.group for clip in done.clips}) < 2:
        found.append(
            "The score is for the people and places in these recordings. To learn what a new one "
            "would get, give each a subfolder within each class."
        )
    return found
