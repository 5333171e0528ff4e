"""Comparing a board's integers with the host's."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from mpremote.transport_serial import SerialTransport

from ..compiler.model.source import Setup
from ..deploy import footprint
from ..errors import PaciniError
from ..hosted import runner
from ..model import Model
from ..model.alarm import WARN_AT
from ..progress import each
from ..recordings.clips import Clip
from . import checks
from .facts import check_release, facts_of
from .install import Installer
from .link import Link
from .repl import BoardError, Repl, borrowed

_STARTING_S = 60


class Verified(NamedTuple):
    """How many windows were compared, on which form of the kernels, and where any differed."""

    kernel: str
    windows: int
    mismatches: list[str]


def verify(
    transport: SerialTransport,
    model: Model,
    clips: Sequence[Clip],
    how: runner.RunOptions = runner.AS_TRAINED,
    detect_context: bool = False,
) -> Verified:
    """Replay clips on the board and on the host, and compare every window's features and result.

    The board's program and examples stay as they were.
    """
    pacini, link = runner.start(model, how), Link(transport.serial)
    windows, mismatches = 0, []
    with borrowed(transport, for_replay=True) as repl:
        installer = None if _is_installed(repl, model) else _staged(repl, model)
        repl.start(f"{checks.LEAVE_NO_TRACE}; pacini.run()")
        kernel = link.greet(_STARTING_S)["kernel"]
        if model.can_watch and not link.status.get("quantities"):
            pacini = runner.start(model, replace(how, meter=False))
        pacini.pipeline.reports_all = True
        pacini.pipeline.set_flags()
        settings = [f"classifier {pacini.pipeline.classifiers.name}", "smooth 0", "features on"]
        settings.append("regulate on" if how.regulate else f"stride {pacini.pipeline.flags.stride}")
        settings.append(f"sensitivity {model.sensitivity / 100}")
        if model.alarm:
            settings += [f"alarm after {model.alarm.after_ms / 1000}", f"alarm warn {WARN_AT}"]
            settings += ["alarm velocity 0", "alarm hold off"]
        for command in settings:
            link.ask(command)
        for clip in each(clips, "Replaying"):
            context = runner.context_for(model, clip, detect_context)
            pacini.set_context(context)
            link.set_context(context)
            for expected, found in zip_longest(runner.messages(pacini, clip), link.replay(clip)):
                if expected and "t" in expected:
                    expected = expected | {"features": list(pacini.pipeline.features)}
                t = (expected or found).get("t")
                if t is not None:
                    windows += 1
                if expected != found:
                    mismatches.append(f"{clip.path} at {'a notice' if t is None else f'{t} s'}")
        if installer:
            installer.discard()
    return Verified(kernel, windows, mismatches)


def _is_installed(repl: Repl, model: Model) -> bool:
    """Load the flashed program, and return whether it is this model."""
    try:
        check_release(repl)
        checks.load(repl)
    except (BoardError, checks.CodeError):
        return False
    return bool(repl.value("pacini.model_id") == model.fingerprint())


def _staged(repl: Repl, model: Model) -> Installer:
    repl.enter()
    facts = facts_of(repl)
    if facts.runtime == "circuitpython":
        raise PaciniError("On CircuitPython, `verify` checks the flashed model. Flash it first.")
    board = facts.board()
    # A replay waits for the board, so no model is too slow for it.
    unhurried = board.model_copy(update={"clock_mhz": 1_000_000})
    bundle, _ = footprint.fit(model, unhurried, Setup(), facts.target(board))
    installer = Installer(repl)
    checks.load(repl, installer.stage(bundle)[0])
    return installer
