"""Folders on drives and in homes that do not always behave."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs


def remove_folder(folder: Path) -> None:
    """Remove a folder and all that is in it, if it is there."""
    # On a FAT drive macOS deletes a file's `._` twin with it, and rmtree then misses the twin.
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder)  # This time it raises the error that says why.


def usual_cache() -> Path:
    """Pacini's folder in the user's cache, which may not exist or be writable."""
    return platformdirs.user_cache_path("pacini")


@cache
def writable_cache() -> Path:
    """`usual_cache`; or, where the home is read-only, a folder that lasts for this run."""
    with suppress(OSError):
        usual_cache().mkdir(parents=True, exist_ok=True)
    if os.access(usual_cache(), os.W_OK):
        return usual_cache()
    folder = Path(tempfile.mkdtemp(prefix="pacini-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
