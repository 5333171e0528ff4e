"""Starting a teaching or a learning, and taking one back."""

import time

from .. import headroom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine import Pacini
    from ..teaching.teacher import Teacher
    from ..watching.learning import Learner
    from ..watching.watch import Watch

# A lesson starts this long after it is asked for, so that the press of a button has died away.
_PAUSE_MS = 1000


class Lessons:
    """The methods of `Pacini` that change what it was taught, or what it learned."""

    def __init__(self, pacini: "Pacini") -> None:
        self._pacini: Pacini = pacini

    def teach(self, label: str, examples: "int | None" = None, wait: bool = True) -> None:
        """Store the next windows or events as examples. After `feed`, a later poll stores them."""
        pacini = self._unlocked()
        if pacini.watch and pacini.watch.learning:
            raise ValueError("it is learning what is healthy")
        teacher, sampler = pacini.teacher, pacini.sampler
        teacher.begin(label, examples, self._pause_hops())
        pacini.report({"event": "teaching", "class": teacher.label})
        if wait and pacini.listening and sampler:
            try:
                while not (outcome := teacher.finish()):
                    sampler.poll()
                    sampler.check()
                    pacini.keep_lookout()
                    time.sleep(sampler.nap_ms() / 1000)
            finally:
                teacher.cancel()
            pacini.report(outcome)
            if "problem" in outcome:
                raise ValueError(outcome["problem"])

    def learn(self, seconds: float) -> None:
        """Take what runs for the next `seconds` as healthy, and then watch. It does not wait."""
        load_learner(self._unlocked()).learn(seconds, self._pause_hops())

    def watching(self) -> "Watch":
        """The `watch`. Raises ValueError if the model cannot have one, or it does not fit."""
        return self._pacini.watch or load_learner(self._pacini).watch

    def undo(self) -> None:
        """Take back the last teaching or learning."""
        pacini = self._unlocked()
        learner = pacini.watch and pacini.watch.learner
        label = (learner and learner.cancel()) or pacini.teacher.undo()
        pacini.report({"event": "undone", "class": label})

    def forget(self, label: "str | None") -> None:
        """Drop what was taught of one class; or, for None, of all."""
        self._pacini.teacher.forget(label)

    def rename(self, old: str, new: str) -> None:
        """Give a taught class another name. Raises ValueError if none is called `old`."""
        self._pacini.teacher.rename(old, new)

    def _unlocked(self) -> "Pacini":
        if self._pacini.is_locked:
            raise ValueError("learning is locked; flash again with --allow-learning")
        return self._pacini

    def _pause_hops(self) -> int:
        hop_ms = max(1, self._pacini.pipeline.streams[0].time_ms(1))
        return -(-_PAUSE_MS // hop_ms) if self._pacini.listening else 0


def load_teacher(pacini: "Pacini") -> "Teacher":
    """Make the board's teacher. May raise MemoryError."""
    # Loading the store and the teacher together could outlast a microphone's buffer.
    pacini.catch_up()
    from ..teaching.store import Store

    pacini.catch_up()
    from ..teaching.teacher import Teacher

    pacini.catch_up()
    return Teacher(pacini.pipeline, Store(pacini.medium), bool(pacini.watch or pacini.watch_tables))


def load_learner(pacini: "Pacini") -> "Learner":
    """The watch's learner. It loads both if need be, and raises ValueError if it cannot."""
    if pacini.watch and pacini.watch.learner:
        return pacini.watch.learner
    if not (pacini.watch or pacini.watch_tables):
        raise ValueError("that needs a blank board, or a model trained with --alarm")
    if pacini.sampler:
        pacini.sampler.stop()  # Loading the learner would outlast a sensor's buffer.
        pacini.is_resting = True
    teacher = pacini.teacher  # It comes first, since it needs room to spare as it reads the store.
    try:
        from ..watching.learning import Learner
        from ..watching.watch import Watch

        # A trained alarm must be able to recall its states, so it may use up the reserve too.
        with headroom.Headroom(0 if pacini.trained else headroom.WORKING_BYTES):
            watch = pacini.watch or Watch(pacini.watch_tables, pacini.pipeline, pacini.report)
            watch.learner = Learner(watch, pacini.pipeline, teacher)
    except MemoryError:
        job = "learn" if pacini.watch else "watch a machine"
        raise ValueError("there is no memory to " + job)
    pacini.watch, pacini.watch_tables = watch, None
    return watch.learner
