"""What to tell the user after a training on events."""

from collections.abc import Sequence

from pacini_fw.event_pipeline import OTHER

from ...recordings.clips import Clip
from ...training.advice import POOR_RECALL
from ...words import listed
from ..results import Prepared
from .instances import Cuts
from .scores import EventScores

_FEW_EVENTS = 10
# The user is told of a class for which the gate opened less often than this.
_LEAST_SHARE_CUT = 0.9
_ENOUGH_OTHER_S = 90
_LONGEST_PAUSE_S = 10


def on_cuts(prepared: Prepared, cuts: Cuts) -> list[str]:
    """Warnings about the classes and about how many events of each the gate cut out."""
    found, counts, labelled = [], cuts.counts(), cuts.labelled()
    if prepared.renamed:
        found.append(
            f"{listed(prepared.renamed)}: taken as {OTHER!r} and never reported, since the name "
            "means no event or it marks the quiet between events. To have a class such as 'noise' "
            "reported, give it another name."
        )
    if unseen := sorted(
        name for name, n in labelled.items() if counts[name] < _LEAST_SHARE_CUT * n
    ):
        found.append(
            f"{listed(unseen)}: the gate did not open for every event. Each must stand 9 dB "
            "above its background, with a pause of a second before and after."
        )
    if few := sorted(name for name in labelled if counts[name] < _FEW_EVENTS):
        found.append(
            f"{listed(few)}: under {_FEW_EVENTS} events each. Record 20 or more, on several "
            "occasions."
        )
    other_s = sum(map(_seconds_of_other, prepared.clips))
    if counts[OTHER] < _FEW_EVENTS and other_s < _ENOUGH_OTHER_S:
        found.append(
            f"It has seen little that must not fire. Record a few minutes of everyday handling or "
            f"noise as the class {OTHER!r}, or expect false events."
        )
    return found


def _seconds_of_other(clip: Clip) -> float:
    """How much of a clip was recorded as OTHER. The pauses between events do not count."""
    lengths = [min(end, clip.own_end_s) - start for start, end, name in clip.spans if name == OTHER]
    has_events = len(lengths) < len(clip.spans)
    return sum(length for length in lengths if length > _LONGEST_PAUSE_S or not has_events)


def on_scores(clips: Sequence[Clip], cuts: Cuts, scores: EventScores | None) -> list[str]:
    """Warnings about classes that scored poorly or not at all, and about what the score shows."""
    found, outcomes = [], scores.outcomes if scores else {}
    if untested := sorted(cuts.labelled().keys() - outcomes.keys()):
        found.append(
            f"{listed(untested)}: not validated, for want of two separate events or groups."
        )
    if poor := sorted(name for name, c in outcomes.items() if c["right"] < POOR_RECALL * c.total()):
        found.append(
            f"{listed(poor)}: right less than {POOR_RECALL:.0%} of the time. Record more of each."
        )
    if outcomes and len({clip.group for clip in clips}) < 2:
        found.append(
            "The score is for the people and places in these recordings. To learn what a new one "
            "would get, give each a subfolder within each class."
        )
    return found
