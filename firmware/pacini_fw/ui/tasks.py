"""Results for a program that uses asyncio."""

from .console import Console

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from asyncio import Event

    from ..result import Result
    from .board import BoardPacini, OnEvent

_MOST_WAITING = 64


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

    async def _serve(self, arrived: "Event") -> None:
        import asyncio

        console = self._console
        try:
            while self._arrived is arrived:
                console.turn()
                console.guard()
                await asyncio.sleep_ms(0 if console.has_work() else self._pacini.nap_ms)
        except Exception as error:  # which the program should meet, and not a log
            self._pacini.stop()
            self._error = error
            arrived.set()
