"""Finding the silence within recordings of a sound, such as between a dog's barks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..model.frontend import Frontend
from .clips import Clip
from .labels import means_nothing

# These levels were chosen on the clips of ESC-10. A hop is silent if it is this far below the peak
# of its labelled stretch.
_SILENT_DB = 30
# A stretch whose peak is further than this below its class's loud level may be silent throughout.
_FAINTEST_PEAK_DB = 25
# A class's loud level is reached by this share of its hops, and by no fewer than this many. So a
# click at each end of a quiet recording does not turn the rest of it into silence.
_LOUD_SHARE, _FEWEST_LOUD_HOPS = 0.05, 3


def with_silence_marked(clips: Sequence[Clip], frontend: Frontend) -> list[Clip]:
    """The clips, with `silent_hops` set where a class of sound is far quieter than it can be.

    A class that is quiet throughout has no such hops, and neither has one named like `background`.
    """
    # With a motion sensor beside the microphone, a silent window may still show its class.
    if not all(stream.is_sound for stream in frontend.streams):
        return list(clips)
    levels, stretches = [_levels_db(clip) for clip in clips], defaultdict(list)
    for number, clip in enumerate(clips):
        for span, within in clip.windows_by_span(1):
            if within and not means_nothing(span.label):
                stretches[span.label].append((number, slice(within.start, within.stop)))
    silent = [np.zeros(clip.hops, bool) for clip in clips]
    for places in stretches.values():
        ordered = np.sort(np.concatenate([levels[number][hops] for number, hops in places]))
        loud = ordered[-max(_FEWEST_LOUD_HOPS, int(_LOUD_SHARE * len(ordered))) :][0]
        for number, hops in places:
            peak = np.clip(levels[number][hops].max(), loud - _FAINTEST_PEAK_DB, loud)
            silent[number][hops] = levels[number][hops] < peak - _SILENT_DB
    return [replace(clip, silent_hops=hops) for clip, hops in zip(clips, silent, strict=True)]


def _levels_db(clip: Clip) -> np.ndarray:
    """Each hop's power over all channels, in dB above one count. A dead sensor has zero."""
    powers = [sum(hop.var(axis=0).sum() for hop in hops) for hops in zip(*clip.counts, strict=True)]
    return np.asarray(10 * np.log10(np.add(powers, 1)))
