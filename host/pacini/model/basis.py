"""The basis of taught examples: what their values measure, whichever model stored them."""

import math
from array import array
from collections.abc import Sequence
from typing import Any

from pacini_fw.classify.codec import EVENTS, STATES, WINDOWS
from pacini_fw.kernels.feature_layout import OFFSET_BITS
from pacini_fw.kernels.parts import SPECTRUM_PARTS
from pacini_fw.kernels.wide_sums import OCTAVE

from . import units
from .frontend import Frontend

_WITH_TILT = " with tilt"
# An example holds a mean acceleration in steps of this many m/s², so that 13 g fits 16 bits.
_TILT_STEP = 1 / 256


def basis_of(frontend: Frontend, inputs: Sequence[int] = ()) -> list[Any]:
    """The basis of examples that hold the features `inputs`, as a list that a board can store.

    It is [kind, milliseconds spanned, *sensors], and each sensor is [rate in mHz, channel names].
    """
    listed, sensors = frontend.listed_features(), []
    tilted = {listed[n][0] for n in inputs if n in listed and listed[n][1].kind == "offset"}
    for number, stream in enumerate(frontend.streams):
        names = (f"{c.name.casefold()} {units.base(c.unit)[0]}".strip() for c in stream.channels)
        mark = _WITH_TILT if number in tilted else ""
        sensors.append([stream.rate_mhz, ",".join(names) + mark])
    if gate := frontend.gate:
        return [EVENTS, round(1000 * SPECTRUM_PARTS * gate.part_hops * frontend.hop_s), *sensors]
    return [WINDOWS, round(1000 * frontend.window_s), *sensors]


def has_tilt(stored: list[Any]) -> bool:
    """Whether the examples of this basis hold a sensor's tilt."""
    return any(names.endswith(_WITH_TILT) for _, names in stored[2:])


def of_states(basis: list[Any]) -> list[Any]:
    """The basis of healthy states that were learned from such windows."""
    return [STATES, *basis[1:]]


def describe(stored: list[Any]) -> str:
    """A stored basis in words, such as "2 s windows of x,y,z at 200 Hz"."""
    sensors = " and ".join(f"{names} at {rate_mhz / 1000:g} Hz" for rate_mhz, names in stored[2:])
    if stored[0] == EVENTS:
        return f"events of about {stored[1] / 1000:g} s in {sensors}"
    what = "healthy states in " if stored[0] == STATES else ""
    return f"{what}{stored[1] / 1000:g} s windows of {sensors}"


def codec_tables(frontend: Frontend, inputs: Sequence[int]) -> dict[str, Any]:
    """What the firmware's Codec takes, to store the features `inputs` whatever the model's scale.

    The scale adds an offset to a band's power, which is a logarithm, and multiplies a mean.
    """
    offsets, steps = dict.fromkeys(inputs, 0), dict.fromkeys(inputs, 2)
    for number, (stream, feature) in frontend.listed_features().items():
        channel = frontend.streams[stream].channels[feature.channel]
        bits = channel.scale_bits - math.log2(units.base(channel.unit)[1])
        if feature.kind == "power":
            offsets[number] = round(2 * OCTAVE * bits)
        elif feature.kind == "offset":
            steps[number] = min(max(round(_TILT_STEP * 2 ** (bits + OFFSET_BITS)), 1), 32767)
    return {
        "basis": basis_of(frontend, inputs),
        "offsets": array("i", (offsets[number] for number in inputs)),
        "steps": array("h", (steps[number] for number in inputs)),
    }
