"""Results for a program that uses asyncio."""

from ..runtimes import runtime
from .console import Console

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from asyncio import Event

    from ..result import Result
    from .board import BoardPacini, OnEvent

_MOST_WAITING = 64
_TALK_MS = 200  # For this long after a line of a replay, the next is expected at once.


class Results:
    """An endless `async` iterator. Its task serves the board, however long the program awaits."""

    def __init__(self, pacini: "BoardPacini") -> None:
        self.on_event: OnEvent | None = None
        self._pacini = pacini
        self._waiting: list[Result] = []
        self._error: Exception | None = None
        self._console = Console(pacini, self._take, self._tell)

    def start(self) -> None:
        """Take over from any earlier task, which Ctrl-C or a new event loop may have ended."""
        import asyncio

        self._console.answerer = None  # A `run` in between may have freed its code.
        self._arrived = asyncio.Event()
        self._task = asyncio.create_task(self._serve(self._arrived))

    def __aiter__(self) -> "Results":
        return self

    async def __anext__(self) -> "Result":
        while not self._waiting:
            if error := self._error:
                self._error = None
                raise error
            self._arrived.clear()
            await self._arrived.wait()
        return self._waiting.pop(0)

    def _take(self, result: "Result") -> None:
        if len(self._waiting) == _MOST_WAITING:
            del self._waiting[0]
            self._pacini.pipeline.decisions.dropped += 1
        try:
            self._waiting.append(result)
        except MemoryError:
            self._pacini.memory_errors += 1
        self._arrived.set()

    def _tell(self, event: "dict[str, object]") -> object:
        return self.on_event and self.on_event(event)

    def _has_work(self) -> bool:
        """Whether the next turn should come at once."""
        terminal = self._console.terminal
        is_fed = not self._pacini.listening and runtime.since_ms(terminal.heard_at) < _TALK_MS
        return terminal.is_sending or is_fed

    async def _serve(self, arrived: "Event") -> None:
        import asyncio

        console = self._console
        assert console.callbacks
        try:
            while self._arrived is arrived:
                console.turn()
                console.callbacks.guard()
                await asyncio.sleep_ms(0 if self._has_work() else self._pacini.nap_ms)
        except Exception as error:  # asyncio would only log it, so the program's loop raises it.
            self._pacini.stop()
            self._error = error
            arrived.set()
