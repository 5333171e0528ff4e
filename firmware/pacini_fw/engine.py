"""The object that a user's program, the REPL and the console all drive.

The methods that most programs never call are in `controls`, which a board loads at their first use.
"""

from .result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .controls.feeding import Feeding
    from .controls.lessons import Lessons
    from .controls.settings import Settings
    from .sensors.sampler import Sampler
    from .teaching.media import Medium
    from .teaching.teacher import Teacher
    from .watching.watch import Watch

    class Controls(Feeding, Lessons, Settings):
        """The methods that `Pacini.__getattr__` loads."""
else:
    Controls = object

_BUFFER_MS = 1000  # By default a program's own code may block for this long and lose no sample.
_MOST_NOTICES = 16
_NO_TEACHING = "there is no memory for teaching"


class Pacini(Controls):
    """A running model: poll it for results. It reads the sensors, unless it is fed samples."""

    def __init__(self, model: "dict[str, Any]", medium: "Medium | str") -> None:
        """Takes a model's tables, and the medium of its examples or the path of their file."""
        from .starting import pipeline_for, start

        self.model_id: str = model["id"]
        self.trained: tuple[str, ...] = model["labels"]
        self.is_locked: bool = model["locked"]
        self.has_teaching: bool = model["teaching"]  # It is False if left out to save memory.
        self.watch_tables = model["watch"]  # It is None once the watch has been built from it.
        self._medium = medium
        self.pipeline = pipeline_for(model)
        self.events: list[dict[str, object]] = []  # These are the newest few notices.
        self.reported = 0  # This counts all the notices that there have been.
        self.clipped = self.memory_errors = 0
        self.listening = self.is_replaying = self.loads_ahead = False
        self.had_lessons = False  # This says whether the store held anything at the start.
        self.is_resting = True  # The sensors start at the next poll.
        self.buffer_ms: int | None = None  # It is None until a program's own code is known to run.
        self.sampler: Sampler | None = None
        self.watch: Watch | None = None
        self.loaded_teacher: Teacher | None = None
        start(self, model, medium)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            """Load the part of `controls` that has this method, and keep the method."""
            if name.startswith("feed") or name == "set_replay":
                from .controls.feeding import Feeding

                part = Feeding(self)
            elif name.startswith("set_"):
                from .controls.settings import Settings

                part = Settings(self.pipeline)
            elif name in "teach learn watching undo forget rename".split():  # noqa: SIM905
                from .controls.lessons import Lessons

                part = Lessons(self)
            else:
                raise AttributeError(name)
            setattr(self, name, getattr(part, name))
            return getattr(self, name)

    def poll(self) -> "Result | None":
        """Attend to the sensors and the button, and return the oldest unread result, if any."""
        try:
            if self.buffer_ms is None:
                self.expect_pauses()
            self.attend()
            self.guard()
            return self.unread()
        except MemoryError:  # The results wait in their queue for a later poll.
            self.memory_errors += 1
            return None

    def attend(self) -> None:
        """Read the sensors, and store a lesson that is complete."""
        if self.listening and self.sampler:
            if self.is_resting:  # Testing first is quicker: properties make assignment slow.
                self.is_resting = False
            self.sampler.poll()
        if (teacher := self.loaded_teacher) and teacher.label:
            problem = self.sampler.problem() if self.listening and self.sampler else None
            if outcome := teacher.finish(problem):
                self.report(outcome)
        if (watch := self.watch) and watch.learning and watch.learner:
            watch.learner.attend(watch.learning)

    def guard(self) -> None:
        """Called before a program's own code runs. Only a board has anything to do then."""

    def unread(self) -> "Result | None":
        """Take the oldest unread result from the queue; None if there is none."""
        decisions = self.pipeline.decisions
        if not decisions.waiting:
            return None
        result = self.pipeline.result(decisions.waiting)
        decisions.waiting -= 1
        return result

    @property
    def medium(self) -> "Medium":
        """Where the taught examples are stored."""
        if isinstance(self._medium, str):
            from .teaching.files import FileMedium

            self._medium = FileMedium(self._medium)
        return self._medium

    @property
    def teacher(self) -> "Teacher":
        """The teacher, which is loaded at its first use. Raises ValueError if it does not fit."""
        if not self.has_teaching:
            raise ValueError(_NO_TEACHING)
        if not self.loaded_teacher:
            try:
                self.catch_up()
                from .controls import lessons

                self.loaded_teacher = lessons.load_teacher(self)
            except MemoryError:
                raise ValueError(_NO_TEACHING)
        return self.loaded_teacher

    @property
    def is_teaching(self) -> bool:
        """Whether it is gathering examples, or learning what is healthy."""
        teacher, watch = self.loaded_teacher, self.watch
        return bool((teacher and teacher.label) or (watch and watch.learning))

    @property
    def last(self) -> "Result | None":
        """The newest result, polled or not."""
        return self.pipeline.result(1) if self.pipeline.decisions.any else None

    @property
    def alarm(self) -> "dict[str, object] | None":
        """While the alarm is raised, the notice that says why; otherwise None."""
        return self.watch.raised if self.watch else None

    @property
    def labels(self) -> "tuple[str, ...]":
        """The names of all classes: the trained ones, and then the taught ones, sorted."""
        taught = self.loaded_teacher.counts() if self.loaded_teacher else ()
        return self.trained + tuple(sorted(label for label in taught if label not in self.trained))

    def set_buffer(self, ms: int) -> None:
        """Keep this many ms of samples while the program is busy. May raise MemoryError."""
        self.buffer_ms = ms
        if self.listening and self.sampler:
            self.sampler.keep(ms)

    def expect_pauses(self) -> None:
        """Buffer samples, if memory allows, for while a program's own code runs between polls."""
        try:
            self.set_buffer(_BUFFER_MS if self.buffer_ms is None else self.buffer_ms)
        except MemoryError:
            self.report_shortage("no samples are kept while the program is busy")

    def listen(self, on: bool) -> None:
        """Start afresh, with the board's own sensors if `on`, or else with samples from `feed`."""
        self.rest()
        self.listening = on and self.sampler is not None
        self.reset()

    def rest(self) -> None:
        """Stop the sensors until the next poll."""
        self.is_resting = True
        if self.sampler:
            self.sampler.stop()

    def reset(self) -> None:
        """Forget all samples and results. Settings stay."""
        if self.watch:
            self.watch.reset()
        self.pipeline.reset()
        if self.sampler:
            self.sampler.forget_gap()
        self.clipped = 0

    def status(self) -> "dict[str, Any]":
        """The settings, the sensors' health and the store's use, as the `status` command gives."""
        from .controls import status

        return status.status_of(self)

    def report(self, event: "dict[str, object]") -> None:
        """Add a notice to `events`."""
        self.events.append(event)
        self.reported += 1
        if len(self.events) > _MOST_NOTICES:
            self.events.pop(0)

    def report_shortage(self, problem: str) -> None:
        """Add the notice that the board goes without something for lack of memory."""
        self.report({"event": "out of memory", "problem": problem})

    def catch_up(self) -> None:
        """Read the sensors between two steps that would together outlast a sensor's buffer."""
        if self.listening and self.sampler and not self.is_resting:
            self.sampler.poll()

    def keep_lookout(self) -> None:
        """Called after the sensors are read. Only a board has outputs to keep up to date."""
