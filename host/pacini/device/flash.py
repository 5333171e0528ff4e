"""What `flash` does, on either runtime."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mpremote.transport_serial import SerialTransport

from ..deploy.boards import Board
from ..deploy.choices import Choices
from ..deploy.deployment import Deployment, DeployOptions, deploy
from ..deploy.noise import noise_news
from ..deploy.wiring import leaves_chip_open
from ..errors import PaciniError
from ..hosted.runner import inputs_of
from ..model import Model
from ..model.examples import Lesson, total
from ..training.blank import model_or_blank
from . import checks, detect, drive, kept, store
from .facts import Facts, facts_of
from .fallback import Fallback
from .install import Installer
from .link import Link
from .mounted import MountedDrive
from .repl import Repl, borrowed


def _refuse(lessons: list[Lesson]) -> None:
    raise PaciniError("The board holds taught examples that do not suit this model.")


@dataclass(frozen=True)
class Request:
    """What the user asked `flash` for. With no model, the board gets a blank one."""

    model: Model | None
    board: Board | None = None
    options: DeployOptions = field(default_factory=DeployOptions)
    drive: Path | None = None
    replace_main: bool = False
    # Returns only if the board may lose these, which it is up to the caller to save.
    give_up: Callable[[list[Lesson]], None] = _refuse
    pins: str | None = None  # as --pins
    # None keeps what the board had.
    watchdog: bool | None = None
    locked: bool | None = None


@dataclass(frozen=True)
class Flashed:
    """What was put on the board, which files had to be sent, and what to tell the user."""

    deployment: Deployment
    sent: list[str]
    running: bool  # False where the user's own main program was kept
    kernel: str | None  # None where there was no port to test through
    news: list[str]


def flash(transport: SerialTransport | None, request: Request) -> Flashed:
    """Compile, copy, test and start a model. With no transport, only copy it to a drive."""
    if transport is None:
        return _without_a_port(request)
    with borrowed(transport) as repl:
        facts = facts_of(repl)
        before = kept.choices_on(repl, facts.board(None, needs_pins=False))
        board, request, keeping = _carried_over(facts, request, before)
        found = list[str]()
        if _needs_a_chip(board, request):
            board, found = detect.fitted(repl, board)
        plan = _plan(facts, board, request)
        model = plan.deployment.model
        lessons = store.pull(repl)
        stale = store.unsuited(lessons, model)
        if plan.deployment.setup.locked and not model.labels and len(stale) == len(lessons):
            raise PaciniError(
                "A blank board that has learned nothing could never watch with its learning "
                "locked. Give the MODEL; or flash with --allow-learning, and lock it later."
            )
        if stale:
            request.give_up(stale)
        install = _on_circuitpython if facts.runtime == "circuitpython" else _on_micropython
        done = install(repl, plan, request)
        done.news[:0] = keeping + found + noise_news(done.deployment)
        if stale:
            repl.enter()
            store.drop_unsuited(repl)
    if done.running:
        status = Link(transport.serial).greet(checks.STARTING_S)
        if status["model"] != model.fingerprint():
            raise PaciniError("The board started another model. Check what its boot.py does.")
        left_out = status["left_out"]
        if left_out is None:  # The board could not even read its store.
            left_out = total(lessons) - total(stale)
        if left_out:
            done.news.append(
                f"{left_out} taught examples found no memory beside this model. They "
                "stay in the store, unused."
            )
    return done


def _carried_over(
    facts: Facts, request: Request, before: Choices
) -> tuple[Board, Request, list[str]]:
    """The board's wiring, the request with what it keeps from `before`, and news of that."""
    if request.drive and facts.runtime != "circuitpython":
        raise PaciniError("The board on that port does not run CircuitPython. Leave --drive out.")
    described = request.board or before.board()
    board = facts.wired(described, request.pins, needs_pins=request.options.sensor != "none")
    choices = Choices.of(
        board if described or request.pins else None,
        before.watchdog if request.watchdog is None else request.watchdog,
        before.locked if request.locked is None else request.locked,
    )
    news = []
    if described and not request.board:
        news.append(f"It keeps the wiring that it had{_outputs(board)}. --board sets it anew.")
    else:
        news += _changed_outputs((before.tables or {}).get("panel", {}), board)
    if choices.watchdog and request.watchdog is None:
        news.append("It keeps its watchdog. --no-watchdog turns that off.")
    if choices.locked and request.locked is None:
        news.append("Its learning stays locked. --allow-learning unlocks it.")
    return board, replace(request, options=replace(request.options, choices=choices)), news


