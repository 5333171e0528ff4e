"""Putting a model on a board, beside the old one until it has passed its self-test."""

import errno
import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from pacini_fw import selftest

from .. import runtime
from ..compiler import mpy
from ..compiler.bundle import MAIN, PACKAGE, Bundle, build
from ..compiler.target import Architecture, Target
from ..errors import PaciniError
from ..model import Model
from ..progress import bar
from .repl import BoardError, Repl

_INSTALLER = Path(__file__).with_name("scripts") / "installer.py"


@dataclass(frozen=True)
class Staged:
    """A program that passed its self-test on the board."""

    bundle: Bundle
    target: Target
    folder: str  # the entry of sys.path under which it lies
    sent: list[str]  # the files that crossed the cable
    kernel: str

    @property
    def load(self) -> str:
        return _load(self.folder)


class Installer:
    def __init__(self, repl: Repl) -> None:
        self._repl = repl
        repl.run(_INSTALLER.read_text(encoding="utf-8"))

    def stage(self, model: Model) -> Staged:
        target = self._target()
        self._repl.run("finish_commit()")
        bundle = build(model, target)
        while True:
            try:
                return self._try(model, bundle, target)
            except MemoryError:
                if not bundle.viper_forest:
                    raise PaciniError(
                        "The model does not fit the board's memory. Train it with fewer classes, "
                        "--columns or --bands. The board's program is unchanged."
                    ) from None
            bundle = build(model, target, viper_forest=False)
            self._begin()

    def commit(self, replace_main: bool) -> bool:
        """Make the staged program the live one. Returns False if it kept the user's main.py."""
        repl = self._repl
        self._begin()
        repl.run("if mode(STAGED): commit()")
        main = repl.value("mode('/main.py') and digest('/main.py')")
        write_main = main != _digest(MAIN) and (replace_main or not main)
        if write_main:
            if main:
                repl.run(f"copy('/main.py', '/main.py.{main[:6]}.bak')")
            repl.run("make_folder(STAGING)")
            repl.write(repl.value("STAGING") + "/main.py", MAIN)
            repl.run("os.rename(STAGING + '/main.py', '/main.py')")
        repl.run("remove(STAGING)")
        return write_main or main == _digest(MAIN)

    def discard(self) -> None:
        self._begin()
        self._repl.run("remove(STAGING)")

    def _begin(self) -> None:
        self._repl.enter()
        self._repl.run(_INSTALLER.read_text(encoding="utf-8"))

    def _target(self) -> Target:
        name, flags, heap_bytes = self._repl.value("facts()")
        if name != "micropython" or (flags & 0xFF, flags >> 8 & 3) != (
            mpy.VERSION,
            mpy.SUB_VERSION,
        ):
            raise PaciniError(
                f"The board runs {name} with .mpy format {flags & 0xFF}.{flags >> 8 & 3}, and "
                f"Pacini needs {mpy.VERSION}.{mpy.SUB_VERSION}. Install MicroPython 1.23 or later."
            )
        architectures = dict(enumerate(get_args(Architecture), 1))
        return Target(architectures.get(flags >> 10 & 0xF), heap_bytes)

    def _try(self, model: Model, bundle: Bundle, target: Target) -> Staged:
        wanted = {name: _digest(content) for name, content in bundle.files.items()}
        live = self._repl.value("digests(LIVE)")
        if live == wanted:
            self._repl.run("remove(STAGING)")
            folder, sent = "/lib", []
        else:
            folder, sent = self._repl.value("STAGING"), self._copy(bundle, wanted, live)
        self._repl.enter()  # for a heap as empty as it will be at power-up
        try:
            self._repl.run(_load(folder) + f"; from {PACKAGE}.selftest import checksum")
            answer, kernel = self._repl.value("(checksum(pacini), pacini.status()['kernel'])")
        except BoardError as error:
            if error.cause.startswith("MemoryError"):
                raise MemoryError from None
            raise
        if answer != selftest.checksum(runtime.start(model)):
            raise PaciniError(
                "The self-test failed: the board's integers differ from the host's. Its program "
                "is unchanged. Update its MicroPython, and report this if it remains."
            )
        return Staged(bundle, target, folder, sent, kernel)

    def _copy(self, bundle: Bundle, wanted: dict[str, str], live: dict[str, str]) -> list[str]:
        repl, folder = self._repl, self._repl.value("STAGED")
        staged = repl.value("digests(STAGED)")  # left by a flash that was interrupted
        needed = [name for name in wanted if staged.get(name) != wanted[name]]
        sent = [name for name in needed if live.get(name) != wanted[name]]
        try:
            for name in staged.keys() - wanted.keys():
                repl.run(f"remove({f'{folder}/{name}'!a})")
            with bar("Copying", sum(len(bundle.files[name]) for name in sent)) as advance:
                for name in needed:
                    path = f"{folder}/{name}"
                    repl.run(f"make_folder({path.rpartition('/')[0]!a})")
                    if name in sent:
                        repl.write(path, bundle.files[name])
                        advance(len(bundle.files[name]))
                    else:
                        repl.run(f"copy(LIVE + {'/' + name!a}, {path!a})")
        except (OSError, BoardError) as error:
            if getattr(error, "errno", 0) != errno.ENOSPC and "OSError: 28" not in str(error):
                raise
            self.discard()
            raise PaciniError(
                f"The board's flash has no room for {bundle.size // 1000} kB beside what it holds. "
                "Remove files with `mpremote rm`. Its program is unchanged."
            ) from None
        if repl.value("digests(STAGED)") != wanted:
            raise PaciniError("Files were damaged on their way to the board. Try another cable.")
        return sent


def _load(folder: str) -> str:
    """Code that loads the program in `folder` as `pacini`, even if boot.py loaded another."""
    return (
        f"import sys; sys.path.insert(0, {folder!a}); "
        f"[sys.modules.pop(name) for name in list(sys.modules) if name.startswith({PACKAGE!a})]; "
        f"import {PACKAGE}; pacini = {PACKAGE}.load()"
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
