"""The samples and settings that an exported test bench plays."""

import numpy as np

from .design import BankDesign, Counts, Setting

HOPS = 5


def tour(design: BankDesign, hops: int) -> list[Setting]:
    """A setting for each hop. Together they turn modules off and on, and exercise HOLD."""
    everything = Setting.at_reset(design)
    alternate = Setting(tuple(n % 2 == 0 for n in range(len(design.modules))))
    return [everything, alternate, everything, Setting(everything.on, hold=True), everything][:hops]


def noise(design: BankDesign) -> Counts:
    """Noise to play in place of a recording. Its quietest hop repeats samples, to exercise HOLD."""
    shape = HOPS, design.hop_frames, len(design.channels)
    loud = np.random.default_rng(0).integers(-(1 << 15), 1 << 15, shape, np.int16)
    fading: Counts = loud >> np.array([0, 4, 9, 14, 2], np.int16).reshape(HOPS, 1, 1)
    return fading
