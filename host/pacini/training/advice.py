"""What to tell the user about their recordings, whatever the job."""

from collections.abc import Sequence

import numpy as np

from ..recordings.clips import Clip, Input
from ..recordings.recording import Take
from ..words import listed, short_name
from .confounds import confounds
from .copies import Copy
from .origin import is_clipped

# The user is warned of a class if less than this share of it comes out right.
POOR_RECALL = 0.8


def on_recordings(
    takes: Sequence[Take], inputs: Sequence[Input], clips: Sequence[Clip], copies: Sequence[Copy]
) -> list[str]:
    """Warnings of confounds, copies, dead channels and clipping, each with what to do about it."""
    found = confounds(takes, inputs) + _on_copies(clips, copies)
    still, clipped = [], set[str]()
    for sensor, wanted in enumerate(inputs):
        for at, channel in enumerate(wanted.channels):
            if not any(np.ptp(clip.own_counts(sensor)[..., at]) for clip in clips):
                still.append(channel.name)
            clipped |= {short_name(c.path) for c in clips if is_clipped(c.counts[sensor][..., at])}
    if names := listed(still):
        found.append(f"{names}: no variation in any recording. Check the sensor and the unit.")
    if names := listed(sorted(clipped)):
        found.append(
            f"{names}: clipped, with the peaks cut flat. Record again with a wider range "
            "or less gain."
        )
    return found


def _on_copies(clips: Sequence[Clip], copies: Sequence[Copy]) -> list[str]:
    """Name the files that share samples, and those of them that disagree about their label."""
    pairs, clashes = {}, {}
    for number, first, last, original, shift in copies:
        one, other = clips[original], clips[number]
        names = short_name(one.path), short_name(other.path)
        is_within = one.path == other.path
        pairs[names] = f"{names[0]} with {'itself' if is_within else names[1]}"
        middle = (first + last) / 2
        labels = _label_at(one, middle + shift), _label_at(other, middle)
        if all(labels) and labels[0] != labels[1]:
            clashes[names] = f"{labels[0]} in {names[0]} but {labels[1]} in {names[1]}"
    found = []
    if pairs:
        found.append(
            f"Some recordings share samples: {listed(list(pairs.values()))}. Each was validated as "
            "one recording with its copies. Remove the copies, which teach nothing new."
        )
    if clashes:
        found.append(
            f"The same samples are labelled {listed(list(clashes.values()))}. They cannot be both: "
            "remove or relabel one."
        )
    return found


def _label_at(clip: Clip, hop: float) -> str | None:
    labels = (label for start, end, label in clip.spans if start <= hop * clip.hop_s < end)
    return next(labels, None)
