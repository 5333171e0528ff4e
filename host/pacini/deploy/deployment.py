"""From a model, a board and the user's options to the files for that board."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pacini_fw import limits

from ..compiler.bundle import Bundle
from ..compiler.model.source import Setup
from ..compiler.target import Target
from ..errors import PaciniError
from ..hosted import runner
from ..model import Model, meter
from ..model.alarm import AlarmSettings
from . import footprint, ranges, wiring
from .battery import on_battery
from .boards import Board
from .choices import Choices
from .hazards import check_hazards
from .mismatch import MismatchError


@dataclass(frozen=True)
class DeployOptions:
    """The options of `flash` or `export`, such as --sensor, --rate and --smooth."""

    sensor: str | None = None
    rate_hz: float | None = None  # This, `events` and `offset` apply only to a blank board.
    smooth: int = 0
    regulate: bool = False
    alarm: AlarmSettings = field(default_factory=AlarmSettings)
    events: bool = False
    battery: bool = False
    look_s: float | None = None  # This is --look-every, which implies --battery.
    offset: bool = False
    journal: bool = True
    quantities: bool = True
    choices: Choices = field(default_factory=Choices)


@dataclass(frozen=True)
class Deployment:
    """A model wired to a board and compiled for it, with what it will take there."""

    model: Model
    setup: Setup
    bundle: Bundle
    footprint: footprint.Footprint
    news: list[str] = field(default_factory=list)  # These are sentences to show to the user.


def deploy(
    model: Model, board: Board, options: DeployOptions, target: Target | None = None
) -> Deployment:
    """Wire the model to the board's sensors and compile it; or raise why it cannot run there."""
    board = ranges.with_ranges(board.preferring(model.meant_for), model)
    chosen = wiring.sensor_names(options.sensor, board)
    if options.regulate and not model.frontend.streams[0].bins:
        raise PaciniError("--regulate needs a model trained with --features eco.")
    if options.smooth and model.job == "events":
        raise PaciniError("Events are not smoothed: each is reported once. Leave --smooth out.")
    _check_alarm(model, options)
    setup = Setup(
        panel=dict(board.panel) if board.panel else None,
        smooth=options.smooth,
        regulate=options.regulate,
        alarm=options.alarm,
        watchdog=options.choices.watchdog,
        locked=options.choices.locked,
        record=options.choices.stored(),
        journal=options.journal,
    )
    try:
        setup = replace(setup, sensors=wiring.wire(runner.inputs_of(model.frontend), board, chosen))
    except MismatchError:
        # If the board is also too slow for the model, that is the better reason to give.
        footprint.fit(model, board, setup, target)
        raise
    news: list[str] = []
    if options.battery or options.look_s:
        setup, news = on_battery(model, board, setup, options.look_s)
    check_hazards(model, board, setup, target)
    news = ranges.range_news(board, model, setup.sensors) + news
    # On CircuitPython the quantities take too long to be worked out just in case they are wanted.
    is_spared = board.runtime == "circuitpython" and not setup.must_watch(model)
    setup = replace(setup, meter=options.quantities and not is_spared)
    bundle, taken = footprint.fit(model, board, setup, target)
    uses = bundle.uses
    setup = replace(setup, meter=uses.meter, journal=uses.journal, teaching=taken.has_teaching)
    if setup.must_watch(model):
        news += _about_the_watch(model, setup, options)
    if board.native_kb and not setup.teaching:
        news.append("The board has no memory to be taught or to learn beside this model.")
    if board.radio_kb and any("has no memory" in text for text in news):
        news.append(f"It keeps {board.radio_kb} kB for Wi-Fi. --no-wifi gives Pacini those too.")
    return Deployment(model, setup, bundle, taken, news)


def _about_the_watch(model: Model, setup: Setup, options: DeployOptions) -> list[str]:
    news = []
    if options.journal and not setup.journal:
        news.append("The board has no memory for a journal beside this model.")
    if setup.meter:
        news.append(meter.coverage(model))
    elif options.quantities and meter.metered_stream(model) is not None:
        news.append(
            "The board has no memory or no time for rms_g, velocity and the other quantities, so "
            "its results lack them. A model with fewer channels or a lower rate may leave enough."
        )
    return news


def _check_alarm(model: Model, options: DeployOptions) -> None:
    settings = options.alarm
    if settings.holds and not options.journal:
        raise PaciniError(
            "A held alarm needs the journal. Leave --no-journal out, or give --no-hold-alarm."
        )
    if settings.velocity_limit and not options.quantities:
        raise PaciniError(
            "A limit on velocity needs the quantities. Leave --no-quantities out, or give "
            "--velocity-limit 0."
        )
    if not model.can_watch and settings.needs_a_watch:
        raise PaciniError(
            "--alarm-after, --warn-at, --velocity-limit, --hold-alarm and --learn need a model "
            "trained with --alarm, or a blank board without --offset."
        )
    if settings.velocity_limit and not meter.has_velocity(model):
        raise PaciniError(f"This model cannot have a --velocity-limit. {meter.coverage(model)}")
    least_s = math.ceil(limits.FEWEST_LEARNED_WINDOWS * model.frontend.window_s)
    if (settings.learning_s or least_s) < least_s:
        raise PaciniError(
            f"--learn must be at least {least_s} s, or {limits.FEWEST_LEARNED_WINDOWS} windows."
        )


def deploy_anyhow(
    model: Model, board: Board, options: DeployOptions, warn: Callable[[str], None]
) -> Deployment:
    """As `deploy`, but if no sensor suits and no option needs one, warn and go without."""
    try:
        return deploy(model, board, options)
    except MismatchError as error:
        if options.sensor or options.battery or options.look_s:
            raise
        warn(f"{error} This export has no sensor.")
    return deploy(model, board, replace(options, sensor="none"))
