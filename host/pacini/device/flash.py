"""What `flash` does, on either runtime."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mpremote.transport_serial import SerialTransport

from ..deploy.blank import model_or_blank
from ..deploy.boards import Board, without_wifi
from ..deploy.choices import Choices
from ..deploy.deployment import Deployment, DeployOptions, deploy
from ..deploy.hazards import choose_watchdog
from ..deploy.noise import noise_news
from ..deploy.wiring import leaves_chip_open
from ..errors import PaciniError
from ..hosted.runner import inputs_of
from ..model import Model, basis, examples
from . import checks, detect, drive, kept, store
from .facts import Facts, facts_of
from .fallback import Fallback
from .install import Installer
from .link import Link
from .mounted import MountedDrive
from .ports import NoBoardError, connect
from .repl import Repl, borrowed


def refuse_to_move(situation: str) -> None:
    """Keep taught examples on the board, by ending the `flash` that would take them off."""
    raise PaciniError(f"{situation} To flash and take them off the board, add --move-examples.")


@dataclass(frozen=True)
class Request:
    """What the user asked `flash` for. With no model, the board gets a blank one."""

    model: Model | None
    board: Board | None = None
    options: DeployOptions = field(default_factory=DeployOptions)
    drive: Path | None = None
    replace_main: bool = False
    # `flash` calls this with the reason why examples must leave the board. To keep them, it raises.
    consent: Callable[[str], None] = refuse_to_move
    pins: str | None = None
    # With None, the board keeps the watchdog or the lock as it was.
    watchdog: bool | None = None
    locked: bool | None = None
    no_wifi: bool = False


@dataclass(frozen=True)
class Flashed:
    """What was put on the board, which files had to be sent, and what to tell the user."""

    deployment: Deployment
    sent: list[str]
    running: bool  # This is False if the user's own main program was kept.
    kernel: str | None  # This is None if there was no port through which to test the board.
    news: list[str]


def flash_at(port: str, request: Request) -> Flashed:
    """Flash the board on a port. If no board is found, only copy the model to any named drive."""
    if request.pins and port.partition(":")[0] == "virtual":
        raise PaciniError("The virtual board has no pins. Leave --pins out.")
    try:
        with connect(port) as transport:
            return flash(transport, request)
    except NoBoardError:
        if not request.drive:
            raise
        return _without_a_port(request, request.drive)


def flash(transport: SerialTransport, request: Request) -> Flashed:
    """Compile, copy, test and start a model."""
    with borrowed(transport) as repl:
        facts = facts_of(repl)
        if request.drive and facts.runtime != "circuitpython":
            raise PaciniError("That board does not run CircuitPython. Leave --drive out.")
        previous = kept.on_board(repl, facts.board())
        plan, news = _plan(facts, request, previous, repl)
        model, setup, lessons = plan.deployment.model, plan.deployment.setup, store.pull(repl)
        stale, why = _stale(lessons, plan.deployment, previous)
        if setup.locked and not model.labels and len(stale) == len(lessons):
            raise PaciniError(
                "A blank board that has learned nothing could never watch with its learning "
                "locked. Give the MODEL; or flash with --allow-learning, and lock it later."
            )
        if stale:
            count, path = examples.total(stale), examples.save_copy(stale)
            request.consent(f"{count} taught examples {why} They are saved in {path}.")
        has_range = any(wiring.ranges for wiring in setup.sensors)
        if has_range and len(stale) < len(lessons) and not previous.tables:
            news.append(
                "The board's old model could not be read, so the range at which its examples were "
                "taught is not known. If that was another range, teach them again."
            )
        install = _on_circuitpython if facts.runtime == "circuitpython" else _on_micropython
        done = install(repl, plan, request)
        done.news[:0] = news + noise_news(done.deployment)
        if stale:
            repl.enter()
            store.drop_unsuited(repl, everything=len(stale) == len(lessons))
    if done.running:
        status = Link(transport.serial).greet(checks.STARTING_S)
        if status["model"] != model.fingerprint():
            raise PaciniError("The board started another model. Check what its boot.py does.")
        left_out = status["left_out"]
        if left_out is None:  # The board could not even read its store.
            left_out = examples.total(lessons) - examples.total(stale)
        if left_out:
            done.news.append(
                f"{left_out} taught examples found no memory beside this model. They "
                "stay in the store, unused."
            )
    return done


def _stale(
    lessons: list[examples.Lesson], deployment: Deployment, previous: kept.Previous
) -> tuple[list[examples.Lesson], str]:
    """The lessons that would give wrong results under the new model, and the reason in words."""
    unsuited = store.unsuited(lessons, deployment.model)
    old, new = previous.changed_ranges(deployment.setup.sensors)
    if new and len(unsuited) < len(lessons):
        # Another range clips elsewhere and has other noise, so a machine reads differently at it.
        return lessons, (
            f"are from a sensor at {old}, and could give wrong results at {new}. "
            f"With --pins {old} they stay in use."
        )
    source = basis.describe(unsuited[0].basis) if unsuited else ""
    return unsuited, f"are from {source}, which this model cannot use."


def _plan(
    facts: Facts, request: Request, previous: kept.Previous, repl: Repl | None
) -> tuple[Fallback, list[str]]:
    """What to install, with whatever the board keeps of its `previous` choices; and the news."""
    options, before = request.options, previous.choices
    described = request.board or before.board()
    board = facts.wired(described, request.pins, needs_pins=options.sensor != "none")
    is_changed = request.pins or (request.no_wifi and board.radio_kb)
    board = without_wifi(board) if request.no_wifi else board
    news, found = list[str](), list[str]()
    if described and not request.board:
        news.append(f"It keeps the wiring that it had{_outputs(board)}. --board sets it anew.")
        if board.native_kb and not (board.radio_kb or request.no_wifi):
            news.append("As before, it keeps no memory for Wi-Fi.")
    if not request.model and previous.tables.get("labels"):
        news.append("A blank model takes the place of its trained one, as no MODEL was given.")
    can_watch = not request.model or request.model.can_watch
    watchdog, about_watchdog = choose_watchdog(board, can_watch, request.watchdog, before.watchdog)
    locked = before.locked if request.locked is None else request.locked
    if locked and request.locked is None:
        news.append("Its learning stays locked. --allow-learning unlocks it.")
    choices = Choices.of(board if described or is_changed else None, watchdog, locked)
    if repl and _needs_a_chip(board, request):
        board, found = detect.fitted(repl, board)
    model = model_or_blank(request.model, board, options)
    settings, keeping = previous.settings_for(model, options.alarm, bool(request.board))
    choices = choices.model_copy(update={"settings": settings})
    options = replace(options, alarm=settings, choices=choices)
    if not (request.model or board.sensors):
        # On a board with no sensors, --sensor only says whose recordings will be replayed to it.
        options = replace(options, sensor=None)
    plan = Fallback(partial(deploy, model, board, options), facts.target(board))
    return plan, news + about_watchdog + keeping + previous.losses(plan.deployment.setup) + found


def _outputs(board: Board) -> str:
    pins = dict(board.panel.taken()) if board.panel else {}
    named = [f"the {key} on pin {pins[key]}" for key in ("alarm", "buzzer") if key in pins]
    return f", with {' and '.join(named)}" if named else ""


def _needs_a_chip(board: Board, request: Request) -> bool:
    """Whether the model will read one of the board's motion chips, and --sensor names no chip."""
    if not leaves_chip_open(request.options.sensor):
        return False
    inputs = inputs_of(request.model.frontend) if request.model else None
    chips = detect.chips_of(board).values()
    return not inputs or any(chip.could_supply(one) for chip in chips for one in inputs)


