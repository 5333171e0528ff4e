"""The range of levels that each class had in training. Outside them all, a window is unknown."""

import numpy as np

from pacini_fw.kernels.wide_sums import OCTAVE

from ..model import ContextTree, Model, RangesSpec, features_of
from ..model.bands import is_band_pass
from ..model.frontend import FAST_RATE_HZ, Frontend, Lane, first_of_each_channel
from . import tuning
from .windows import Windows

_LEAST_MARGIN = int(tuning.LEAST_MARGIN_OCTAVES * OCTAVE)
_GAIN = tuning.GAIN_OCTAVES * OCTAVE


def tree_ranges(frontend: Frontend, tree: ContextTree, windows: Windows) -> RangesSpec | None:
    """Ranges for every band that the tree reads. They are its only test for an unknown window."""
    lanes, powers = sorted(frontend.lanes_for(features_of(tree.tree))), frontend.powers()
    gain = _GAIN if tree.bears_gain(frontend) else 0
    return _fit([powers[lane] for lane in lanes], windows, gain=gain)


def shared_ranges(model: Model, windows: Windows) -> RangesSpec | None:
    """Ranges for every classifier but the tree. They back up the distance to the examples."""
    frontend, powers = model.frontend, model.frontend.powers()
    lanes = frontend.lanes_for(model.shared_features()) & powers.keys()
    levels = [powers[lane] for lane in first_of_each_channel(lanes)]
    if frontend.feature_set != "eco":
        # A dull sound is as weak as a hiss in the first band, so sound checks its widest band too.
        widest = {one[:2]: powers[one] for one in sorted(lanes) if _is_cmb_of_sound(frontend, one)}
        levels = list(dict.fromkeys([*levels, *widest.values()]))
        # The distance is the finer test, so these ranges are wide. They catch a dead or wild
        # sensor where the features are ratios, which hide the level.
        return _fit(levels, windows, slack=_GAIN)
    # Eco-CMB has bands 0 and 1 on at every stride, so its ranges can rely on those.
    features = frontend.listed_features().items()
    levels += [number for number, (_, f) in features if f.kind == "eco" and f.band == 1]
    return _fit(levels, windows)


def _is_cmb_of_sound(frontend: Frontend, lane: Lane) -> bool:
    stream = frontend.streams[lane.stream]
    return stream.rate_hz >= FAST_RATE_HZ and lane.band > 0 and not is_band_pass(stream, lane.band)


def _fit(levels: list[int], windows: Windows, slack: int = 0, gain: int = 0) -> RangesSpec | None:
    """Each level may stray by `slack` on its own, and all may move together by `gain`."""
    if not levels:
        return None
    values = windows.values[:, levels]
    groups = [values[windows.classes == label] for label in np.unique(windows.classes)]
    deviation = np.sqrt(np.mean([group.var(axis=0) for group in groups], axis=0))
    margin = np.maximum(deviation, _LEAST_MARGIN + slack)
    lows = [np.quantile(group, tuning.STRAY_WINDOWS, axis=0) - margin for group in groups]
    highs = [np.quantile(group, 1 - tuning.STRAY_WINDOWS, axis=0) + margin for group in groups]
    # A wide margin already allows for some change of gain, so that much is taken off.
    gain -= round(margin.min()) - _LEAST_MARGIN
    return RangesSpec.between(levels, lows, highs, max(gain, 0))
