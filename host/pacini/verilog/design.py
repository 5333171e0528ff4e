"""Works out what hardware a model needs. Nothing else in this package looks inside a model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pacini_fw.kernels.filters import KEEP_ALL

from ..classifiers import active_in
from ..errors import PaciniError
from ..model import Model
from ..model.frontend import Channel

Counts = NDArray[np.int16]  # The axes are hop, frame and channel.
Sums = NDArray[np.int32]  # The axes are hop, module, and then mantissa or exponent.

# The bank's sums are enough for these kinds of feature. "eco" also needs a standard deviation,
# which is left to the firmware.
_SERVED = {"power", "ratio", "eco"}


@dataclass(frozen=True)
class BankDesign:
    """One sensor's bank. A module is one band of one channel."""

    channels: tuple[Channel, ...]
    keeps: tuple[int, ...]  # These are the filter coefficients, one for each band from band 0.
    hop_frames: int
    modules: tuple[tuple[int, int], ...]  # Each module is a (channel, band), in rising order.
    needs_deviation: bool = False


@dataclass(frozen=True)
class Setting:
    """Which modules are on during one hop, and whether repeated samples are skipped."""

    on: tuple[bool, ...]
    hold: bool = False

    @classmethod
    def at_reset(cls, design: BankDesign) -> "Setting":
        """The setting after a reset, in which every module is on and no sample is skipped."""
        return cls((True,) * len(design.modules))


def designs_of(model: Model) -> list[BankDesign]:
    """A design for each sensor, with a module for each band that a feature uses."""
    if model.job == "events":
        raise PaciniError("The FPGA design has no gate, so it cannot serve a model of events.")
    frontend, designs, first = model.frontend, [], 0
    read = model.shared_features()
    for stream in frontend.streams:
        pooled = stream.pooled * len(stream.channels)
        features = [f for at, f in enumerate(stream.features) if first + at in read or at < pooled]
        kinds = {feature.kind for feature in features}
        used = {pair for f in features for pair in ((f.channel, f.band), f.other)}
        beyond = sorted(kinds - _SERVED)
        if active_in(model).follows_context:
            beyond.append("the tree")
        if any(band > len(stream.keeps) for _, band in used):
            beyond.append("band-pass bands")
        if beyond:
            raise PaciniError(
                f"The Verilog bank gives CMB sums only, and this model also needs "
                f"{', '.join(beyond)}. Train with --features eco, f or r, --classifier knn or "
                "forest, and without --offset."
            )
        keeps = (KEEP_ALL, *stream.keeps[: max(band for _, band in used)])
        modules = tuple(sorted(used))
        is_eco = "eco" in kinds
        designs.append(BankDesign(stream.channels, keeps, stream.hop_frames, modules, is_eco))
        first += len(stream.feature_names())
    return designs
