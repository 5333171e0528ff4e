"""Puts files straight into flash and reads them back, because the REPL would take minutes."""

import tempfile
import warnings
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path, PurePosixPath

from littlefs import LittleFS, UserContext

from .flash import FLASH_BYTES

with warnings.catch_warnings(action="ignore"):  # PyFilesystem imports the deprecated pkg_resources.
    from pyfatfs.PyFat import PyFat
    from pyfatfs.PyFatFS import PyFatBytesIOFS

Files = Mapping[str, bytes | str] | Path
"""Contents by path from the root, such as `lib/a.py`; or a folder that holds them."""


class LittleFs:
    """MicroPython's file system, which fills the flash from `start` to the end."""

    start = 0xA0000
    _BLOCK_BYTES = 4096

    def pack(self, files: Mapping[str, bytes]) -> bytes:
        """The littlefs image that holds these files."""
        image = bytearray(b"\xff" * (FLASH_BYTES - self.start))
        volume = self._volume(image)
        volume.format()
        volume.mount()
        for path, content in files.items():
            if folder := path.rpartition("/")[0]:
                volume.makedirs(folder, exist_ok=True)
            with volume.open(path, "wb") as file:
                file.write(content)
        return bytes(image)

    def unpack(self, image: bytes) -> dict[str, bytes]:
        """The files in a littlefs image, by path."""
        volume = self._volume(bytearray(image))
        volume.mount()
        files = {}
        for folder, _, names in volume.walk("/"):
            for name in names:
                path = str(PurePosixPath(folder, name)).lstrip("/")
                with volume.open(path, "rb") as file:
                    files[path] = file.read()
        return files

    def _volume(self, image: bytearray) -> LittleFS:
        # These sizes are the ones that MicroPython's _boot.py mounts the flash with.
        return LittleFS(
            UserContext(buffer=image),
            mount=False,
            block_size=self._BLOCK_BYTES,
            block_count=len(image) // self._BLOCK_BYTES,
            read_size=32,
            prog_size=256,
            cache_size=1024,
        )


class Fat:
    """CircuitPython's CIRCUITPY drive. `microcontroller.nvm` lies just below it."""

    start = 0x100000
    _LOWER_STEM, _LOWER_SUFFIX = 0x08, 0x10

    def pack(self, files: Mapping[str, bytes]) -> bytes:
        """The FAT image that holds these files."""
        image = _LastingBytesIO(self._blank())
        with PyFatBytesIOFS(image) as volume:
            for path, content in files.items():
                volume.makedirs(path.rpartition("/")[0], recreate=True)
                volume.writebytes(path, content)
        return image.getvalue()

    def unpack(self, image: bytes) -> dict[str, bytes]:
        """The files in a FAT image, by path."""
        with PyFatBytesIOFS(BytesIO(image)) as volume:
            return dict(self._walk(volume, "/", ""))

    def _walk(self, volume: PyFatBytesIOFS, folder: str, shown: str) -> Iterator[tuple[str, bytes]]:
        for name in volume.listdir(folder):
            path = folder + name
            # FatFs stores `boot_out.txt` in capitals, with two flags that pyfatfs ignores.
            flags = volume._get_dir_entry(path).ntres
            stem, dot, suffix = name.partition(".")
            stem = stem.lower() if flags & self._LOWER_STEM else stem
            suffix = suffix.lower() if flags & self._LOWER_SUFFIX else suffix
            if volume.isdir(path):
                yield from self._walk(volume, f"{path}/", f"{shown}{stem}{dot}{suffix}/")
            else:
                yield f"{shown}{stem}{dot}{suffix}", volume.readbytes(path)

    def _blank(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:  # pyfatfs can format only a named file.
            path = Path(folder, "drive")
            path.touch()
            volume = PyFat()
            size = FLASH_BYTES - self.start
            volume.mkfs(str(path), PyFat.FAT_TYPE_FAT12, size, label="CIRCUITPY")
            volume.close()
            return path.read_bytes()


def contents(files: Files) -> dict[str, bytes]:
    """Each file's bytes by path, from a folder or a mapping."""
    if isinstance(files, Path):
        if not files.is_dir():
            raise NotADirectoryError(files)
        found = sorted(path for path in files.rglob("*") if path.is_file())
        return {path.relative_to(files).as_posix(): path.read_bytes() for path in found}
    return {
        path.lstrip("/"): content.encode() if isinstance(content, str) else content
        for path, content in files.items()
    }


class _LastingBytesIO(BytesIO):
    """A buffer that stays readable after `close`, which is when pyfatfs finishes writing."""

    def close(self) -> None:
        pass
