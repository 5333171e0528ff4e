"""Copying a program to a MicroPython board, beside the old one until it is committed."""

import errno
import hashlib
from pathlib import Path

from ..compiler.bundle import MAIN, Bundle
from ..errors import PaciniError
from ..progress import bar
from .checks import LIVE
from .repl import BoardError, Repl

_INSTALLER = Path(__file__).with_name("scripts") / "installer.py"


class Installer:
    def __init__(self, repl: Repl) -> None:
        self._repl = repl

    def stage(self, bundle: Bundle) -> tuple[str, list[str]]:
        """The entry of sys.path under which it lies, and the files that crossed the cable."""
        self._begin()
        self._repl.run("finish_commit()")
        wanted = {name: _digest(content) for name, content in bundle.files.items()}
        live = self._repl.value("digests(LIVE)")
        if live == wanted:
            self._repl.run("remove(STAGING)")
            return LIVE, []
        return self._repl.value("STAGING"), self._copy(bundle, wanted, live)

    def commit(self, replace_main: bool) -> bool:
        """Make the staged program the live one. Returns False if it kept the user's main.py."""
        repl = self._repl
        self.commit_package()
        main = repl.value("mode('/main.py') and digest('/main.py')")
        write_main = main != _digest(MAIN) and (replace_main or not main)
        if write_main:
            if main:
                repl.run(f"copy('/main.py', '/main.py.{main[:6]}.bak')")
            repl.run("make_folder(STAGING)")
            repl.write(repl.value("STAGING") + "/main.py", MAIN)
            repl.run("os.rename(STAGING + '/main.py', '/main.py')")
            repl.run("remove(STAGING)")
        return bool(write_main or main == _digest(MAIN))

    def commit_package(self) -> None:
        self._begin()
        self._repl.run("if mode(STAGED): commit()\nremove(STAGING)")

    def discard(self) -> None:
        self._begin()
        self._repl.run("remove(STAGING)")

    def _begin(self) -> None:
        self._repl.enter()
        self._repl.run(_INSTALLER.read_text(encoding="utf-8"))

    def _copy(self, bundle: Bundle, wanted: dict[str, str], live: dict[str, str]) -> list[str]:
        repl, folder = self._repl, self._repl.value("STAGED")
        staged = repl.value("digests(STAGED)")  # left by a flash that was interrupted
        needed = [name for name in wanted if staged.get(name) != wanted[name]]
        sent = [name for name in needed if live.get(name) != wanted[name]]
        try:
            for name in staged.keys() - wanted.keys():
                repl.run(f"remove({f'{folder}/{name}'!a})")
            for parent in {f"{folder}/{name}".rpartition("/")[0] for name in needed}:
                repl.run(f"make_folder({parent!a})")
            with bar("Copying", sum(len(bundle.files[name]) for name in needed)) as advance:
                for name in needed:
                    if name in sent:
                        repl.write(f"{folder}/{name}", bundle.files[name])
                    else:
                        repl.run(f"copy(LIVE + {'/' + name!a}, STAGED + {'/' + name!a})")
                    advance(len(bundle.files[name]))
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


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
