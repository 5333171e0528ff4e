"""The loop: a JSON line for each result and event, and one in answer to each command."""

import gc

from ..memory import seldom
from ..runtimes import runtime
from .terminal import Terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..result import Result
    from .board import BoardPacini, OnEvent, OnResult
    from .commands import Commands

_TURNS_A_COLLECTION = 24  # of those that obey a command or call the program
_LINES_A_TURN = 4  # a backlog must not keep the sensors waiting
# How long the port may take nothing, before the rest of a line is left for a later turn.
_LIVE_PATIENCE_MS = 20
_REPLAY_PATIENCE_MS = 5000


class Console:
    """Keeps a model running, talks for it on the serial port, and hands a program its news."""

    def __init__(
        self,
        pacini: "BoardPacini",
        on_result: "OnResult | None" = None,
        on_event: "OnEvent | None" = None,
    ) -> None:
        self._pacini, self._decisions = pacini, pacini.pipeline.decisions
        self._on_result, self._on_event = on_result, on_event
        self._has_program = bool(on_result or on_event)
        self.terminal = Terminal()
        self._commands: Commands | None = None
        self._printed: Result | None = None  # one serves for every line, so that none allocates
        self._garbage = 0
        self._is_result_failing = self._is_event_failing = False
        self._handed = self._decisions.count - self._decisions.waiting
        self.sleep = runtime.nap
        if pacini.loads_ahead:
            try:
                self._load_commands()
            except MemoryError:  # The first command tries again.
                pacini.memory_errors += 1
        if self._has_program:
            pacini.expect_pauses()
        if pacini.battery:
            from .battery import Battery

            self.sleep = Battery(pacini, self.terminal, pacini.battery).sleep
        self.terminal.offer({"ready": pacini.model_id})

    def run(self) -> None:
        """Nap and take a turn, for ever."""
        pacini, panel, terminal = self._pacini, self._pacini.panel, self.terminal
        nap, turn, sampler = terminal.nap, self.turn, pacini.sampler
        while True:
            pacini.end_guard()
            try:
                if terminal.is_sending:
                    nap(self.sleep, 0)
                elif not (sampler and pacini.listening):
                    nap(terminal.wait_for_input, pacini.nap_ms)
                elif panel and panel.needs_polling:  # a slow window leaves less than a whole nap
                    nap(self.sleep, min(pacini.nap_ms, sampler.longest_nap_ms()))
                else:
                    nap(self.sleep, sampler.longest_nap_ms())
            except MemoryError:
                pacini.memory_errors += 1
            turn()

    def guard(self) -> None:
        """Have the board minded while the program's own code runs, if there is memory for that."""
        try:
            self._pacini.guard()
        except MemoryError:
            self._pacini.memory_errors += 1

    def has_work(self) -> bool:
        """Whether the next turn should come at once."""
        return self.terminal.is_sending or (
            not self._pacini.listening and self.terminal.is_talking()
        )

    def turn(self) -> None:
        """Read the sensors, obey any command, and pass on what is new."""
        pacini = self._pacini
        try:
            pacini.attend()
            if self._garbage >= _TURNS_A_COLLECTION:
                self._collect()
            if self.terminal.wait_for_input(0):
                self._listen()
            elif self._commands and not pacini.listening:
                self._commands.end_abandoned_replay()
        except MemoryError:  # one line is lost, and classifying goes on
            pacini.memory_errors += 1
        if self._decisions.waiting or pacini.events or self.terminal.unsent:
            if self._has_program:
                self._hand_over()
            self._print_some()

    def _collect(self) -> None:
        """Now, with the sensors' buffers empty, rather than when the heap happens to fill."""
        gc.collect()
        self._garbage = 0
        self._pacini.attend()

    @seldom
    def _listen(self) -> None:
        if line := self.terminal.read():
            self._pacini.attend()  # loading this method may have taken a while
            self._answer(line)

    def _answer(self, line: bytes) -> None:
        self._garbage += 1
        try:
            commands = self._load_commands()
            self._pacini.attend()
            self._reply(commands.obey(line))
        except MemoryError:
            self._reply({"error": "there is no memory for that"})

    def _reply(self, reply: object) -> None:
        pacini = self._pacini
        pacini.attend()
        # News goes first, so that the answer to `data` vouches for all that it caused.
        while not pacini.listening and (self._decisions.waiting or pacini.events):
            self._hand_over()
            if not self.terminal.finish(_REPLAY_PATIENCE_MS, pacini.attend):
                break
            self._offer_news()
        self.terminal.answer(reply)
        if self._has_program:  # Its own output would tear an answer that took several turns.
            self.terminal.finish(_LIVE_PATIENCE_MS, pacini.attend)

    @seldom
    def _load_commands(self) -> "Commands":
        if not self._commands:
            from .commands import Commands

            self._commands = Commands(self._pacini, self.terminal)
        return self._commands

    def _hand_over(self) -> None:
        """A program gets its news whether or not anybody reads the port."""
        pacini, decisions = self._pacini, self._decisions
        if pacini.lookout and pacini.lookout.is_rehearsing():
            self._handed, pacini.handed = decisions.count, pacini.reported
        while self._on_result and (age := min(decisions.count - self._handed, decisions.waiting)):
            try:
                result = pacini.pipeline.result(age)
            except MemoryError:  # It waits in its queue for a later turn.
                pacini.memory_errors += 1
                break
            self._handed = decisions.count - age + 1
            self._garbage += 1
            self._is_result_failing = self._fails(self._on_result, result, self._is_result_failing)
        while self._on_event and (age := min(pacini.reported - pacini.handed, len(pacini.events))):
            pacini.handed = pacini.reported - age + 1
            event = pacini.events[-age]
            self._is_event_failing = self._fails(self._on_event, event, self._is_event_failing)

    def _fails(self, callback: "Callable[[Any], object]", news: object, is_known: bool) -> bool:
        """Call it, and return whether it raised. That ends the run, unless it would end a watch.

        A failure is reported unless it `is_known` from the call before.
        """
        self.guard()
        try:
            if hasattr(callback(news), "throw"):  # a coroutine, which nobody would ever run
                raise TypeError("a callback cannot be async")
        except Exception as error:
            if not (self._pacini.lookout and self._pacini.lookout.is_meant_to_watch()):
                raise
            return is_known or self._report_failure(error)
        return False

    def _report_failure(self, error: Exception) -> bool:
        """Reports a failed callback, and returns False if the report ran out of memory."""
        try:
            self._pacini.report({"event": "callback failed", "problem": repr(error)})
        except MemoryError:
            self._pacini.memory_errors += 1
            return False
        return True

    def _print_some(self) -> None:
        """While nobody reads, results wait in their queue and the loop goes on."""
        lines = 0
        try:
            while self.terminal.drained() and lines < _LINES_A_TURN and self._is_due():
                self._offer_news()
                lines += 1
        except MemoryError:
            self._pacini.memory_errors += 1

    def _is_due(self) -> bool:
        """Whether there is news to print, which is only what the program has had."""
        pacini, decisions = self._pacini, self._decisions
        if decisions.waiting:
            return not self._on_result or decisions.count - self._handed < decisions.waiting
        return len(pacini.events) > (pacini.reported - pacini.handed if self._on_event else 0)

    def _offer_news(self) -> None:
        pipeline, decisions = self._pacini.pipeline, self._decisions
        if not decisions.waiting:
            self.terminal.offer(self._pacini.events.pop(0))
            return
        self._printed = pipeline.result(decisions.waiting, self._printed)
        decisions.waiting -= 1
        has_features = pipeline.reports_all and not decisions.waiting
        self.terminal.offer_result(self._printed, pipeline.features if has_features else None)
