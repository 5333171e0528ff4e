"""A bundle as a folder that mpremote can copy."""

import tempfile
from pathlib import Path

from ..errors import PaciniError
from ..files import write_whole
from ..folders import remove_folder
from .bundle import MAIN, PACKAGE, Bundle
from .firmware import joined_sources


def export(bundle: Bundle, folder: Path) -> bool:
    """Write lib/, pacini_source/ and the main program. Returns False if it kept the user's."""
    _replace_folder(folder / "lib" / PACKAGE, bundle.files)
    write_source(bundle, folder)
    main = folder / bundle.main_name
    if not main.exists():
        write_whole(main, MAIN)
    return main.read_bytes() == MAIN


def write_source(bundle: Bundle, folder: Path) -> None:
    """Write pacini_source/, where the files and lines of a board's traceback can be looked up."""
    # CircuitPython's firmware, and any board's `__init__.py`, is sent as source already.
    sources = {name: file for name, file in bundle.files.items() if name.endswith(".py")}
    sources |= {name: text.encode() for name, text in bundle.sources.items()}
    if bundle.target.runtime == "micropython":
        for name, text in joined_sources(bundle.target, bundle.uses).items():
            sources.setdefault(f"{name}.py", text.encode())
    _replace_folder(folder / "pacini_source", sources)


def _replace_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Replace all of a folder, since a module left in it could be for another architecture."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as temporary:
            fresh = Path(temporary, folder.name)
            for name, content in files.items():
                (fresh / name).parent.mkdir(parents=True, exist_ok=True)
                (fresh / name).write_bytes(content)
            remove_folder(folder)
            fresh.rename(folder)
    except OSError as error:
        raise PaciniError(f"Cannot write {folder}: {error.strerror}. Choose another.") from None
