"""Installing on CircuitPython, by copying to its drive."""

import os
import re
import shutil
import string
from collections.abc import Mapping
from pathlib import Path

from ..compiler.bundle import MAIN, PACKAGE
from ..errors import PaciniError
from ..folders import remove_folder
from .facts import Facts

BOOT_NOTES = "boot_out.txt"
# The root comes before lib/ in sys.path, so a package that is moved there hides the live one.
PACKAGE_PLACES = [PACKAGE, f"lib/{PACKAGE}"]
# CircuitPython runs the first of these files that it finds.
MAIN_NAMES = [
    "code.txt", "code.py", "main.py", "main.txt",
    "code.txt.py", "code.py.txt", "code.txt.txt", "code.py.py",
    "main.txt.py", "main.py.txt", "main.txt.txt", "main.py.py",
]  # fmt: skip
_STOCK_MAIN = b'print("Hello World!")'
_BANNER = re.compile(r"CircuitPython (\d+)\.(\d+)\.(\d+)\S* on [^;]*; (.*)")


def mounted() -> list[Path]:
    """Every CircuitPython drive."""
    mounts = [*Path("/Volumes").glob("*"), *Path("/media").glob("*"), *Path("/media").glob("*/*")]
    mounts += Path("/run/media").glob("*/*")
    if os.name == "nt":
        mounts = [Path(f"{letter}:/") for letter in string.ascii_uppercase[3:]]
    return [mount for mount in mounts if os.access(mount / BOOT_NOTES, os.R_OK)]


def drive_facts(drive: Path) -> Facts:
    """What a drive's boot_out.txt tells of its board. Raises PaciniError if it has none."""
    notes = drive / BOOT_NOTES
    found = notes.is_file() and _BANNER.search(notes.read_text(encoding="utf-8", errors="replace"))
    if not found:
        raise PaciniError(f"{drive} has no {BOOT_NOTES} from CircuitPython. Check --drive.")
    return Facts("circuitpython", tuple(map(int, found.groups()[:3])), found[4].strip())


def installed(drive: Path) -> dict[str, bytes]:
    """The files of the package that an import would find."""
    shadow, live = (drive / place for place in PACKAGE_PLACES)
    package = shadow if shadow.exists() else live
    paths = (path for path in package.rglob("[!.]*") if path.is_file())
    return {path.relative_to(package).as_posix(): path.read_bytes() for path in paths}


def install(files: Mapping[str, bytes], drive: Path) -> list[str]:
    """Make the package hold just these files, and return the names of those that changed.

    With no files, the package is removed. An interruption leaves the old or the new one whole.
    """
    shadow, live = (drive / place for place in PACKAGE_PLACES)
    staging = drive / ".pacini-staging"
    _finish_swap(shadow, live)
    remove_folder(staging)
    held = installed(drive)
    changed = [name for name, content in files.items() if held.get(name) != content]
    size = sum(map(len, files.values()))
    if changed and shutil.disk_usage(drive).free < 2 * size:
        raise PaciniError(f"{drive} has no room for {size // 1000} kB. Remove some files.")

    if not files:
        remove_folder(live)
    elif held and all(name.startswith("model") for name in changed):
        # The model's other modules have a hash in their names, so they do not replace the old
        # ones. Writing model.py, which imports them, then switches models in one step.
        for name in sorted(changed, key="model.py".__eq__):
            _write(staging / name, files[name])
            (staging / name).replace(live / name)
        for name in held.keys() - files.keys():
            (live / name).unlink()
    else:
        for name, content in files.items():
            _write(staging / PACKAGE / name, content)
        (staging / PACKAGE).rename(shadow)
        _finish_swap(shadow, live)
    remove_folder(staging)
    return changed


def install_main(drive: Path, replace: bool) -> bool:
    """Write Pacini's main program. Returns False if it kept the user's own instead.

    With `replace`, the user's program is kept only as a backup.
    """
    main = next((drive / name for name in MAIN_NAMES if (drive / name).exists()), drive / "code.py")
    own = main.read_bytes() if main.exists() else _STOCK_MAIN
    if own == MAIN or not (replace or own.strip() == _STOCK_MAIN):
        return own == MAIN
    if own.strip() != _STOCK_MAIN:
        backups = (main.with_name(f"{main.name}.{number}.bak") for number in range(1, 1000))
        _write(next(path for path in backups if not path.exists()), own)
    _write(drive / ".pacini-main", MAIN)
    (drive / ".pacini-main").replace(main)
    return True


def flush() -> None:
    """Have the operating system write its cached changes to the drive."""
    if hasattr(os, "sync"):
        os.sync()


def _finish_swap(shadow: Path, live: Path) -> None:
    if shadow.exists():
        remove_folder(live)
        live.parent.mkdir(exist_ok=True)
        shadow.rename(live)


def _write(path: Path, content: bytes) -> None:
    """Write a file at once. A computer may otherwise hold a write to FAT back for a minute."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    # macOS gives each file a twin for its attributes, which takes 4 kB of a small drive.
    path.with_name(f"._{path.name}").unlink(missing_ok=True)
