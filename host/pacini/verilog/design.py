"""What hardware a model asks for. Nothing else in this package looks inside a model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import PaciniError
from ..frontend import Channel
from ..model import Model
from .constants import KEEP_ALL

Counts = NDArray[np.int16]  # by hop, frame and channel
Sums = NDArray[np.int32]  # by hop and module: a mantissa and an exponent

# Their sums are the bank's. Eco-CMB's standard deviation stays with the processor.
_SERVED = {"power", "ratio", "eco"}


@dataclass(frozen=True)
class Design:
    """One sensor's bank."""

    channels: tuple[Channel, ...]
    keeps: tuple[int, ...]  # by band, from band 0
    hop_frames: int
    modules: tuple[tuple[int, int], ...]  # the channel and band of each, in rising order
    needs_deviation: bool = False


@dataclass(frozen=True)
class Setting:
    """What is in force for one hop."""

    on: tuple[bool, ...]  # the vector C, by module
    hold: bool = False

    @classmethod
    def at_reset(cls, design: Design) -> "Setting":
        return cls((True,) * len(design.modules))


def designs_of(model: Model) -> list[Design]:
    """A design for each sensor, with a module for each band that a feature uses."""
    designs = []
    for stream in model.frontend.streams:
        kinds = {feature.kind for feature in stream.features}
        if beyond := sorted(kinds - _SERVED):
            raise PaciniError(
                f"The Verilog bank gives CMB sums only, and this model also needs "
                f"{', '.join(beyond)}. Train with --features eco, f or r, and without --offset."
            )
        used = {unit for f in stream.features for unit in ((f.channel, f.band), f.other)}
        keeps = (KEEP_ALL, *stream.keeps)
        designs.append(
            Design(stream.channels, keeps, stream.hop_frames, tuple(sorted(used)), "eco" in kinds)
        )
    return designs
