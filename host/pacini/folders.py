"""Removing a folder from any kind of drive, and finding a folder for Pacini's cache."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

USUAL_CACHE = platformdirs.user_cache_path("pacini")  # It may not exist, or not be writable.


def remove_folder(folder: Path) -> None:
    """Remove a folder and all that is in it, if it is there."""
    # On a FAT drive macOS deletes a file's `._` twin with it, and rmtree then misses the twin.
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder)  # This second try raises the error that tells why the first failed.


@cache
def writable_cache() -> Path:
    """The usual cache if it can be written to, or else a folder that lasts for this run."""
    with suppress(OSError):
        USUAL_CACHE.mkdir(parents=True, exist_ok=True)
    if os.access(USUAL_CACHE, os.W_OK):
        return USUAL_CACHE
    folder = Path(tempfile.mkdtemp(prefix="pacini-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