def _changed_outputs(panel_before: dict[str, object], board: Board) -> list[str]:
    now = {key: value for key, value in board.panel or () if value is not None}
    return [
        f"It had {key}={old}, and with this --board it has {now.get(key, 'none')}."
        for key in ("alarm", "alarm_level", "buzzer")
        if (old := panel_before.get(key)) not in (None, now.get(key))
    ]


def _outputs(board: Board) -> str:
    pins = dict(board.panel.taken()) if board.panel else {}
    named = [f"the {key} on pin {pins[key]}" for key in ("alarm", "buzzer") if key in pins]
    return f", with {' and '.join(named)}" if named else ""


def _needs_a_chip(board: Board, request: Request) -> bool:
    """Whether the model will read one of the board's I2C chips, and the user did not say which."""
    if not leaves_chip_open(request.options.sensor):
        return False
    inputs = inputs_of(request.model.frontend) if request.model else None
    chips = detect.chips_of(board).values()
    return not inputs or any(chip.could_supply(one) for chip in chips for one in inputs)


def _plan(facts: Facts, board: Board, request: Request) -> Fallback:
    model, options = model_or_blank(request.model, board, request.options), request.options
    if not (request.model or board.sensors):  # --sensor only said what will be replayed to it
        options = replace(options, sensor=None)
    return Fallback(partial(deploy, model, board, options), facts.target(board))


def _on_micropython(repl: Repl, plan: Fallback, request: Request) -> Flashed:
    """The new program is tested beside the old, which stays if anything fails."""
    installer, sent = Installer(repl), set[str]()
    while True:
        deployment = plan.deployment
        staging, copied = installer.stage(deployment.bundle)
        sent.update(copied)
        try:
            checks.load(repl, staging)
            tested = checks.self_test(repl, deployment)
            checks.start(repl, staging)
            break
        except checks.CodeError as error:
            plan.step_down(error)
    news = plan.news() + tested.news + checks.check_sensors(repl, deployment, staging)
    running = installer.commit(request.replace_main)
    in_order = [name for name in deployment.bundle.files if name in sent]
    return Flashed(deployment, in_order, running, tested.kernel, news)


def _on_circuitpython(repl: Repl, plan: Fallback, request: Request) -> Flashed:
    """The new program is tested in place of the old, which comes back if anything fails."""
    mounted, deployment = MountedDrive(repl, request.drive), plan.deployment
    with mounted.on_trial(deployment.bundle.files) as sent:
        checks.load(repl, self_test_first=True)
        tested = checks.self_test(repl, deployment)
        checks.start(repl)
        news = tested.news + checks.check_sensors(repl, deployment)
    return Flashed(
        deployment, sent, mounted.install_main(request.replace_main), tested.kernel, news
    )


def _without_a_port(request: Request) -> Flashed:
    assert request.drive
    facts = drive.drive_facts(request.drive)
    board, wanted, news = _carried_over(facts, request, kept.choices_on_drive(request.drive))
    deployment = _plan(facts, board, wanted).deployment
    sent = drive.install(deployment.bundle.files, request.drive)
    running = drive.install_main(request.drive, request.replace_main)
    drive.flush()
    return Flashed(deployment, sent, running, None, news + noise_news(deployment))
