"""Leaving out what a logger writes beside its samples: a state, a counter or part of a time.

If such a column differed between the classes, it would be learned in place of the signal. One file
cannot show which columns these are, since a sensor at rest is steady too, so all files are judged.
"""

from dataclasses import replace

import numpy as np

from .recording import Recording, Take
from .tables.names import is_axis

# A signal falls at about half of its steps, and a counter or a state at hardly any.
_LEAST_FALLING_SHARE = 1 / 16
_JUDGED_FRAMES = 1 << 16


def without_bookkeeping(takes: list[Take]) -> list[Take]:
    """Drop the channels that hold no signal in any take, unless a recording would have none."""
    recordings = [recording for take in takes for recording in take.recordings]
    signals = {name for recording in recordings for name in _signals(recording)}

    def kept(recording: Recording) -> Recording:
        names = recording.channels
        columns = [at for at, name in enumerate(names) if name.casefold() in signals]
        if len(columns) in (0, len(names)):
            return recording
        notes = (
            f"{name} holds a state or a count, and was left out. To use it, name it with --columns."
            for name in names
            if name.casefold() not in signals
        )
        channels = [(names[at], recording.units[at]) for at in columns]
        return recording.with_channels(recording.samples[:, columns], channels, *notes)

    return [replace(take, recordings=tuple(map(kept, take.recordings))) for take in takes]


def _signals(recording: Recording) -> list[str]:
    """The channels that are named as measurements, or whose values move as a measurement's do."""
    found = []
    head = recording.samples[:_JUDGED_FRAMES].T
    for name, unit, values in zip(recording.channels, recording.units, head, strict=True):
        is_named = unit or is_axis(name, recording.channels) or recording.is_sound
        if is_named or (values % 1).any() or (np.diff(values) < 0).mean() > _LEAST_FALLING_SHARE:
            found.append(name.casefold())
    return found
