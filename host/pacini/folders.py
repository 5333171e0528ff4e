"""Removing a folder from any kind of drive, and finding a folder for Pacini's cache."""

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
        shutil.rmtree(folder)  # This second try raises the error that tells why the first failed.


def usual_cache() -> Path:
    """Pacini's folder in the user's cache, which may not exist or be writable."""
    return platformdirs.user_cache_path("pacini")


@cache
def writable_cache() -> Path:
    """The usual cache if it can be written to, or else a folder that lasts for this run."""
    with suppress(OSError):
        usual_cache().mkdir(parents=True, exist_ok=True)
    if os.access(usual_cache(), os.W_OK):
        return usual_cache()
    folder = Path(tempfile.mkdtemp(prefix="pacini-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
