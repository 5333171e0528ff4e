"""A model on a board: with a button, an LED and a console, and a loop that serves them."""

from ..engine import Pacini

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..result import Result
    from ..teaching.media import Medium
    from .heartbeat import Heartbeat
    from .lookout import Lookout
    from .panel import Panel
    from .tasks import Results

    OnResult = Callable[[Result], object]
    OnEvent = Callable[[dict[str, object]], object]

_IDLE_NAP_MS = 45
_BUTTON_NAP_MS = 10
_GUARD_MS = 250  # The timer runs this often, unless the sensors need it more often.


class BoardPacini(Pacini):
    """What `pacini_fw.load()` gives. Call `run`, use it in an `async for`, or `poll` it."""

    panel: "Panel | None" = None
    heartbeat: "Heartbeat | None" = None
    lookout: "Lookout | None" = None
    # This counts the notices given to `on_event`, so that a second `run` repeats none.
    handed = 0

    def __init__(self, model: "dict[str, Any]", medium: "Medium | str") -> None:
        self.battery = model["battery"]
        self._results: Results | None = None
        self._timer: Any = None
        if wiring := model["panel"]:
            self.panel = _panel(self, wiring, model["watch"])
        super().__init__(model, medium)

    @property
    def nap_ms(self) -> int:
        """How long a loop may sleep between polls."""
        nap_ms = self.sampler.nap_ms() if self.sampler else _IDLE_NAP_MS
        return min(nap_ms, _BUTTON_NAP_MS) if self.panel and self.panel.busy else nap_ms

    def attend(self) -> None:
        """Read the sensors and the button, and store a lesson that is complete."""
        Pacini.attend(self)
        if (panel := self.panel) and (panel.is_active or panel.is_pressed()):
            panel.poll()

    def finish_loading(self) -> None:
        """Called once the start-up code has left the heap. Only a journal waits for that."""

    def guard(self) -> None:
        """Start a timer that reads the sensors and updates the outputs while user code runs."""
        sampler = self.sampler
        if not self._timer and (self.watch or (sampler and sampler.has_rings)):
            from ..runtimes import runtime  # A program that only feeds samples runs on any Python.

            if runtime.HAS_TIMERS:
                due_ms = sampler.due_ms if sampler and not sampler.is_polled() else _GUARD_MS
                self._timer = runtime.Timer(min(due_ms, _GUARD_MS), self._stand_in)
        if self._timer:
            self._timer.start()

    def end_guard(self) -> None:
        """Stop the timer of `guard`, because Pacini's own loop runs next."""
        if self._timer:
            self._timer.stop()

    def rest(self) -> None:
        """Stop the sensors until the next poll."""
        self.end_guard()
        Pacini.rest(self)

    def stop(self) -> None:
        """Stop the sensors. A board that watches also raises its alarm, and stores any learning."""
        if self.is_replaying:
            self.set_replay(False)
        self.rest()

    def acknowledge(self) -> None:
        """Silence the buzzer, and let a held alarm end. Raises ValueError if none is raised."""
        if not (self.lookout and (alarm := self.alarm) and alarm["raised"]):
            raise ValueError("there is no alarm to answer")
        self.lookout.acknowledge()

    def is_wired(self) -> bool:
        """Whether it has real sensors or pins, which the virtual board has not."""
        return bool(self.sampler or self.panel)

    def report(self, event: "dict[str, object]") -> None:
        """Add a notice to `events`, and show it on the LED."""
        Pacini.report(self, event)
        if self.panel:
            self.panel.show(event["event"])

    def run(self, on_result: "OnResult | None" = None, on_event: "OnEvent | None" = None) -> None:
        """Serve the sensors, the button and the console until Ctrl-C.

        Each result is handed to `on_result`, and each notice to `on_event`, and then printed.
        The two may block for as long as `set_buffer` allows. An exception in either ends the run,
        unless the board watches a machine: there it is reported, and the watch goes on.
        """
        from .console import Console

        try:
            self.listen(True)
            self.keep_lookout()  # This starts the heartbeat, so any later exit raises the alarm.
            Console(self, on_result, on_event).run()
        finally:
            self.stop()

    def results(self, on_event: "OnEvent | None" = None) -> "Results":
        """Start a task that does what `run` does, and give its results to one `async for`.

        An exception in `on_event` is raised by that loop, unless the board watches a machine.
        """
        from .tasks import Results

        if not self._results:
            self.listen(True)
            self._results = Results(self)
        self._results.on_event = on_event or self._results.on_event
        self._results.start()
        return self._results

    def load_all(self) -> None:
        """Load now what is otherwise loaded at its first use, before a program fills the heap."""
        from .console import Console

        self.loads_ahead = True
        Console(self)
        if self.has_teaching:
            self.teacher.capacity()  # Unlike `status`, this raises if teaching does not fit.
            if self.watch:
                from ..controls.lessons import load_learner

                load_learner(self)
        self.status()

    def __aiter__(self) -> "Results":
        return self.results()

    def _stand_in(self) -> None:
        """What the timer does while a program's own code runs, which may be for ever."""
        try:
            self._look()
            if self.sampler:
                self.sampler.drain()
        except MemoryError:  # MicroPython would print the error, and printing may block.
            self.memory_errors += 1
        except RuntimeError:  # The program has used up the stack. A later tick will find room.
            pass

    def _look(self) -> None:
        """Bring the outputs up to date. Only a board that can watch a machine has any."""


def _panel(pacini: BoardPacini, wiring: "dict[str, Any]", can_watch: object) -> "Panel":
    if can_watch:
        from .watch_panel import WatchPanel

        return WatchPanel(pacini, wiring)
    from .panel import Panel

    return Panel(pacini, wiring)
