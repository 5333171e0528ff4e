"""Examining a board part by part. After a fault in one part, the others are still examined."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from pacini_fw import __version__

from ...compiler.bundle import PACKAGE
from ...deploy import wiring
from ...deploy.boards import Board, identify, with_pins
from ...deploy.pins import I2cPins, PanelPins
from ...deploy.sensors.spi import SpiPins
from ...errors import PaciniError
from .. import bare_firmware, checks, detect
from ..facts import facts_of
from ..ports import stopped
from ..repl import BoardError, Repl, script
from . import firmware
from .findings import Finding, fault, note, ok, refusal
from .i2c import examine_bus, judge_identities
from .signals import examine_signal

_RUNTIMES = {"micropython": "MicroPython", "circuitpython": "CircuitPython"}
_LEAST_HEAP = 0.75  # Less than this share of the board file's heap gets a note.
_FLASH_AGAIN = "Flash its model again, which keeps its examples."


def examine(
    port: str, board: Board | None, pins: str | None, sensor: str | None, drive: Path | None
) -> Iterator[Finding]:
    """Yield findings as they are made. Afterwards the board runs its own program again."""
    try:
        with stopped(port) as repl:
            yield from _Examination(repl).findings(board, pins, sensor, drive)
    except PaciniError as error:
        yield refusal(error).about("board")


class _Examination:
    def __init__(self, repl: Repl) -> None:
        self._repl, self._facts, self._held = repl, facts_of(repl), firmware.Held(repl)
        self._staging: str | None = None  # Firmware that is installed only for the check lies here.
        self._has_firmware = False
        self._answering: list[str] = []  # These chips have given their identity.
        self._has_other_sensor = self._needs_a_chip = False

    def findings(
        self, named: Board | None, pins: str | None, sensor: str | None, drive: Path | None
    ) -> Iterator[Finding]:
        runtime = self._judge_runtime()
        yield runtime.about("runtime")
        yield from (finding.about("board") for finding in self._choose_board(named, pins, sensor))
        yield self._judge_heap().about("heap")
        self._choose_sensors(sensor)
        with ExitStack() as stack:
            if runtime.verdict == "ok":
                yield from self._step("firmware", self._provide_firmware(stack, drive))
            else:
                yield note("Signals and the self-test need a later runtime.").about("firmware")
            yield from self._sensors()
            yield from self._step("button", self._button())
            if self._has_firmware:  # This comes last, as it is the likeliest to crash a board.
                yield from self._step("self-test", self._self_test())

    def _step(self, subject: str, findings: Iterator[Finding]) -> Iterator[Finding]:
        """Run one step after a soft reset, which frees the heap and pins. Errors become faults."""
        try:
            checks.start_afresh(self._repl, self._staging)
            yield from (finding.about(subject) for finding in findings)
        except BoardError as error:
            yield fault(f"The board raised {error.cause}.", _remedy_for(error.cause)).about(subject)
        except PaciniError as error:
            yield refusal(error).about(subject)

    def _judge_runtime(self) -> Finding:
        facts = self._facts
        version = ".".join(map(str, facts.version))
        text = f"{_RUNTIMES[facts.runtime]} {version} on {facts.machine or facts.platform}."
        try:
            facts.target(facts.board())
        except PaciniError as error:
            refused = refusal(error)
            return fault(f"{text} {refused.text}", refused.remedy)
        return ok(text)

    def _choose_board(
        self, named: Board | None, pins: str | None, sensor: str | None
    ) -> Iterator[Finding]:
        # Pretend that the runtime is new enough, so that an old one still has its pins checked.
        facts = replace(self._facts, version=(99,))
        try:
            board = facts.board(named)
        except PaciniError as error:
            yield refusal(error)
            board, named = facts.board(), None
        self._board = with_pins(board, pins)
        if not (named or pins) and (pins := _pins_as_flashed(self._held, board)):
            # `with_pins` refuses pins that belong to a driver file which is not known here.
            with suppress(PaciniError):
                self._board = with_pins(board, pins)
                yield note(f"Its model was flashed with {pins}, so those are checked.")
        self._is_known = bool(named or identify(facts.runtime, facts.machine))
        if self._is_known:
            yield ok(f"{board.title}.")
        elif self._board.sensors or sensor == "none":
            yield note("Pacini has no file for this board.")
        else:
            yield fault(
                "Pacini does not know this board's pins, so no sensor is checked.",
                "Give them as in --pins sda=6,scl=7, or name a board file with --board.",
            )

    def _choose_sensors(self, text: str | None) -> None:
        """Choose the sensors to try. Those that the user or the model names must work."""
        board = self._board
        if (named := wiring.sensor_names(text, board)) is None:
            self._tried = list(board.sensors)
            self._expected = [one["driver"] for one in self._held.wirings]
            return
        any_of = detect.chips_of(board) if wiring.leaves_chip_open(text) else {}
        self._tried = [name for name in board.sensors if name in named or name in any_of]
        self._expected = [name for name in named if name not in any_of]
        self._needs_a_chip = any(name in any_of for name in named)

    def _judge_heap(self) -> Finding:
        free_kb, board = self._facts.heap_bytes // 1000, self._board
        # An ESP32, which alone has `native_kb`, grows its heap on demand, so it is not judged.
        if self._is_known and not board.native_kb and free_kb < _LEAST_HEAP * board.heap_kb:
            return note(
                f"{free_kb} kB free, where its board file expects {board.heap_kb} kB.",
                "If models do not fit, see what boot.py keeps, or lower heap_kb.",
            )
        return ok(f"{free_kb} kB free.")

    def _provide_firmware(self, stack: ExitStack, drive: Path | None) -> Iterator[Finding]:
        held, place = self._held, (self._repl, self._facts, self._board, drive)
        if not (held.release or held.problem):
            bare_firmware.install_if_missing(*place)
            yield ok(f"Pacini {__version__} was not there, and is now installed.")
        elif held.release == __version__ and not held.problem:
            reads = " and ".join(f"{w['driver']} at {w['rate_hz']} Hz" for w in held.wirings)
            model = f"Its model has {len(held.labels)} classes, and reads {reads or 'no sensor'}."
            yield ok(f"Pacini {__version__}. {model}")
        else:
            if held.release in (None, __version__):
                yield fault(f"It does not load: {held.problem}.", _FLASH_AGAIN)
            else:
                text = f"Pacini {held.release}. The checks use a copy of {__version__} beside it."
                yield note(text, _FLASH_AGAIN)
            self._staging = stack.enter_context(bare_firmware.lent(*place))
        self._has_firmware = True

    def _sensors(self) -> Iterator[Finding]:
        board, chips = self._board, detect.chips_of(self._board)
        for name in (name for name in self._expected if name not in board.sensors):
            remedy = "Name the board file that has it with --board."
            yield note("It is not checked.", remedy).about(name)
        # Microphones come first, because a missing accelerometer is no fault if one of them works.
        microphones = [name for name in self._tried if board.described(name).kind == "microphone"]
        for name in microphones if self._has_firmware else ():
            yield from self._step(name, self._microphone(name))
        others = [name for name in self._tried if name not in microphones]
        self._has_other_sensor |= any(name not in chips for name in others)
        if on_spi := [name for name in others if name in chips and chips[name].bus is SpiPins]:
            yield from self._step("spi", self._spi(on_spi))
        for bus, names in _buses(board, others).items():
            yield from self._step("i2c", self._bus(bus, names))
        for name in others if self._has_firmware else ():
            if name in self._answering or name not in chips:
                yield from self._step(name, examine_signal(self._repl, board, name))

    def _spi(self, names: list[str]) -> Iterator[Finding]:
        """Ask the chips in `names` for their identity, which is all that SPI can show of a wire."""
        tables = {name: self._board.sensors[name] for name in names}
        answers = detect.answers(self._repl, self._board.model_copy(update={"sensors": tables}))
        self._has_other_sensor = True
        if found := [answer for answer in answers if answer.chip]:
            self._answering += (answer.sensor for answer in found)
            yield ok(f"The {found[0].chip} answers.")
            return
        pins = ", ".join(f"{key} {pin}" for key, pin in tables[names[0]].taken(but="interrupt"))
        yield fault(
            f"No chip that Pacini knows answers on {pins}.",
            "Check its supply. Breakouts often mark sck as SCL, mosi as SDA and miso as SDO.",
        )

    def _bus(self, bus: I2cPins, names: list[str]) -> Iterator[Finding]:
        """Look for the sensors in `names` on one I2C bus. Others that answer are reported too."""
        board, chips = self._board, detect.chips_of(self._board)
        own = [name for name in names if name not in chips]
        # An empty bus is a fault if a chip was asked for, or if the board has no other sensor.
        if self._needs_a_chip:
            needed = not self._answering
        elif self._expected:
            needed = any(name in self._expected for name in names)
        else:
            needed = bool(own) or not (self._has_other_sensor or self._answering)
        self._repl.run(script(f"probe_on_{board.runtime}"))
        if not (addresses := (yield from examine_bus(self._repl, bus, needed))):
            return
        checks.start_afresh(self._repl, self._staging)
        on_bus = {name: board.sensors[name] for name in _buses(board, list(board.sensors))[bus]}
        answers = detect.answers(self._repl, board.model_copy(update={"sensors": on_bus}))
        # Only its own driver can tell whether the user's own chip is there.
        yield from judge_identities(board, addresses, answers, needed and not own)
        found = [answer.sensor for answer in answers if answer.chip]
        self._answering += found
        for name in names if found else ():
            if name in self._expected and name in chips and name not in found:
                yield fault(
                    f"It is expected, but the chip that answers is the {found[0]}.",
                    f"Use --sensor {found[0]}. A model that reads the {name} must be "
                    "flashed again.",
                ).about(name)

    def _microphone(self, name: str) -> Iterator[Finding]:
        findings = list(examine_signal(self._repl, self._board, name))
        faults = [one for one in findings if one.verdict == "fault"]
        if faults and name not in self._expected:
            text = f"Taken as not fitted. {faults[-1].text}"
            yield note(text, f"If it is fitted, check with --sensor {name}.")
            return
        self._has_other_sensor |= not faults
        yield from findings

    def _button(self) -> Iterator[Finding]:
        if not (panel := self._board.panel):
            return
        self._repl.run(script(f"probe_on_{self._board.runtime}"))
        level = self._repl.value(f"level({panel.button!a}, {not panel.pressed_level})")
        if level == panel.pressed_level:
            yield fault(
                f"Pin {panel.button} reads as pressed.",
                "Let go of it. A button with four legs joins them in pairs: turn it a quarter. If "
                f"it rests at {panel.pressed_level}, set pressed_level = {1 - panel.pressed_level} "
                "in a board file.",
            )
        else:
            yield ok(f"Pin {panel.button} reads as not pressed.")

    def _self_test(self) -> Iterator[Finding]:
        kernel, passed = firmware.self_test(self._repl, None if self._staging else self._held.job)
        if passed:
            yield ok(f"The {kernel} kernel computes what the host does.")
        else:
            yield fault(
                f"The {kernel} kernel's integers differ from the host's.",
                "Flash a model, which replaces damaged files and tries slower code. Please report "
                "this with these lines.",
            )


def _buses(board: Board, names: list[str]) -> dict[I2cPins, list[str]]:
    """Those of the named sensors that are on I2C, grouped by the pins of their bus."""
    buses: dict[I2cPins, list[str]] = {}
    for name in names:
        pins = dict(board.sensors[name].taken())
        if board.described(name).bus is I2cPins:
            lines = I2cPins(sda=pins["sda"], scl=pins["scl"], power=pins.get("power"))
            buses.setdefault(lines, []).append(name)
    return buses


def _pins_as_flashed(held: firmware.Held, board: Board) -> str:
    """The pins of the flashed model that differ from the board file's, written as for --pins."""
    parts = [(one, board.sensors.get(one["driver"])) for one in held.wirings]
    differing = {
        key: pin
        for flashed, usual in [*parts, (held.panel or {}, board.panel)]
        for key in (usual.pin_keys if usual else _keys_in(flashed))
        if (pin := flashed.get(key)) is not None and pin != getattr(usual, key, None)
    }
    return ",".join(f"{key}={pin}" for key, pin in differing.items())


def _keys_in(flashed: dict[str, object]) -> tuple[str, ...]:
    return SpiPins.pin_keys if "cs" in flashed else (*I2cPins.pin_keys, *PanelPins.pin_keys)


def _remedy_for(cause: str) -> str:
    if "memory" in cause.lower():
        return "The heap is too small, or boot.py keeps too much of it."
    if cause.startswith("ImportError") or PACKAGE in cause:
        return f"The firmware is incomplete. {_FLASH_AGAIN}"
    if "pin" in cause.lower() or "has no attr" in cause or "in use" in cause:
        return "Check the pins' names against `pacini boards`, and that boot.py leaves them free."
    return "Reset the board and check again. If it remains, please report it with these lines."