def _on_micropython(repl: Repl, plan: Fallback, request: Request) -> Flashed:
    """The new program is tested beside the old, which stays if anything fails."""
    installer, sent = Installer(repl), set[str]()
    while True:
        deployment = plan.deployment
        staging, copied = installer.stage(deployment.bundle)
        sent.update(copied)
        try:
            checks.load(repl, staging)
            kernel, news = checks.self_test(repl, deployment)
            checks.start(repl, staging)
            break
        except checks.CodeError as error:
            plan.step_down(error)
    news = plan.news() + news + checks.check_sensors(repl, deployment, staging)
    running = installer.commit(request.replace_main)
    in_order = [name for name in deployment.bundle.files if name in sent]
    return Flashed(deployment, in_order, running, kernel, news)


def _on_circuitpython(repl: Repl, plan: Fallback, request: Request) -> Flashed:
    """The new program is tested in place of the old, which comes back if anything fails."""
    mounted, deployment = MountedDrive(repl, request.drive), plan.deployment
    with mounted.on_trial(deployment.bundle.files) as sent:
        checks.load(repl, self_test_first=True)
        kernel, news = checks.self_test(repl, deployment)
        checks.start(repl)
        news += checks.check_sensors(repl, deployment)
    running = mounted.install_main(request.replace_main)
    return Flashed(deployment, sent, running, kernel, news)


def _without_a_port(request: Request, folder: Path) -> Flashed:
    facts = drive.drive_facts(folder)
    previous = kept.on_drive(folder, facts.board())
    plan, news = _plan(facts, request, previous, None)
    deployment = plan.deployment
    old, new = previous.changed_ranges(deployment.setup.sensors)
    given = (request.pins or "").lower()
    if new and any(setting.partition("=")[0] not in given for setting in new.split(",")):
        raise PaciniError(
            f"The sensor would go from {old} to {new}, at which any taught examples could give "
            "wrong results. They can be checked only through the board's serial port. Connect "
            "that, or choose one of those ranges with --pins."
        )
    sent = drive.install(deployment.bundle.files, folder)
    running = drive.install_main(folder, request.replace_main)
    drive.flush()
    return Flashed(deployment, sent, running, None, news + noise_news(deployment))
