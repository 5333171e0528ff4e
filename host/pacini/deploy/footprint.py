"""What a model asks of a board, and fitting it to one."""

import math
from dataclasses import dataclass, replace

from pacini_fw import limits
from pacini_fw.features.stream import Stream
from pacini_fw.kernels import meter_layout

from ..classifiers import active_in, held_by
from ..compiler import bundle as bundles
from ..compiler.bundle import Bundle
from ..compiler.firmware import native_bytes
from ..compiler.model.meter import meter_tables
from ..compiler.model.source import Setup
from ..compiler.mpy import CompileError
from ..compiler.target import Target
from ..errors import PaciniError
from ..model import Model, NeighboursSpec
from ..model.meter import metered_stream
from .boards import Board
from .load import buffer_s, load_of

# A model is refused above these shares of the processor, of late samples and of the heap. The rest
# of the heap is for garbage and for fragments too small to use.
MOST_LOAD = 0.85
_MOST_LATE = 0.25
_MOST_HEAP_SHARE = {"micropython": 0.87, "circuitpython": 0.84}
# A trained alarm needs no room for examples. It may take the first share while it watches, and the
# second while it learns, since it seldom does and watches on if that fails.
_MOST_SHARES_FOR_AN_ALARM = 0.87, 0.95
# Past this share of the heap no example would fit, so a CircuitPython board leaves teaching out.
_MOST_SHARE_WITH_TEACHING = 0.82
# A viper forest loads in one piece, so it is used only where the heap stays below this share.
_MOST_SHARE_WITH_VIPER_FOREST = 0.65

# These are the bytes of heap that each part of the firmware takes on the emulated Pico, before any
# model or driver. `tools/bench.py` checks their sums.
_ENGINE_BYTES = {"thumb": 68_000, "viper": 86_000, "portable": 66_000}
_NATIVE_BYTES = 26_000  # An ESP32 keeps this much of the viper engine outside its heap.
_CONTROLS_BYTES = 13_000  # The controls are loaded once a setting is changed or a command comes.
_TEACHING_BYTES = 19_000  # This figure includes the commands.
_LOOKOUT_BYTES = 4_000  # The lookout decides if all is well. Alarms and watchdogs load it.
_WATCH_BYTES = 11_500
_JOURNAL_BYTES = 10_000
_METER_BYTES = 6_500  # A meter's code takes this much beside its arrays.
_LEARNER_BYTES = 5_500
_GATE_BYTES = 2_000
_LISTENER_BYTES = 8_000  # A network's code and bands take this much beside its tables.
_BATTERY_BYTES = 6_000
# CircuitPython loads the engine, the controls, the commands and teaching from the start.
_CIRCUITPYTHON_BYTES = 92_000
_CIRCUITPYTHON_TEACHING_BYTES = 15_000

# littlefs stores a file in whole blocks, each of which loses some bytes to a link. A file of up to
# _INLINE_BYTES is stored within its folder's blocks, and takes none of its own.
_BLOCK_BYTES, _LINK_BYTES, _INLINE_BYTES = 4096, 8, 512


class MisfitError(PaciniError):
    """The model is too slow or too large for the board."""

    def __init__(self, problem: str, is_slow: bool) -> None:
        super().__init__(f"{problem} `pacini train --board` makes a model that fits.")
        self.problem, self.is_slow = problem, is_slow


@dataclass(frozen=True)
class Footprint:
    """The time and memory that a model is expected to take on a board."""

    board: Board
    load: float  # The processor is busy for this share of the time; with events, between them.
    peak_load: float  # This is the load during an event.
    pause_s: float  # The sensors go unread for at most this long.
    ram_bytes: int
    most_ram_bytes: int  # The board takes this much once it has been taught, or sent a command.
    flash_bytes: int
    late_share: float = 0  # This share of a polled sensor's samples is taken late.

    @property
    def measured(self) -> bool:
        """Whether this board is the Pico, on whose emulator the figures were measured."""
        return self.board.title == "Raspberry Pi Pico"

    def __str__(self) -> str:
        source = "calculated" if self.measured else "a rough estimate, from figures for the Pico"
        during = most = ""
        if self.peak_load > self.load:
            during = f" ({self.peak_load:.1%} during an event)"
        if self.most_ram_bytes > self.ram_bytes:
            most = f" ({self.most_ram_bytes / 1000:.0f} with teaching and commands)"
        return (
            f"On the {self.board.title}: {self.load:.1%} load{during}, "
            f"{self.ram_bytes / 1000:.0f} kB of RAM{most} "
            f"and {self.flash_bytes / 1000:.0f} kB of flash ({source})."
        )


