"""Copying a program to a MicroPython board, beside the old one until it is committed."""

import errno
import hashlib
import re

from ..compiler.bundle import MAIN, Bundle
from ..errors import PaciniError
from ..progress import bar
from .repl import BoardError, Repl, script

_STOCK_MAIN = b"# main.py -- put your code here!\r\n"  # The stm32 and renesas-ra ports write it.
_FULL = (errno.ENOSPC, errno.EACCES)  # FAT denies access when it has no room for a folder.


class Installer:
    """Stages a bundle on a board, and then commits or discards it."""

    def __init__(self, repl: Repl) -> None:
        self._repl = repl

    def stage(self, bundle: Bundle) -> tuple[str | None, list[str]]:
        """Copy a bundle beside the live program. Returns its folder, and the files that were sent.

        The folder is None if the live program is that bundle already.
        """
        self._begin()
        self._repl.run("finish_commit()")
        wanted = {name: _digest(content) for name, content in bundle.files.items()}
        live = self._repl.value("digests(LIVE)")
        if live == wanted:
            self._repl.run("remove(STAGING)")
            return None, []
        return self._repl.value("STAGING"), self._copy(bundle, wanted, live)

    def commit(self, replace_main: bool) -> bool:
        """Make the staged program the live one. Returns False if it kept the user's main.py."""
        repl = self._repl
        self.commit_package()
        # A board runs the main.py of the folder that it starts in, which may be an SD card's.
        main = repl.value("mode('main.py') and digest('main.py')")
        if main == _digest(MAIN):
            return True
        if main and main != _digest(_STOCK_MAIN):
            if not replace_main:
                return False
            # The backup comes first, since on FAT a rename deletes the old file before it is done.
            repl.run(f"copy('main.py', 'main.py.{main[:6]}.bak')")
        repl.write(".pacini-main", MAIN)
        repl.run("os.rename('.pacini-main', 'main.py')")
        return True

    def commit_package(self) -> None:
        """Make any staged package the live one, and leave main.py alone."""
        self._begin()
        self._repl.run("if mode(STAGED): commit()\nremove(STAGING)")

    def discard(self) -> None:
        """Remove whatever is staged."""
        self._begin()
        self._repl.run("remove(STAGING)")

    def _begin(self) -> None:
        self._repl.enter()
        self._repl.run(script("installer"))

    def _copy(self, bundle: Bundle, wanted: dict[str, str], live: dict[str, str]) -> list[str]:
        repl, folder = self._repl, self._repl.value("STAGED")
        staged = repl.value("digests(STAGED)")  # An interrupted flash may have left some files.
        needed = [name for name in wanted if staged.get(name) != wanted[name]]
        sent = [name for name in needed if live.get(name) != wanted[name]]
        try:
            for name in staged.keys() - wanted.keys():
                repl.run(f"remove({f'{folder}/{name}'!a})")
            repl.run("make_folder(STAGED)")
            with bar("Copying", sum(len(bundle.files[name]) for name in needed)) as advance:
                for name in needed:
                    if name in sent:
                        repl.write(f"{folder}/{name}", bundle.files[name])
                    else:
                        repl.run(f"copy(LIVE + {'/' + name!a}, STAGED + {'/' + name!a})")
                    advance(len(bundle.files[name]))
        except (OSError, BoardError) as error:
            if _errno_of(error) not in _FULL:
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


def _errno_of(error: OSError | BoardError) -> int | None:
    if isinstance(error, OSError):
        return error.errno
    found = re.match(r"OSError: \D*(\d+)", error.cause)
    return int(found[1]) if found else None
