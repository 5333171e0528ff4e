"""The choices that a board keeps from one `flash` to the next, since dropping one is unsafe."""

from typing import Any, Self

from ..errors import PaciniError
from ..model.alarm import AlarmSettings
from ..model.record import Record
from .boards import Board


class Choices(Record):
    """What the user asked for. It is stored beside the firmware, as JSON."""

    # These are the board file's tables with any --pins, or None if the user gave neither.
    tables: dict[str, Any] | None = None
    named: tuple[str, ...] = ()
    watchdog: bool = False
    locked: bool = False
    # The flashed model holds these too, but does not record whether the user chose them.
    settings: AlarmSettings = AlarmSettings()

    @classmethod
    def of(cls, board: Board | None, watchdog: bool, locked: bool) -> Self:
        """`board` is the board as the user described it, or None if Pacini recognised it."""
        tables, named = (board.as_stated(), board.named) if board else (None, ())
        return cls(tables=tables, named=named, watchdog=watchdog, locked=locked)

    def board(self) -> Board | None:
        """The board as the user described it. Raises PaciniError if that record is unusable."""
        if self.tables is None:
            return None
        try:
            return Board.model_validate(self.tables).model_copy(update={"named": self.named})
        except (ValueError, PaciniError):
            raise PaciniError(
                "The wiring that the board was last flashed with cannot be used again: its record "
                "is damaged, or names a driver file that is not here. Give --board."
            ) from None

    def stored(self) -> bytes:
        """Returns the choices as the board stores them, or no bytes if all are defaults."""
        return b"" if self == Choices() else self.model_dump_json().encode()
