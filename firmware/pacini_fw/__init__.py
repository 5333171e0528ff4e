"""Pacini's firmware. Samples flow one way: sensors -> features -> classify -> ui."""

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    # A program may use these names in its annotations, which no board evaluates.
    from .result import Result as Result
    from .ui.board import BoardPacini as BoardPacini

    Event = dict[str, object]

__version__ = "0.3.0"

latest: "BoardPacini | None" = None  # The host stops this program before it resets the board.


def load(store: "str | None" = None) -> "BoardPacini":
    """Start the model that is on this board. `store` names another file for taught examples."""
    global latest
    if latest:
        latest.end_guard()
    latest = None
    from .loading import loaded

    latest = loaded(store)
    return latest