def fit(
    model: Model, board: Board, setup: Setup, target: Target | None = None
) -> tuple[Bundle, Footprint]:
    """Compile a model for a board, with its forest as viper if that fits. Raises MisfitError.

    An alarm that fits no other way goes without its quantities, and then without its journal. The
    bundle's `uses` tells. A velocity limit needs the quantities, and a held alarm the journal.
    """
    try:
        return _fit_whole(model, board, setup, target or board.target)
    except MisfitError as error:
        if setup.has_meter(model) and not setup.alarm.velocity_limit:
            return fit(model, board, replace(setup, meter=False), target)
        if setup.journal and model.can_watch and not (error.is_slow or setup.alarm.holds):
            return fit(model, board, replace(setup, journal=False), target)
        raise


def _fit_whole(
    model: Model, board: Board, setup: Setup, target: Target
) -> tuple[Bundle, Footprint]:
    bundle = _with_viper_forest(model, target, setup) or bundles.build(model, target, setup, False)
    found = footprint(model, board, setup, bundle)
    is_tight = found.most_ram_bytes > _MOST_SHARE_WITH_TEACHING * target.heap_bytes
    if target.runtime == "circuitpython" and is_tight and setup.teaching and not model.can_watch:
        return fit(model, board, replace(setup, teaching=False), target)
    name = f"{board.title} under CircuitPython" if board.runtime == "circuitpython" else board.title
    if found.peak_load > MOST_LOAD:
        hint = " Its file names no architecture, so its code is bytecode: add one."
        is_bytecode = target.runtime == "micropython" and not target.architecture
        raise MisfitError(
            f"The {name} cannot keep up: the model needs {found.peak_load * board.clock_mhz:.0f} "
            f"million cycles a second, {found.peak_load:.0%} of what it has."
            + (hint if is_bytecode else ""),
            is_slow=True,
        )
    for wiring in setup.sensors:
        lasts_s, pause = buffer_s(wiring), f"a window holds it for {1000 * found.pause_s:.0f} ms"
        if wiring.sensor.is_polled and (found.late_share > _MOST_LATE or found.pause_s > lasts_s):
            fate = "late or lost" if found.pause_s > lasts_s else "late"
            raise MisfitError(
                f"The {name} cannot poll the {wiring['driver']} at {wiring['rate_hz']} Hz: "
                f"{pause}, so {found.late_share:.0%} of the samples would be {fate}.",
                is_slow=True,
            )
        if found.pause_s > lasts_s:
            raise MisfitError(
                f"The {name} cannot keep up: {pause}, and the {wiring['driver']}'s buffer lasts "
                f"{1000 * lasts_s:.0f} ms.",
                is_slow=True,
            )
    share = most_share = _MOST_HEAP_SHARE[target.runtime]
    if model.job == "alarm":
        share, most_share = _MOST_SHARES_FOR_AN_ALARM
    if (
        found.ram_bytes > share * target.heap_bytes
        or found.most_ram_bytes > most_share * target.heap_bytes
        or found.flash_bytes > 1024 * board.flash_kb
    ):
        raise MisfitError(
            f"The model does not fit the {name}: it needs {found.most_ram_bytes // 1000} kB of "
            f"RAM and {found.flash_bytes // 1000} kB of flash, and may take "
            f"{share:.0%} of a heap of {target.heap_bytes // 1000} kB.",
            is_slow=False,
        )
    return bundle, found


def footprint(model: Model, board: Board, setup: Setup, bundle: Bundle) -> Footprint:
    """What this compiled model is expected to take on the board, whether or not it fits."""
    load = load_of(model, board, setup, bundle)
    ram, most_ram = _ram_bytes(model, bundle, setup, with_forest=active_in(model).is_loaded_late)
    return Footprint(
        board,
        load.usual,
        load.peak,
        load.pause_s,
        ram,
        most_ram,
        _flash_bytes(bundle),
        load.late_share,
    )


def _with_viper_forest(model: Model, target: Target, setup: Setup) -> Bundle | None:
    if not target.architecture:
        return None
    try:
        bundle = bundles.build(model, target, setup, viper_forest=True)
    except CompileError:  # A tree is longer than the architecture's branches can reach.
        return None
    if target.native_bytes is not None:
        trees = (len(bundle.files[f"{name}.mpy"]) for name in ("model_trees", "model_forest"))
        fits = native_bytes(target, bundle.uses) + sum(trees) <= target.native_bytes
    else:
        _, most_ram = _ram_bytes(model, bundle, setup, with_forest=True)
        fits = most_ram <= _MOST_SHARE_WITH_VIPER_FOREST * target.heap_bytes
    return bundle if fits else None


