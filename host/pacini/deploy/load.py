"""How busy a model keeps a board, from the cycles that each piece of its work takes."""

import math
from typing import NamedTuple

from pacini_fw import limits
from pacini_fw.kernels import bank_layout, gate_layout

from ..classifiers import active_in
from ..classifiers.base import Work
from ..compiler.bundle import Bundle
from ..compiler.model.meter import points_and_shifts, sections_for
from ..compiler.model.source import Setup
from ..model import Model
from ..model.frontend import StreamSpec
from ..model.meter import axes_of, metered_stream
from . import cycles
from .boards import Board
from .wiring import Wiring


class Load(NamedTuple):
    """Shares of the processor's time, and what they mean for the sensors."""

    usual: float
    peak: float  # This is more than `usual` only for a model of events, while its gate is open.
    pause_s: float  # The sensors can go unread for this long: a short sleep and a window's work.
    late_share: float  # This share of a polled sensor's samples is read late.


def load_of(model: Model, board: Board, setup: Setup, bundle: Bundle) -> Load:
    """What this compiled model is expected to ask of the board, whether or not it can give that."""
    costs, hop_s = cycles.BY_KERNEL[bundle.target.kernel], model.frontend.hop_s
    clock_hz = 1e6 * board.clock_mhz
    batch = bank_layout.BLOCK if bundle.target.runtime == "circuitpython" else bank_layout.BATCH
    burst = _judging(model, costs, bundle.viper_forest)
    if model.spots_events:
        usual, peak, step = _listening(model, costs)
        burst += step
    elif model.job == "events":
        stream = model.frontend.streams[0]
        usual, peak = (_gated_hop(stream, bands, costs) for bands in (1, stream.width - 1))
        burst += peak + len(model.frontend.feature_names()) * costs.feature
    else:
        usual, on = burst + costs.line, active_in(model).lanes_on(model)
        for number, stream in enumerate(model.frontend.streams):
            bands = {(lane.channel, lane.band) for lane in on if lane.stream == number}
            per_frame, closing = _stream_cycles(stream, bands, model.frontend.hops, costs)
            usual += per_frame * stream.hop_frames + closing
            burst += per_frame * min(stream.hop_frames, batch) + closing
        if setup.has_meter(model):
            stream = model.frontend.streams[metered_stream(model) or 0]
            per_frame, closing = _meter_cycles(stream, model.frontend.hops, costs)
            usual += per_frame * stream.hop_frames + closing + 2 * costs.line
            burst += per_frame * min(stream.hop_frames, batch) + closing
        if model.classifier == "network":
            _, listening, step = _listening(model, costs)
            usual, burst = usual + listening, burst + step
        peak = usual
    shares = (
        _with_sensors(hop / hop_s / clock_hz, model, board, setup, bundle) for hop in (usual, peak)
    )
    if board.native_kb:
        own = cycles.ESP32.get(board.architecture or "", cycles.ESP32["xtensawin"])
        shares = (own.a_cycle * share + own.a_second / clock_hz for share in shares)
    # A polled sample counts as late once it has waited for over half a sample period.
    waits = (0.5 / wiring["rate_hz"] for wiring in setup.sensors if wiring.sensor.is_polled)
    late = max(burst / clock_hz - min(waits, default=math.inf), 0) / hop_s
    return Load(next(shares), next(shares), _nap_s(setup) + burst / clock_hz, late)


def buffer_s(wiring: Wiring) -> float:
    """How long a sensor may go unread."""
    rate_hz: int = wiring["rate_hz"]
    frames: int = wiring.get("capacity", wiring.sensor.buffer_frames)
    return frames / rate_hz


def sleep_s(setup: Setup) -> float:
    """How long the loop sleeps between reads, if nothing needs polling."""
    until_full_ms = (7 / 8 * 1000 * buffer_s(one) - limits.WAKING_MS for one in setup.sensors)
    return min([limits.LONGEST_WAIT_MS, *until_full_ms]) / 1000


def _nap_s(setup: Setup) -> float:
    naps = (1 / w["rate_hz"] if w.sensor.is_polled else buffer_s(w) / 3 for w in setup.sensors)
    return min([limits.LONGEST_NAP_MS / 1000, *naps])


