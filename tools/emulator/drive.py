"""A folder in place of the CIRCUITPY drive, with the delay of a computer's write cache."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from .filesystems import contents
from .pico import Pico

_LOOK_S = 0.1


@contextmanager
def mounted(pico: Pico, folder: Path, delay_s: float = 2) -> Iterator[Path]:
    """Copy the board's files to `folder`. Changes reach the board `delay_s` real seconds late.

    What arrives is the folder as it was at one moment, so the board may see a copy half done.
    """
    for name, content in pico.files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    unmounted = threading.Event()

    def mirror(on_board: dict[str, bytes]) -> None:
        while not unmounted.wait(_LOOK_S):
            with suppress(FileNotFoundError):  # A file may be renamed while the folder is read.
                if (files := contents(folder)) != on_board and not unmounted.wait(delay_s):
                    pico.write_drive(on_board := files)

    with ThreadPoolExecutor(1) as pool:
        mirroring = pool.submit(mirror, contents(folder))
        try:
            yield folder
        finally:
            unmounted.set()
            mirroring.result()