def _flash_bytes(bundle: Bundle) -> int:
    """The flash that littlefs uses: the files' blocks, four for each folder and two more."""
    files = (file for file in bundle.files.values() if len(file) > _INLINE_BYTES)
    blocks = sum(math.ceil(len(file) / (_BLOCK_BYTES - _LINK_BYTES)) for file in files)
    folders = 1 + len({name.rpartition("/")[0] for name in bundle.files})
    return _BLOCK_BYTES * (blocks + 4 * folders + 2)


def _ram_bytes(model: Model, bundle: Bundle, setup: Setup, with_forest: bool) -> tuple[int, int]:
    """The heap in use at the start, and after MicroPython has loaded every part it defers."""
    is_compiled = bundle.target.runtime == "micropython"
    total = _ENGINE_BYTES[bundle.target.kernel] if is_compiled else _CIRCUITPYTHON_BYTES
    if bundle.target.native_bytes and bundle.target.kernel == "viper":
        total -= _NATIVE_BYTES
    total += _state_bytes(model)
    taught = _search_bytes(model.reference) if model.reference else 0
    of_examples = _search_bytes(model.neighbours) + _rows_bytes(model)
    if model.spots_events:
        taught += of_examples
    else:
        total += of_examples
    total += sum(wiring.sensor.heap_bytes(wiring["rate_hz"]) for wiring in setup.sensors)
    loaded = ("model_trees", "model_forest") if with_forest else ("model_trees",)
    code = sum(len(file) for name, file in bundle.files.items() if name.startswith(loaded))
    total += code if is_compiled else code // 5  # Source shrinks when it is compiled.
    if setup.battery:
        total += _BATTERY_BYTES
    if model.can_watch or setup.watchdog:
        total += _LOOKOUT_BYTES
    # On CircuitPython there is no journal unless the user has made the drive writable.
    if setup.journal and setup.must_watch(model) and is_compiled:
        total += _JOURNAL_BYTES
    if setup.has_meter(model):
        total += _meter_bytes(model)
    if not setup.teaching:
        total -= _CIRCUITPYTHON_TEACHING_BYTES
        return total, total
    most = total + taught + (_CONTROLS_BYTES + _TEACHING_BYTES if is_compiled else 0)
    most += _LEARNER_BYTES if model.job == "alarm" else 0
    is_hurried = any(1000 * buffer_s(one) < limits.LOADING_MS for one in setup.sensors)
    if not is_compiled or (model.alarm and model.alarm.learned) or is_hurried:
        return most, most
    has_controls = with_forest or model.stride > 1 or setup.smooth or setup.regulate
    return (total + _CONTROLS_BYTES if has_controls else total), most


def _state_bytes(model: Model) -> int:
    total = sum(one.table_bytes(model) for one in held_by(model).values())
    total += model.ranges.size if model.ranges else 0
    total += _LISTENER_BYTES if model.network else 0
    for stream in model.frontend.streams:
        if stream.gate:
            total += _GATE_BYTES
        else:
            built = Stream(**model.frontend.arguments(stream))
            sums = len(built.window.hop) * (3 + model.frontend.hops)
            total += 4 * (len(built.bank.state) + sums + 10 * len(built.features))
    if model.job == "alarm":
        centres = len(model.frontend.feature_names()) * len(model.neighbours.examples)
        total += _WATCH_BYTES + 4 * centres
    return total


def _meter_bytes(model: Model) -> int:
    stream = model.frontend.streams[metered_stream(model) or 0]
    tables = meter_tables(stream, model.frontend.hops)
    # It has a table of cosines, two rows to work in, and one for each span of each axis.
    rows: int = 3 + tables["meter"][meter_layout.AXES] * tables["meter"][meter_layout.SPANS]
    return _METER_BYTES + 4 * len(tables["meter"]) + 2 * rows * len(tables["cosines"])


def _rows_bytes(model: Model) -> int:
    gate, width = model.frontend.gate, model.frontend.streams[0].width
    return 2 * gate.most_hops * gate.row_size(width) if gate else 0


def _search_bytes(knn: NeighboursSpec) -> int:
    inputs, values = len(knn.whitening.inputs), len(knn.examples) * knn.whitening.dimensions
    return 2 * (values + len(knn.whitening.matrix) * inputs) + 16 * inputs
