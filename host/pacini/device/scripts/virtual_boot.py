"""Boots MicroPython's unix port as a board. Its arguments: the flash image, and how it boots."""

import os
import sys

import vfs

BLOCK_BYTES = 4096
_BLOCK_COUNT, _BLOCK_SIZE, _ERASE = 4, 5, 6


class FlashImage:
    def __init__(self, path: str) -> None:
        self._file = open(path, "r+b")  # noqa: SIM115 (open for as long as the board runs)
        self._blocks = os.stat(path)[6] // BLOCK_BYTES

    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        self._file.seek(block * BLOCK_BYTES + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block: int, buffer: bytes, offset: int = 0) -> None:
        self._file.seek(block * BLOCK_BYTES + offset)
        self._file.write(buffer)

    def ioctl(self, operation: int, block: int) -> int:
        if operation == _ERASE:
            self.writeblocks(block, b"\xff" * BLOCK_BYTES)
        return {_BLOCK_COUNT: self._blocks, _BLOCK_SIZE: BLOCK_BYTES}.get(operation, 0)


def _boot(image: str, how: str) -> None:
    flash = FlashImage(image)
    if how == "blank":
        vfs.VfsLfs2.mkfs(flash, progsize=256)  # type: ignore[arg-type]
        return
    # With the host's root out of the way, nothing on the board can write to it by accident.
    littlefs = vfs.VfsLfs2(flash, progsize=256)  # type: ignore[abstract, arg-type]
    vfs.umount("/")
    vfs.mount(littlefs, "/")
    os.chdir("/")
    sys.path[:] = ["", ".frozen", "/lib"]
    print("Pacini's virtual board" if how == "power" else "MPY: soft reboot", end="\r\n")
    for name in ("boot.py",) if how == "raw" else ("boot.py", "main.py"):
        if name in os.listdir():
            with open(name) as script:
                code = compile(script.read(), name, "exec")
            exec(code, globals())


_boot(sys.argv[1], sys.argv[2])
