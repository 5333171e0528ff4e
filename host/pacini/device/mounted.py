"""A CircuitPython board's drive, when there is a serial port to ask the board through."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import PaciniError
from ..folders import remove_folder
from . import drive
from .repl import BoardError, Repl, script
from .scripts.checksum import checksum

_ARRIVAL_S = 90  # Linux may hold a write back for 30 s.
_POLL_S = 0.25
_BESIDE = "pacini-check"


class MountedDrive:
    """Writes to a board's drive, and returns only once the board sees each change.

    The board is held at its REPL, where it does not auto-reload.
    """

    def __init__(self, repl: Repl, named: Path | None) -> None:
        self._repl = repl
        # boot_out.txt holds the chip's serial number, which tells two like boards apart.
        own = self._seen_by_board([drive.BOOT_NOTES])
        found = [named] if named else drive.mounted()
        matching = [one for one in found if checksum(str(one), [drive.BOOT_NOTES]) == own]
        if not own:
            raise PaciniError(f"The board has no {drive.BOOT_NOTES}. Reset it and try again.")
        if named and not matching:
            raise PaciniError(f"{named} is not the drive of the board on that port. Check --drive.")
        if len(matching) != 1:
            raise PaciniError("The board's drive was not found. Mount it, or name it with --drive.")
        self._folder = matching[0]

    def install(self, files: Mapping[str, bytes]) -> list[str]:
        """Make these files the package, and return the names of those that changed."""
        changed = drive.install(files, self._folder)
        self._wait_for(drive.PACKAGE_PLACES)
        return changed

    @contextmanager
    def on_trial(self, files: Mapping[str, bytes]) -> Iterator[list[str]]:
        """Install these files, and put the old package back if the block raises PaciniError."""
        old = drive.installed(self._folder)
        changed = self.install(files)
        try:
            yield changed
        except PaciniError:
            with suppress(PaciniError, OSError):  # The first failure is the one to report.
                self.install(old)
            raise

    @contextmanager
    def beside(self, files: Mapping[str, bytes]) -> Iterator[str]:
        """Put a second package on the drive for a while. Yields its folder, for `sys.path`."""
        folder = self._folder / _BESIDE
        folder.mkdir(exist_ok=True)
        try:
            drive.install(files, folder)
            self._wait_for([_BESIDE])
            yield f"/{_BESIDE}/lib"
        finally:
            remove_folder(folder)
            drive.flush()

    def install_main(self, replace: bool) -> bool:
        """Write Pacini's main program. Returns False if it kept the user's own instead."""
        running = drive.install_main(self._folder, replace)
        self._wait_for(drive.MAIN_NAMES)
        return running

    def _wait_for(self, names: list[str]) -> None:
        drive.flush()
        wanted, deadline = checksum(str(self._folder), names), time.monotonic() + _ARRIVAL_S
        while self._seen_by_board(names) != wanted:
            if time.monotonic() > deadline:
                raise PaciniError(
                    f"After {_ARRIVAL_S} s the board does not see what was copied to "
                    f"{self._folder}. Eject that drive, reset the board and try again."
                )
            time.sleep(_POLL_S)

    def _seen_by_board(self, names: list[str]) -> int | None:
        self._repl.enter()  # Whatever was loaded may have left no memory.
        self._repl.run(script("checksum"))
        try:
            # The board caches the last sector that it read. Reading another file clears that.
            self._repl.run(f"checksum('', [{drive.BOOT_NOTES!a}])")
            return int(self._repl.value(f"checksum('', {names!a})"))
        except BoardError:  # The drive is only half written.
            return None
