"""Runs on a CircuitPython board and on the host, to tell whether they see the same drive."""

import binascii
import os

_FOLDER = 0x4000


def checksum(root: str, names: "list[str]", total: int = 0) -> int:
    """A CRC of the paths and contents of these files and folders, except missing or hidden ones."""
    for name in sorted(names, key=lambda name: name.lower()):
        path = root + "/" + name
        try:
            mode = 0 if "/." in "/" + name else os.stat(path)[0]
        except OSError:
            continue
        if mode & _FOLDER:
            total = checksum(root, [name + "/" + inner for inner in os.listdir(path)], total)
        elif mode:
            total = binascii.crc32(name.lower().encode(), total)
            with open(path, "rb") as file:
                while chunk := file.read(1024):
                    total = binascii.crc32(chunk, total)
    return total
