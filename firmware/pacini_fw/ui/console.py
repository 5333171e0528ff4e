"""The loop: a JSON line for each result and notice, and one in answer to each command."""

import gc

from ..memory import let_go
from ..runtimes import runtime
from .terminal import Terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..result import Result
    from .answering import Answerer
    from .board import BoardPacini, OnEvent, OnResult
    from .callbacks import Callbacks

# The garbage is collected after this many commands and calls of a program's `on_result`.
_GARBAGE_A_COLLECTION = 24
_LINES_A_TURN = 4  # With more, a backlog of lines would keep the sensors waiting.


class Console:
    """Runs a model, prints its results and notices, and passes them to a program's callbacks."""

    def __init__(
        self,
        pacini: "BoardPacini",
        on_result: "OnResult | None" = None,
        on_event: "OnEvent | None" = None,
    ) -> None:
        self._pacini, self._decisions = pacini, pacini.pipeline.decisions
        self.terminal = Terminal()
        self.callbacks: Callbacks | None = None
        self.answerer: Answerer | None = None
        self._printed: Result | None = None  # One object serves every line, so none allocates.
        self.garbage = 0
        self.sleep = runtime.nap
        if pacini.loads_ahead:
            try:
                self._load_answerer().load_commands()
            except MemoryError:  # The first command tries again.
                pacini.memory_errors += 1
        if on_result or on_event:
            from . import callbacks

            self.callbacks = callbacks.Callbacks(pacini, on_result, on_event)
        if pacini.battery:
            from .battery import Battery

            self.sleep = Battery(pacini, self.terminal, pacini.battery).sleep
        self.terminal.offer({"ready": pacini.model_id})

    def run(self) -> None:
        """Nap and take a turn, for ever."""
        pacini, panel, terminal = self._pacini, self._pacini.panel, self.terminal
        sampler = pacini.sampler
        # Looking a method up takes longer than these methods take to run.
        nap, turn, end_guard = terminal.nap, self.turn, pacini.end_guard
        while True:
            end_guard()
            try:
                if terminal.is_sending:
                    nap(self.sleep, 0)
                elif not (sampler and pacini.listening):
                    nap(terminal.wait_for_input, pacini.nap_ms)
                elif panel and panel.needs_polling:
                    # After a slow window, the sensors have less than a whole nap to spare.
                    nap(self.sleep, min(pacini.nap_ms, sampler.longest_nap_ms()))
                else:
                    nap(self.sleep, sampler.longest_nap_ms())
            except MemoryError:
                pacini.memory_errors += 1
            turn()

    def turn(self) -> None:
        """Read the sensors, obey any command, and pass on what is new."""
        pacini = self._pacini
        try:
            pacini.attend()
            if self.garbage >= _GARBAGE_A_COLLECTION:
                self._collect()
            if self.terminal.wait_for_input(0):
                self._load_answerer().attend()
            elif self.answerer and not (pacini.loads_ahead and pacini.listening):
                self._free_answerer_if_done()
        except MemoryError:  # One line is lost, and classifying goes on.
            pacini.memory_errors += 1
        if self._decisions.waiting or pacini.events or self.terminal.unsent:
            if self.callbacks:
                self.garbage += self.callbacks.hand_over()
            self._print_some()

    def offer_news(self) -> None:
        """Queue the line for the oldest result, or else for the oldest notice."""
        pipeline, decisions = self._pacini.pipeline, self._decisions
        if not decisions.waiting:
            self.terminal.offer(self._pacini.events.pop(0))
            return
        self._printed = pipeline.result(decisions.waiting, self._printed)
        decisions.waiting -= 1
        has_features = pipeline.reports_all and not decisions.waiting
        self.terminal.offer_result(self._printed, pipeline.features if has_features else None)

    def _collect(self) -> None:
        """Collect garbage just after a read, when the sensors' buffers can best cover the pause."""
        gc.collect()
        self.garbage = 0
        self._pacini.attend()

    def _load_answerer(self) -> "Answerer":
        if not self.answerer:
            try:
                from .answering import Answerer

                self.answerer = Answerer(self._pacini, self)
            except MemoryError:
                while self.terminal.serial.read_byte(0) >= 0:
                    pass  # The input is dropped, or every turn would try again and never nap.
                raise
        return self.answerer

    def _free_answerer_if_done(self) -> None:
        if self.answerer and self.answerer.is_done():
            module, self.answerer = type(self.answerer).__module__, None
            let_go(module)

    def _print_some(self) -> None:
        """Print a few lines. While nobody reads, results wait in their queue."""
        lines = 0
        try:
            while self.terminal.drained() and lines < _LINES_A_TURN and self._is_due():
                self.offer_news()
                lines += 1
        except MemoryError:
            self._pacini.memory_errors += 1

    def _is_due(self) -> bool:
        """Whether there is news to print. Printing removes it, so a program must have it first."""
        if not (self._decisions.waiting or self._pacini.events):
            return False
        return not (self.callbacks and self.callbacks.awaits_next())
