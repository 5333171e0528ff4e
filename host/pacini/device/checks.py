"""What `flash` makes sure of on the board before it is done."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pacini_fw import selftest

from ..classifiers import active_in, held_by
from ..compiler.bundle import PACKAGE
from ..deploy.deployment import Deployment
from ..errors import PaciniError
from ..hosted import runner
from ..recordings.clips import RATE_TOLERANCE
from .link import Link
from .repl import BoardError, NoAnswerError, Repl

_REPORT = "Update its MicroPython or CircuitPython, and report this if it remains."
# The trial start must do without this much heap, since no two starts lay the heap out alike.
_SPARE_BYTES = 4096
STARTING_S = 120
# After this, a program on trial moves none of the user's pins and adds nothing to the journal.
LEAVE_NO_TRACE = "pacini.panel = None; pacini.no_journal = 'it is on trial'"
_NO_PINS = re.compile("import name Pin|attribute 'Pin'")
# CircuitPython's pins are attributes of its module `board`, so a wrong name is a missing attribute.
_WRONG_PIN = re.compile("pin|'board'|'module' object has no attr", re.IGNORECASE)


class CodeError(PaciniError):
    """The code failed on the board in a way that slower code might not. `fault` says how."""

    def __init__(self, fault: str, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def start_afresh(repl: Repl, staging: str | None) -> None:
    """Soft-reset. Imports then find the staged or live package, even if boot.py loaded another."""
    repl.enter()
    repl.run(
        f"import sys; sys.path[:0] = {[staging] if staging else []!a}\n"
        f"[sys.modules.pop(name) for name in list(sys.modules) if name.startswith({PACKAGE!a})]"
    )


def load(repl: Repl, staging: str | None = None, self_test_first: bool = False) -> None:
    """Load the board's program as `pacini`, on a fresh heap and with no taught examples.

    It also imports all that the loop would. Raises CodeError if the program fails or does not fit.
    """
    start_afresh(repl, staging)
    with _blaming_the_code():
        if self_test_first:
            # A board that compiles the self-test needs room for that, before the model fills it.
            repl.run(f"import {PACKAGE}.selftest")
        repl.run(f"import {PACKAGE}; pacini = {PACKAGE}.load('/.pacini-none')")
        repl.run("pacini.load_all()")
        # A board that is short of memory starts all the same, without its forest.
        if "out of memory" in repl.value("[notice['event'] for notice in pacini.events]"):
            raise _too_large()


def self_test(repl: Repl, deployment: Deployment) -> tuple[str, list[str]]:
    """Return the kernel's name and notes. Raises CodeError if a checksum is not the host's."""
    model = deployment.model
    with _blaming_the_code():
        repl.run(f"from {PACKAGE}.selftest import checksum")
        kernel, capacity = repl.value("list(map(pacini.status().get, ('kernel', 'capacity')))")
        # A classifier that is not active need not fit, unless a smaller form of it is left to try.
        needed = active_in(model).is_loaded_late or deployment.bundle.viper_forest
        late = (name for name, one in held_by(model).items() if one.is_loaded_late)
        too_large = [] if needed else [name for name in late if not _loads(repl, name)]
        answer = repl.value(f"checksum(pacini, {not too_large})")
    on_host = runner.start(model, runner.RunOptions(meter=deployment.setup.meter))
    if answer != selftest.checksum(on_host, not too_large):
        raise CodeError(
            "failed the self-test",
            f"The self-test failed: the board's integers differ from the host's. {_REPORT}",
        )
    news = [f"It has room for {capacity or 'no'} taught examples."]
    for name in too_large:
        news.append(f"It has no memory to switch to the {name}, which this model does not use.")
    return kernel, news


def start(repl: Repl, staging: str | None = None) -> None:
    """Run the program as a restart will, in less heap. Raises CodeError unless it answers."""
    start_afresh(repl, staging)
    with _blaming_the_code():
        repl.run(f"_spare = bytearray({_SPARE_BYTES})")
        repl.run(f"import {PACKAGE}; pacini = {PACKAGE}.load(); {LEAVE_NO_TRACE}")
        repl.start("pacini.run()")
    link = Link(repl.transport.serial)
    if link.peek(STARTING_S):
        return
    if "memory" in link.last_error.lower():
        raise _too_large()
    said = f" It last said: {link.last_error!r}." if link.last_error else ""
    raise CodeError("did not start", f"The program did not answer once it was started.{said}")


def check_sensors(repl: Repl, deployment: Deployment, staging: str | None = None) -> list[str]:
    """Measure each sensor's true rate, and refuse a wrong one. Returns what to tell the user."""
    news, model = [], deployment.model
    start_afresh(repl, staging)  # The self-test may have left little memory.
    for wiring, stream in zip(deployment.setup.sensors, model.frontend.streams, strict=False):
        repl.run(f"from {PACKAGE}.service import measure")
        rate_hz, problem = repl.value(f"measure({wiring!a})")
        name = wiring["driver"]
        if problem and "too long to poll" in problem:
            raise PaciniError(f"{problem}, with --rate or by training with --model-rate.")
        if not rate_hz or problem:
            news.append(
                f"The {name} is not working: {problem or 'no samples came'}. The board will keep "
                "looking for it. `pacini check` says why."
            )
        elif model.labels and abs(rate_hz / stream.rate_hz - 1) > RATE_TOLERANCE:
            raise PaciniError(
                f"This {name} samples at {rate_hz:.4g} Hz, and the model is for "
                f"{stream.rate_hz:g} Hz. Train again with --model-rate {rate_hz:.4g}."
            )
        else:
            news.append(f"The {name} samples at {rate_hz:.4g} Hz.")
    return news


def _loads(repl: Repl, classifier: str) -> bool:
    try:
        repl.run(f"pacini.set_classifier({classifier!a})")
    except BoardError as error:
        if "memory" not in error.cause.lower():
            raise
        return False
    return True


@contextmanager
def _blaming_the_code() -> Iterator[None]:
    try:
        yield
    except NoAnswerError as error:
        raise CodeError("crashed the board", str(error)) from None
    except BoardError as error:
        if "memory" in error.cause.lower():
            raise _too_large() from None
        raised = f"raised {error.cause}"
        if _NO_PINS.search(error.cause):
            remedy = "The virtual board has no pins, so leave --board and --pins out."
            raise PaciniError(f"The board {raised}. {remedy}") from None
        if _WRONG_PIN.search(error.cause):
            raise PaciniError(f"The board {raised}. Check its file's pins.") from None
        raise CodeError(raised, f"The board {raised} ({error.place}). {_REPORT}") from None


def _too_large() -> CodeError:
    return CodeError(
        "did not fit the board's memory",
        "The model does not fit the board's memory. Train with fewer classes or --columns.",
    )
