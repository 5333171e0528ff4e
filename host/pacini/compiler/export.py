"""A bundle as a folder that mpremote can copy."""

import tempfile
from pathlib import Path

from ..errors import PaciniError
from ..files import write_whole
from ..folders import remove_folder
from .bundle import MAIN, PACKAGE, Bundle
from .firmware import joined_sources


def export(bundle: Bundle, folder: Path) -> bool:
    """Write lib/, pacini_source/ and the main program. Returns False if it kept the user's.

    pacini_source/ stays on the computer. It has the source of each compiled file in lib/, so that
    the lines in a board's traceback can be looked up. Any other file in lib/ is its own source.
    """
    sources = {name: text.encode() for name, text in bundle.sources.items()}
    if bundle.target.runtime == "micropython":
        joined = joined_sources(bundle.target, bundle.uses)
        compiled = (name for name in joined if f"{name}.mpy" in bundle.files)
        sources |= {f"{name}.py": joined[name].encode() for name in compiled}
    try:
        _replace_folder(folder / "lib" / PACKAGE, bundle.files)
        _replace_folder(folder / "pacini_source", sources)
    except OSError as error:
        raise PaciniError(f"Cannot write in {folder}: {error.strerror}. Choose another.") from None
    main = folder / bundle.main_name
    if not main.exists():
        write_whole(main, MAIN)
    return main.read_bytes() == MAIN


def _replace_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Replace all of a folder, since a module left in it could be for another architecture."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as temporary:
        fresh = Path(temporary, folder.name)
        for name, content in files.items():
            (fresh / name).parent.mkdir(parents=True, exist_ok=True)
            (fresh / name).write_bytes(content)
        remove_folder(folder)
        fresh.rename(folder)
