"""Fitting the detector that recognises the context, and how often it turns all bands on."""

import math
from array import array
from statistics import mean

import numpy as np

from pacini_fw.classify.context import spectral_shape
from pacini_fw.features.stream import Stream

from ..model import Background, Model, features_of
from . import tuning
from .neighbours import fit_neighbours
from .windows import Windows

_EXAMPLES_A_CONTEXT = 4


def fit_background(model: Model, bands: list[int], windows: Windows) -> Background:
    """A detector of the windows' contexts, which reads the power features numbered `bands`.

    Having all those bands on is costly, so the board runs the detector only now and then.
    """
    frontend, shapes, contexts = model.frontend, [], []
    length = math.ceil(tuning.LISTENING_S / frontend.hop_s / frontend.hops)
    for source in np.unique(windows.sources):
        clip = windows.where(windows.sources == source)
        for at in range(0, max(len(clip) - length, 0) + 1, math.ceil(length / 2)):
            least = clip.values[at : at + length, bands].min(axis=0)
            shapes.append(spectral_shape(array("i", least.tobytes())))
            contexts.append(clip.contexts[0])
    values, inputs = np.array(shapes, np.int32), range(len(bands))
    knn = fit_neighbours(values, np.array(contexts), inputs, _EXAMPLES_A_CONTEXT)

    settling_hops = 0
    for stream in frontend.streams:
        frames = max(Stream(**frontend.arguments(stream)).bank.settling_frames)
        settling_hops = max(settling_hops, math.ceil(frames / stream.hop_frames))
    awake = settling_hops + frontend.hops - 1 + length
    asleep = mean(model.cost_of(frontend.lanes_for(features_of(one.tree))) for one in model.trees)
    ratio = model.cost_of(frontend.lanes_for(bands)) / asleep if asleep else len(bands)
    rest = min(max(math.ceil(awake * (ratio / tuning.WAKING_SHARE - 1)), 1), 1_000_000)
    return Background(bands=tuple(bands), windows=length, rest=rest, contexts=knn)
