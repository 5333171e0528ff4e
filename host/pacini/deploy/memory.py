"""How much heap and flash a compiled model takes on a board."""

import math

from pacini_fw import limits
from pacini_fw.features.stream import Stream

from ..classifiers import held_by
from ..compiler.bundle import Bundle
from ..compiler.model.meter import meter_size, points_and_shifts
from ..compiler.model.source import Setup
from ..model import Model, NeighboursSpec
from ..model.meter import axes_of, metered_stream
from .load import buffer_s

# These are the bytes of heap that each part of the firmware takes on the emulated Pico, before any
# model or driver. `tools/bench.py` checks their sums.
_ENGINE_BYTES = {"thumb": 59_500, "viper": 76_500, "portable": 59_500}
_NATIVE_BYTES = 26_000  # An ESP32 keeps this much of the viper engine outside its heap.
_BUILDING_BYTES = 20_000  # The start-up code takes this much, with the gaps that it leaves.
_SETTINGS_BYTES = 9_000
_COMMANDS_BYTES = 13_500
_TEACHING_BYTES = 19_000
_LOOKOUT_BYTES = 5_000  # The lookout decides if all is well. Alarms and watchdogs load it.
_WATCH_BYTES = 10_000
_JOURNAL_BYTES = 10_000
_METER_BYTES = 6_000  # A meter's code takes this much beside its arrays.
_LEARNER_BYTES = 6_000
_NAMES_BYTES = 8_000  # With all of an alarm's parts, MicroPython doubles its table of names.
_GATE_BYTES = 2_000
_FEATURE_BYTES = 22  # A feature has a record, a value and a share of the small tables.
_LISTENER_BYTES = 8_000  # A network's code and bands take this much beside its tables.
_BATTERY_BYTES = 6_000
# CircuitPython loads the engine, the controls, the commands and teaching from the start.
_CIRCUITPYTHON_BYTES = 92_000
_CIRCUITPYTHON_TEACHING_BYTES = 15_000
_CIRCUITPYTHON_WATCH_BYTES = 11_500

# littlefs stores a file in whole blocks, each of which loses some bytes to a link. A file of up to
# _INLINE_BYTES is stored within its folder's blocks, and takes none of its own.
_BLOCK_BYTES, _LINK_BYTES, _INLINE_BYTES = 4096, 8, 512


def flash_bytes(bundle: Bundle) -> int:
    """The flash that littlefs uses: the files' blocks, four for each folder and two more."""
    files = (file for file in bundle.files.values() if len(file) > _INLINE_BYTES)
    blocks = sum(math.ceil(len(file) / (_BLOCK_BYTES - _LINK_BYTES)) for file in files)
    folders = 1 + len({name.rpartition("/")[0] for name in bundle.files})
    return _BLOCK_BYTES * (blocks + 4 * folders + 2)


def ram_bytes(model: Model, bundle: Bundle, setup: Setup, with_forest: bool) -> tuple[int, int]:
    """The heap in use while the model runs, and the most that it ever has in use."""
    total = _state_bytes(model, setup)
    taught = _search_bytes(model.reference) if model.reference else 0
    of_examples = _search_bytes(model.neighbours) + _rows_bytes(model)
    if model.spots_events:
        taught += of_examples
    else:
        total += of_examples
    loaded = ("model_trees", "model_forest") if with_forest else ("model_trees",)
    code = {name: len(file) for name, file in bundle.files.items() if name.startswith(loaded)}
    if bundle.target.runtime == "circuitpython":
        total += _CIRCUITPYTHON_BYTES + sum(code.values()) // 5  # Compiling shrinks the source.
        total += _CIRCUITPYTHON_WATCH_BYTES if model.job == "alarm" else 0
        total += _LEARNER_BYTES if model.job == "alarm" and setup.teaching else 0
        total += taught if setup.teaching else -_CIRCUITPYTHON_TEACHING_BYTES
        return total, total
    total += _ENGINE_BYTES[bundle.target.kernel]
    if bundle.target.native_bytes and bundle.target.architecture:
        total -= _NATIVE_BYTES
        total += 0 if bundle.viper_forest else code.get("model_forest.mpy", 0)
    else:
        total += sum(code.values())
    return _as_parts_load(model, setup, total, taught, with_forest)


def _as_parts_load(
    model: Model, setup: Setup, core: int, taught: int, with_forest: bool
) -> tuple[int, int]:
    """The figures of `ram_bytes` on MicroPython, which loads each part at its first use."""
    if with_forest or model.stride > 1 or setup.smooth or setup.regulate:
        core += _SETTINGS_BYTES
    watch = _WATCH_BYTES if model.can_watch else 0
    journal = _JOURNAL_BYTES if model.can_watch and setup.journal else 0
    built = core + (watch if model.job == "alarm" else 0)
    usual = built + (journal if setup.must_watch(model) else 0)
    if not setup.teaching:
        return usual, max(built + _BUILDING_BYTES, usual + _COMMANDS_BYTES)
    most = core + watch + journal + _COMMANDS_BYTES + _TEACHING_BYTES + taught
    most += _LEARNER_BYTES if model.can_watch else 0
    most += _NAMES_BYTES if journal and setup.has_meter(model) else 0
    if any(1000 * buffer_s(one) < limits.LOADING_MS for one in setup.sensors):
        usual = most if model.labels else usual + _COMMANDS_BYTES + _TEACHING_BYTES
    elif model.alarm and model.alarm.learned:
        usual = most - _COMMANDS_BYTES
    return usual, most


def _state_bytes(model: Model, setup: Setup) -> int:
    """What the model and its sensors take on any runtime, apart from its examples and trees."""
    total = sum(one.table_bytes(model) for one in held_by(model).values())
    total += sum(wiring.sensor.heap_bytes(wiring["rate_hz"]) for wiring in setup.sensors)
    total += model.ranges.size if model.ranges else 0
    total += _LISTENER_BYTES if model.network else 0
    total += _BATTERY_BYTES if setup.battery else 0
    total += _LOOKOUT_BYTES if model.can_watch or setup.watchdog else 0
    total += _meter_bytes(model) if setup.has_meter(model) else 0
    for stream in model.frontend.streams:
        if stream.gate:
            total += _GATE_BYTES
        else:
            built = Stream(**model.frontend.arguments(stream))
            sums = len(built.window.hop) * (3 + model.frontend.hops)
            total += 4 * (len(built.bank.state) + sums) + _FEATURE_BYTES * len(built.features)
    if model.job == "alarm":
        total += 4 * len(model.frontend.feature_names()) * len(model.neighbours.examples)
    return total


def _meter_bytes(model: Model) -> int:
    stream, hops = model.frontend.streams[metered_stream(model) or 0], model.frontend.hops
    axes, (points, spans) = len(axes_of(stream)), points_and_shifts(hops * stream.hop_frames)
    # It has a table of cosines, two rows to work in, and one for each span of each axis.
    return _METER_BYTES + 4 * meter_size(axes, hops) + 2 * points * (3 + axes * len(spans))


def _rows_bytes(model: Model) -> int:
    gate, width = model.frontend.gate, model.frontend.streams[0].width
    return 2 * gate.most_hops * gate.row_size(width) if gate else 0


def _search_bytes(knn: NeighboursSpec) -> int:
    inputs, values = len(knn.whitening.inputs), len(knn.examples) * knn.whitening.dimensions
    return 2 * (values + len(knn.whitening.matrix) * inputs) + 16 * inputs
