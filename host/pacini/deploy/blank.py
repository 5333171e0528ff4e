"""The model of a board that learns everything by button."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ..errors import PaciniError
from ..model import Model, NeighboursSpec, WhiteningSpec, basis
from ..model.frontend import Frontend
from ..recordings.clips import Input
from ..training.featuresets import build_catalogue
from ..training.gate import event_input, usual_frontend
from ..training.options import TrainOptions
from ..training.prune import pruned
from . import wiring
from .boards import Board
from .costs import band_costs
from .deployment import DeployOptions
from .sensors import SENSORS

_BLANK_HOPS = 4
# A blank model has no covariance to whiten by, so its features are only shifted to fit 16 bits.
_SHIFT = 4
# A mean is shifted until its unit is about this many stored steps. A turn of 14° then counts as
# much as two octaves of power.
_TILT_STEPS = 5
# Beyond these distances from every example, a window or event is unknown. They serve until the
# board has been taught examples from which to work out its own.
_RADIUS_OCTAVES = 2
_EVENT_RADIUS_OCTAVES = 10


def model_or_blank(model: Model | None, board: Board, options: DeployOptions) -> Model:
    """The model if one is given, or else a blank for the sensors of `options` or of the board."""
    if model and (options.rate_hz or options.events or options.offset):
        raise PaciniError(
            "--rate, --events and --offset are for flashing with no model, which has its own."
        )
    if options.events and options.offset:
        raise PaciniError("Events do not read the sensor's tilt. Leave --offset out.")
    is_replayed = not board.sensors and options.sensor in SENSORS
    chosen = [str(options.sensor)] if is_replayed else wiring.sensor_names(options.sensor, board)
    sensors = chosen or list(board.sensors or SENSORS)[:1]
    wired = board if board.sensors else None
    return model or blank_for(sensors, options.rate_hz, wired, options.events, options.offset)


def blank_for(
    sensors: list[str],
    rate_hz: float | None,
    board: Board | None = None,
    events: bool = False,
    with_tilt: bool = False,
) -> Model:
    """A model with no classes for the named sensors, at `rate_hz` or their usual rates."""
    described = [board.described(name) if board else SENSORS[name] for name in sensors]
    hop_s, inputs = max(sensor.blank_hop_s for sensor in described), []
    for sensor in described:
        native = wiring.native_input(sensor.name, rate_hz, hop_s, board)
        inputs.append(replace(native, channels=native.channels[: sensor.blank_channels]))
    if events:
        if inputs[1:]:
            raise PaciniError("Events are for one sensor. Name one with --sensor.")
        return blank_for_events(inputs[0])
    # All sensors' hops last as long as the slowest one's.
    hop_s = inputs[0].hop_frames / inputs[0].rate_hz
    inputs = [replace(one, hop_frames=round(hop_s * one.rate_hz)) for one in inputs]
    return blank_model(inputs, _BLANK_HOPS, with_tilt)


def blank_model(inputs: list[Input], hops: int, with_tilt: bool = False) -> Model:
    """A model with no classes for these inputs, whose window is `hops` long."""
    catalogue = build_catalogue(inputs, hops, TrainOptions(band_pass=0))
    tilt = catalogue.groups["taught_tilt"] if with_tilt else []
    if with_tilt and not tilt:
        raise PaciniError("--offset needs an accelerometer. Name one with --sensor.")
    return pruned(_blank(catalogue.frontend, catalogue.taught_beside(tilt), _RADIUS_OCTAVES))


def blank_for_events(wanted: Input) -> Model:
    """A model with no classes that learns the events of those channels, at their rate."""
    frontend = usual_frontend(event_input(wanted.channels, wanted.rate_hz))
    return _blank(frontend, range(len(frontend.feature_names())), _EVENT_RADIUS_OCTAVES)


def _blank(frontend: Frontend, taught: Sequence[int], radius_octaves: int) -> Model:
    # A feature's stored step says how large its values are, and a mean's depends on the scale.
    steps, features = basis.codec_tables(frontend, taught)["steps"], frontend.listed_features()
    means = {number for number, (_, one) in features.items() if one.kind == "offset"}
    shifts = tuple(
        round(math.log2(_TILT_STEPS * step)) if number in means else _SHIFT
        for number, step in zip(taught, steps, strict=True)
    )
    whitening = WhiteningSpec(inputs=tuple(taught), centres=(0,) * len(taught), shifts=shifts)
    radius = (radius_octaves * 1024 >> _SHIFT) ** 2
    return Model(
        labels=(),
        classifier="knn",
        frontend=frontend,
        costs=band_costs(frontend, ()),
        neighbours=NeighboursSpec(whitening=whitening, classes=(), examples=(), radius=radius),
    )
