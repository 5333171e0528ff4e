"""Runs on the board during `flash`, so that an interruption leaves one program whole."""

import binascii
import hashlib
import os
import sys

ROOT = "/flash" if "/flash/lib" in sys.path else ""
LIVE = ROOT + "/lib/pacini_fw"
# The root comes before lib in sys.path, so a package that is moved here hides the live one.
SHADOW = ROOT + "/pacini_fw"
STAGING = ROOT + "/.pacini-staging"
STAGED = STAGING + "/pacini_fw"

_FOLDER = 0x4000
_buffer = memoryview(bytearray(512))


def mode(path: str) -> int:
    """The mode bits of a file or folder; 0 if it is not there."""
    try:
        return os.stat(path)[0]
    except OSError:
        return 0


def digest(path: str) -> str:
    """A file's SHA-256, in hex."""
    sha = hashlib.sha256()
    with open(path, "rb") as file:
        while size := file.readinto(_buffer):
            sha.update(_buffer[:size])
    return binascii.hexlify(sha.digest()).decode()


def digests(folder: str) -> "dict[str, str]":
    """The digest of each file in a folder, by its name. A subfolder has an empty digest."""
    return {
        name: "" if mode(folder + "/" + name) & _FOLDER else digest(folder + "/" + name)
        for name in (os.listdir(folder) if mode(folder) & _FOLDER else ())
        if not name.startswith(".")  # macOS leaves hidden files on a board that is a drive.
    }


def make_folder(path: str) -> None:
    """Make a folder, and any missing ones above it."""
    if path and not mode(path):
        make_folder(path.rpartition("/")[0])
        os.mkdir(path)


def copy(source: str, target: str) -> None:
    """Copy one file."""
    with open(source, "rb") as old, open(target, "wb") as new:
        while size := old.readinto(_buffer):
            new.write(_buffer[:size])


def remove(path: str) -> None:
    """Remove a file or a whole folder, if it is there."""
    if mode(path) & _FOLDER:
        for name in os.listdir(path):
            remove(path + "/" + name)
        os.rmdir(path)
    elif mode(path):
        os.remove(path)


def commit() -> None:
    """Make the staged package the live one."""
    os.rename(STAGED, SHADOW)
    finish_commit()


def finish_commit() -> None:
    """Move a shadow package, if there is one, over the live one."""
    if mode(SHADOW):
        remove(LIVE)
        make_folder(ROOT + "/lib")
        os.rename(SHADOW, LIVE)
