"""Board files."""

import tomllib
from importlib.resources import files
from pathlib import Path

from pydantic import PositiveInt, ValidationError

from .compiler.target import Architecture, Target
from .errors import PaciniError, first_problem
from .frontend import Record


class Board(Record):
    title: str
    architecture: Architecture | None = None
    heap_kb: PositiveInt
    native_kb: PositiveInt | None = None

    @property
    def target(self) -> Target:
        native = self.native_kb and 1000 * self.native_kb
        return Target(self.architecture, 1000 * self.heap_kb, native)


def board_names() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in files("pacini_boards").iterdir())


def find_board(name: str) -> Board:
    """One of Pacini's boards by name, or the user's own by the path of its file."""
    if name.lower() in board_names():
        file = files("pacini_boards") / f"{name.lower()}.toml"
    elif Path(name).is_file():
        file = Path(name)
    else:
        raise PaciniError(
            f"There is no board {name!r}. Give a TOML file or one of: {', '.join(board_names())}."
        )
    try:
        return Board.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except ValueError as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise PaciniError(f"{name} is not a valid board file: {problem}. Mend that.") from None
