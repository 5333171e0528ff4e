"""Firmware with no model, for `record` and `check`, which need its drivers and kernels."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..compiler.bundle import Bundle
from ..deploy.blank import model_or_blank
from ..deploy.boards import Board, without_wifi
from ..deploy.deployment import DeployOptions, deploy
from ..errors import PaciniError
from .facts import Facts, check_release
from .install import Installer
from .mounted import MountedDrive
from .repl import BoardError, Repl


def install_if_missing(repl: Repl, facts: Facts, board: Board, drive: Path | None) -> None:
    """Install the firmware on a board that has no Pacini. Its main program is left alone."""
    try:
        check_release(repl)
    except BoardError as error:
        if not error.cause.startswith("ImportError"):
            raise
        bundle = _bundle(facts, board)
        if facts.runtime == "circuitpython":
            MountedDrive(repl, drive).install(bundle.files)
        else:
            installer = Installer(repl)
            installer.stage(bundle)
            installer.commit_package()
        repl.enter()
        check_release(repl)


@contextmanager
def lent(repl: Repl, facts: Facts, board: Board, drive: Path | None) -> Iterator[str | None]:
    """Install this release's firmware temporarily, beside the board's own. Yields its folder."""
    bundle = _bundle(facts, board)
    if facts.runtime == "circuitpython":
        with MountedDrive(repl, drive).beside(bundle.files) as folder:
            yield folder
        return
    installer = Installer(repl)
    try:
        yield installer.stage(bundle)[0]
    finally:
        with suppress(PaciniError):  # If this fails, the next `flash` removes what is left.
            installer.discard()


def _bundle(facts: Facts, board: Board) -> Bundle:
    board = without_wifi(board)
    options = DeployOptions(sensor="none", journal=False, quantities=False)
    return deploy(model_or_blank(None, board, options), board, options, facts.target(board)).bundle