def _with_sensors(steady: float, model: Model, board: Board, setup: Setup, bundle: Bundle) -> float:
    """The whole load: the `steady` share for arithmetic, plus reading the sensors and waking."""
    costs, clock_hz = cycles.BY_KERNEL[bundle.target.kernel], 1e6 * board.clock_mhz
    waking_s = (costs.wake + (costs.watch if model.job == "alarm" else 0)) / clock_hz
    for wiring in setup.sensors:
        sensor = wiring.sensor
        # An ESP32 idles while its controller works the bus.
        if not (sensor.needs_pio(wiring["rate_hz"]) or board.native_kb):
            steady += sensor.bus_s(wiring.places) * wiring["rate_hz"]
            waking_s += sensor.bus_read_s
        waking_s += (costs.read + sensor.read_cycles) / clock_hz
        if bundle.target.kernel == "portable":
            values = wiring["rate_hz"] * len(wiring.places)
            steady += sensor.bytecode_value_cycles * values / clock_hz
        if board.native_kb:  # Only an ESP32 has a separate memory for native code.
            steady += sensor.esp32_frame_cycles * wiring["rate_hz"] / clock_hz
    is_polled = any(wiring.sensor.is_polled for wiring in setup.sensors)
    if is_polled or not setup.sensors or (setup.panel and board.runtime == "circuitpython"):
        return steady + max(1 - steady, 0) * waking_s / (_nap_s(setup) + waking_s)
    return steady + waking_s / sleep_s(setup)


def _gated_hop(stream: StreamSpec, bands: int, costs: cycles.Cycles) -> float:
    """The cycles of a hop with that many bands on in each channel, counting the gate's own."""
    passes = bands - gate_layout.GATE_BAND
    per_value = costs.sample + costs.scale + costs.cmb
    if passes:
        per_value += costs.scale + passes * costs.band_pass
    return len(stream.channels) * per_value * stream.hop_frames + (2 + bands) * costs.feature


def _listening(model: Model, costs: cycles.Cycles) -> tuple[float, float, float]:
    """A network's cycles for each of the model's hops, in quiet and not; and those of one step."""
    assert model.network and model.network.rows.gate
    network, rows = model.network, model.network.rows
    step = costs.step + network.products_a_step * costs.weight
    quiet = _gated_hop(rows, 1, costs) + costs.hop / network.step_rows
    awake = _gated_hop(rows, network.bands, costs) + step / network.step_rows
    rows_a_hop = model.frontend.streams[0].hop_frames / rows.hop_frames
    return rows_a_hop * (quiet if network.sleeps else awake), rows_a_hop * awake, step


def _stream_cycles(
    stream: StreamSpec, on: set[tuple[int, int]], hops: int, costs: cycles.Cycles
) -> tuple[float, float]:
    """The cycles that each frame takes, and those that closing a hop takes."""
    passes = {pair for pair in on if pair[1] > len(stream.keeps)}
    banks = len({(pair[0], pair in passes) for pair in on})
    features = [feature for feature in stream.features if feature.bands() <= on]
    probes = sum(feature.needs_sum for feature in features)
    probes += 3 * len({f.channel for f in features if f.needs_moments})
    per_frame = len(stream.channels) * costs.sample + banks * costs.scale + probes * costs.probe
    per_frame += len(on - passes) * costs.cmb + len(passes) * costs.band_pass
    closing = costs.hop + (len(on) + probes) * hops * costs.slot + len(features) * costs.feature
    if stream.bins:
        closing += len(stream.features) * costs.feature
    return per_frame, closing


def _meter_cycles(stream: StreamSpec, hops: int, costs: cycles.Cycles) -> tuple[float, float]:
    """The cycles that an alarm's quantities take for each frame, and for each window."""
    points, spans = points_and_shifts(hops * stream.hop_frames)
    per_value = costs.metering + len(sections_for(stream.rate_hz)) * costs.section
    butterflies = len(spans) * points * math.log2(points) / 2
    return len(axes_of(stream)) * per_value, butterflies * costs.butterfly


def _judging(model: Model, costs: cycles.Cycles, viper_forest: bool) -> float:
    """The cycles that a window's verdict takes."""
    work = active_in(model).work(model) if model.labels else Work()
    node = costs.node if viper_forest else cycles.PORTABLE.node
    return costs.result + work.products * costs.product + work.nodes * node
