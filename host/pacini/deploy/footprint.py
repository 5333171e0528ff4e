"""What a model asks of a board, and fitting it to one."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ..classifiers import active_in
from ..compiler import bundle as bundles
from ..compiler.bundle import Bundle
from ..compiler.model.source import Setup
from ..compiler.mpy import CompileError
from ..compiler.target import Target
from ..errors import PaciniError
from ..model import Model
from .boards import Board
from .load import buffer_s, load_of
from .memory import flash_bytes, ram_bytes

# A model is refused above these shares of the processor, of late samples and of the heap. The rest
# of the heap is for garbage and for fragments too small to use.
MOST_LOAD = 0.85
_MOST_ESP32_LOAD = 0.65  # Its load counts instructions, and some take more than a cycle.
_MOST_LATE = 0.25
_MOST_HEAP_SHARE = {"micropython": 0.87, "circuitpython": 0.84}
_COMPILING_BYTES = 20_800  # CircuitPython needs this much to spare, however small its heap is.
# A board that watches needs no room for examples. It may take the first share while it watches, and
# the second while it learns, since it seldom does and watches on if that fails.
_MOST_SHARES_FOR_AN_ALARM = 0.87, 0.95
# Past this share of the heap no example would fit, so teaching is left out where it can be.
_MOST_SHARE_WITH_TEACHING = {"micropython": 0.82, "circuitpython": 0.79}
# A viper forest loads in one piece, so it is used only where the heap stays below this share.
_MOST_SHARE_WITH_VIPER_FOREST = 0.65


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
    has_teaching: bool = True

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
            parts = "teaching and commands" if self.has_teaching else "commands"
            most = f" ({self.most_ram_bytes / 1000:.0f} with {parts})"
        return (
            f"On the {self.board.title}: {self.load:.1%} load{during}, "
            f"{self.ram_bytes / 1000:.0f} kB of RAM{most} "
            f"and {self.flash_bytes / 1000:.0f} kB of flash ({source})."
        )


def fit(
    model: Model, board: Board, setup: Setup, target: Target | None = None
) -> tuple[Bundle, Footprint]:
    """Compile a model for a board, with its forest as viper if that fits. Raises MisfitError.

    A model that fits no other way goes without parts, as the bundle's `uses` and the footprint's
    `has_teaching` tell.
    """
    target = target or board.target
    *wishes, least = _setups_to_try(model, setup, target)
    for wish in wishes:
        with suppress(MisfitError):
            return _fit_whole(model, board, wish, target)
    return _fit_whole(model, board, least, target)


def _setups_to_try(model: Model, setup: Setup, target: Target) -> list[Setup]:
    """The quantities are given up first, then teaching, and the journal last.

    A velocity limit needs the quantities, and a held alarm the journal.
    """

    def choices(is_wanted: bool, can_go: bool) -> tuple[bool, ...]:
        return (True, False) if is_wanted and can_go else (is_wanted,)

    return [
        replace(setup, journal=journal, teaching=teaching, meter=meter)
        for journal in choices(setup.journal, model.can_watch and not setup.alarm.holds)
        for teaching in choices(setup.teaching, _can_do_without_teaching(model, target))
        for meter in choices(setup.meter, setup.has_meter(model) and not setup.alarm.velocity_limit)
    ]


def _fit_whole(
    model: Model, board: Board, setup: Setup, target: Target
) -> tuple[Bundle, Footprint]:
    bundle = _with_viper_forest(model, target, setup) or bundles.build(model, target, setup, False)
    found = footprint(model, board, setup, bundle)
    name = f"{board.title} under CircuitPython" if board.runtime == "circuitpython" else board.title
    if found.peak_load > (_MOST_ESP32_LOAD if board.native_kb else MOST_LOAD):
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
    if target.runtime == "circuitpython":
        share = most_share = min(share, 1 - _COMPILING_BYTES / bundle.heap_bytes)
    # An ESP32's heap does not fail when it is full, but grows at the expense of Wi-Fi.
    can_learn = model.job == "alarm" or (model.can_watch and target.runtime == "micropython")
    if can_learn and setup.teaching and not board.radio_kb:
        share, most_share = _MOST_SHARES_FOR_AN_ALARM
    elif setup.teaching and _can_do_without_teaching(model, target):
        most_share = min(share, _MOST_SHARE_WITH_TEACHING[target.runtime])
    if (
        found.ram_bytes > share * bundle.heap_bytes
        or found.most_ram_bytes > most_share * bundle.heap_bytes
        or found.flash_bytes > 1024 * board.flash_kb
    ):
        raise MisfitError(
            f"The model does not fit the {name}: it needs {found.most_ram_bytes // 1000} kB of "
            f"RAM and {found.flash_bytes // 1000} kB of flash, and may take "
            f"{share:.0%} of a heap of {bundle.heap_bytes // 1000} kB."
            + (" If it will not use Wi-Fi, give --no-wifi." if board.radio_kb else ""),
            is_slow=False,
        )
    return bundle, found


def _can_do_without_teaching(model: Model, target: Target) -> bool:
    if target.runtime == "circuitpython":
        return not model.can_watch
    needs_learner = model.alarm and model.alarm.learned
    return bool(target.native_bytes and model.labels and not needs_learner)


def footprint(model: Model, board: Board, setup: Setup, bundle: Bundle) -> Footprint:
    """What this compiled model is expected to take on the board, whether or not it fits."""
    load = load_of(model, board, setup, bundle)
    ram, most_ram = ram_bytes(model, bundle, setup, with_forest=active_in(model).is_loaded_late)
    return Footprint(
        board,
        load.usual,
        load.peak,
        load.pause_s,
        ram,
        most_ram,
        flash_bytes(bundle),
        load.late_share,
        setup.teaching,
    )


def _with_viper_forest(model: Model, target: Target, setup: Setup) -> Bundle | None:
    if not target.architecture:
        return None
    try:
        bundle = bundles.build(model, target, setup, viper_forest=True)
    except CompileError:  # A tree is longer than the architecture's branches can reach.
        return None
    _, most_ram = ram_bytes(model, bundle, setup, with_forest=True)
    share = _MOST_SHARE_WITH_VIPER_FOREST
    if target.native_bytes:  # The forest lies outside the heap, which was planned so much smaller.
        share = _MOST_SHARE_WITH_TEACHING[target.runtime]
    return bundle if most_ram <= share * bundle.heap_bytes else None
