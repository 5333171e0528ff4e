"""Boots MicroPython's unix port as a board.

The first argument is the flash image. The second is power, soft or raw for a boot, or else format.
"""

import os
import sys

import vfs

BLOCK_BYTES = 4096
_BLOCK_COUNT, _BLOCK_SIZE, _ERASE = 4, 5, 6
_FAT_SIGNATURE = b"\x55\xaa"


class FlashImage:
    """A file as a block device, with the methods that MicroPython's filesystems call."""

    def __init__(self, path: str) -> None:
        self._file = open(path, "r+b")  # noqa: SIM115 (open for as long as the board runs)
        self._blocks = os.stat(path)[6] // BLOCK_BYTES

    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        """Fill `buffer` from `offset` bytes into a block."""
        self._file.seek(block * BLOCK_BYTES + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block: int, buffer: bytes, offset: int = 0) -> None:
        """Write `buffer` from `offset` bytes into a block."""
        self._file.seek(block * BLOCK_BYTES + offset)
        self._file.write(buffer)

    def ioctl(self, operation: int, block: int) -> int:
        """Erase a block, or give the number or the size of the blocks."""
        if operation == _ERASE:
            self.writeblocks(block, b"\xff" * BLOCK_BYTES)
        return {_BLOCK_COUNT: self._blocks, _BLOCK_SIZE: BLOCK_BYTES}.get(operation, 0)


def _mount(flash: FlashImage) -> None:
    start = bytearray(512)
    flash.readblocks(0, start)
    # With the host's root out of the way, nothing on the board can write to it by accident.
    if start[-2:] == _FAT_SIGNATURE and b"littlefs" not in start:
        root, filesystem = "/flash", vfs.VfsFat(flash)  # type: ignore[abstract, arg-type]
        sys.path[:] = ["", ".frozen", "/flash", "/flash/lib"]
    else:
        root, filesystem = "/", vfs.VfsLfs2(flash, progsize=256)  # type: ignore
        sys.path[:] = ["", ".frozen", "/lib"]
    vfs.umount("/")
    vfs.mount(filesystem, root)
    os.chdir(root)


def _boot(image: str, how: str) -> None:
    flash = FlashImage(image)
    if how == "format":
        vfs.VfsLfs2.mkfs(flash, progsize=256)  # type: ignore[arg-type]
        return
    _mount(flash)
    print("Pacini's virtual board" if how == "power" else "MPY: soft reboot", end="\r\n")
    for name in ("boot.py",) if how == "raw" else ("boot.py", "main.py"):
        if name in os.listdir():
            with open(name) as script:
                code = compile(script.read(), name, "exec")
            exec(code, globals())


_boot(sys.argv[1], sys.argv[2])
