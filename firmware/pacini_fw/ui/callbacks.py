"""Handing results and notices to a program's own functions."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .board import BoardPacini, OnEvent, OnResult


class Callbacks:
    """Gives a program each result and notice once, whether or not anybody reads the port."""

    def __init__(
        self, pacini: "BoardPacini", on_result: "OnResult | None", on_event: "OnEvent | None"
    ) -> None:
        self._pacini, self._decisions = pacini, pacini.pipeline.decisions
        self._on_result, self._on_event = on_result, on_event
        self._is_result_failing = self._is_event_failing = False
        self._handed = self._decisions.count - self._decisions.waiting
        pacini.expect_pauses()

    def guard(self) -> None:
        """Start the timer that serves the board while user code runs, if there is memory for it."""
        try:
            self._pacini.guard()
        except MemoryError:
            self._pacini.memory_errors += 1

    def hand_over(self) -> int:
        """Call the functions with all that they have not had. Returns the number of results."""
        pacini, decisions, results = self._pacini, self._decisions, 0
        if pacini.lookout and pacini.lookout.is_rehearsing():
            self._handed, pacini.handed = decisions.count, pacini.reported
        while self._on_result and (age := min(decisions.count - self._handed, decisions.waiting)):
            try:
                result = pacini.pipeline.result(age)
            except MemoryError:  # The result waits in its queue for a later turn.
                pacini.memory_errors += 1
                break
            self._handed = decisions.count - age + 1
            results += 1
            self._is_result_failing = self._fails(self._on_result, result, self._is_result_failing)
        while self._on_event and (age := min(pacini.reported - pacini.handed, len(pacini.events))):
            pacini.handed = pacini.reported - age + 1
            notice = pacini.events[-age]
            self._is_event_failing = self._fails(self._on_event, notice, self._is_event_failing)
        return results

    def awaits_next(self) -> bool:
        """Whether the program has yet to get the news that would be printed next."""
        pacini, decisions = self._pacini, self._decisions
        if decisions.waiting:
            return bool(self._on_result) and decisions.count - self._handed >= decisions.waiting
        return bool(self._on_event) and pacini.reported - pacini.handed >= len(pacini.events)

    def _fails(self, callback: "Callable[[Any], object]", news: object, is_known: bool) -> bool:
        """Call the callback, and return whether it raised an exception that has been reported.

        The exception ends the run, except on a board that watches a machine. There it is reported,
        unless `is_known` says that the previous call failed too.
        """
        self.guard()
        try:
            if hasattr(callback(news), "throw"):  # It gave a coroutine, which nobody would run.
                raise TypeError("a callback cannot be async")
        except Exception as error:
            if not (self._pacini.lookout and self._pacini.lookout.is_meant_to_watch()):
                raise
            return is_known or self._report_failure(error)
        return False

    def _report_failure(self, error: Exception) -> bool:
        """Report a failed callback, and return False if the report ran out of memory."""
        try:
            self._pacini.report({"event": "callback failed", "problem": repr(error)})
        except MemoryError:
            self._pacini.memory_errors += 1
            return False
        return True
