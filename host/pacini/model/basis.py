"""The basis of taught examples: what their values measure, whichever model stored them."""

import math
from typing import Any

from pacini_fw.classify.codec import EVENTS, STATES, WINDOWS
from pacini_fw.kernels.parts import SPECTRUM_PARTS
from pacini_fw.kernels.wide_sums import OCTAVE

from . import units
from .frontend import Frontend


def basis_of(frontend: Frontend) -> list[Any]:
    """The basis of this front end's examples, as a list that a board can store.

    It is [kind, milliseconds spanned, *sensors], and each sensor is [rate in mHz, channel names].
    """
    sensors = []
    for stream in frontend.streams:
        names = (f"{c.name.casefold()} {units.base(c.unit)[0]}".strip() for c in stream.channels)
        sensors.append([stream.rate_mhz, ",".join(names)])
    if gate := frontend.gate:
        return [EVENTS, round(1000 * SPECTRUM_PARTS * gate.part_hops * frontend.hop_s), *sensors]
    return [WINDOWS, round(1000 * frontend.window_s), *sensors]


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


def offsets(frontend: Frontend, inputs: tuple[int, ...]) -> tuple[int, ...]:
    """What the model's scale adds to each feature. Only a band's power depends on the scale."""
    added = {}
    for number, (stream, feature) in frontend.listed_features().items():
        if feature.kind == "power":
            channel = frontend.streams[stream].channels[feature.channel]
            bits = channel.scale_bits - math.log2(units.base(channel.unit)[1])
            added[number] = round(2 * OCTAVE * bits)
    return tuple(added.get(number, 0) for number in inputs)
